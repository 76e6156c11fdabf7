#pragma once

// Long links as the chunks list them, with no regard for networks. Each end is kept by its own
// chunk, so that a chunk at rest needs no other.

#include <span>

#include "server/simulation/state/world.hpp"

namespace busbar {

// Of a block whose chunk is loaded, or at least in memory.
FarEnds far_ends_of(const World& world, Position block);

bool has_links(const World& world, ChunkPos chunk);

// Those with an end among the blocks, each once and in order. Their chunks must be in memory.
LongLinks links_of(const World& world, std::span<const Selection> blocks);

// Whether both ends are loaded, and list it.
bool is_loaded(const World& world, LongLink link);

// The chunks of both ends must be loaded.
void store_link(World& world, LongLink link);
// An end whose chunk is not loaded goes when that next loads.
void erase_link(World& world, LongLink link);

// Gives a chunk that is being loaded the links of its image, less those that have been cut since.
void restore_link_ends(World& world, ChunkPos position, const LinkEnds& saved);

// For a chunk that is given up. Those that lead into it from loaded chunks go.
void forget_links_into(World& world, ChunkPos position);

// In order.
LongLinks list_cut_links(const World& world);

}  // namespace busbar

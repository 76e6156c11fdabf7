#pragma once

// Looks at chunks without loading them: at unloaded ones too, if they are in memory.

#include <span>

#include "server/simulation/patch.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

Block peek(const World& world, Position position);

// Whether exactly that box is one block, or one large machine, of the type.
bool stands_at(const World& world, Box piece, TypeId type);

// Those of the selection that are not air.
Selection occupied(const World& world, Selection selection);

// What stands in an area, with all of each large machine that reaches into it.
Placements survey(const World& world, std::span<const Selection> area);

// The same, as the blocks that it takes up, in chunks that are not in memory too.
Region occupants(const World& world, std::span<const Selection> area);

// These chunks, and those that their large machines may reach into.
std::vector<ChunkPos> with_body_chunks(const World& world, std::vector<ChunkPos> chunks);

}  // namespace busbar

#pragma once

// Loading and unloading chunks. Reading one from the disk is the caller's job: once it has been
// delivered, a load cannot wait or half happen. No load may pass `max_loaded` loaded chunks.

#include <functional>
#include <span>
#include <vector>

#include "server/simulation/state/blocks.hpp"

namespace busbar {

// Ends the wait for a chunk that is only on disk.
void deliver(World& world, ChunkPos chunk, Result<ChunkImage> image);

// Those of them that are not loaded, or why they cannot be.
Result<std::vector<ChunkPos>> plan_loading(const World& world, std::span<const ChunkPos> chunks,
                                           size_t max_loaded);

// Loads all of them or none. Those that nothing holds unload again after the batch.
Result<> load_chunks(World& world, std::span<const ChunkPos> chunks, size_t max_loaded = SIZE_MAX);

// Loads those that are whole once they have been fetched.
Result<> restore_chunks(World& world, std::span<const ChunkPos> chunks, const Fetch& fetch);

// Loads them, and holds them until `unpin`.
Result<> pin(World& world, std::span<const ChunkPos> chunks, size_t max_loaded = SIZE_MAX);
void unpin(World& world, std::vector<ChunkPos> chunks);

// Those that are loaded leave, as one split.
void unload_chunks(World& world, std::vector<ChunkPos> chunks);

// Unloads the released chunks, but for those that a pin, `keep_loaded` or the caller holds.
void unload_released(World& world, const std::function<bool(ChunkPos)>& is_held = {});

// Leaves the chunk unloaded, with that image. If it differs from what was there, the ledger counts
// the old contents as extracted and the new ones as inserted.
void replace_chunk(World& world, ChunkImage image);

// Gives up an unloaded chunk: it is empty from now on, and what it held is spilled.
void discard_chunk(World& world, ChunkPos chunk);
// The same, but only if it is damaged. It must be in memory. A pin gets it back, empty.
Result<> reset_chunk(World& world, ChunkPos chunk, size_t max_loaded);

// With `keep_loaded`, every unloaded chunk must be in memory.
Result<> set_options(World& world, const WorldOptions& options, size_t max_loaded);

}  // namespace busbar

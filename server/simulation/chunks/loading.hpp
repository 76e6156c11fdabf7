#pragma once

// Which chunks are loaded. Reading one from disk is the host's job: it puts the image on the shelf,
// and from there on a load cannot wait or half happen.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// Whether `load_chunks` can have it without the disk. A damaged chunk counts: it fails at once.
bool is_in_memory(const World& world, ChunkPos chunk);

// Whether reading it from the disk has failed.
bool is_damaged(const World& world, ChunkPos chunk);

// Ends the wait for a chunk that is only on disk.
void deliver(World& world, ChunkPos chunk, Result<ChunkImage> image);

std::string damage_report(ChunkPos chunk, std::string_view cause);

// Fails for one that is damaged, or only on disk.
Result<> check_in_memory(const World& world, std::span<const ChunkPos> chunks);

// Those of them that are not loaded, or why they cannot be.
Result<std::vector<ChunkPos>> plan_loading(const World& world, std::span<const ChunkPos> chunks);

using Progress = std::function<void(size_t done, size_t total)>;

// Loads all of them or none. Those that nothing holds unload again after the batch.
Result<> load_chunks(World& world, std::span<const ChunkPos> chunks, const Progress& progress = {});

// Loads them, and holds them until `unpin`.
Result<> pin(World& world, std::span<const ChunkPos> chunks);
void unpin(World& world, std::vector<ChunkPos> chunks);

// A view holds each chunk that it covers.
void hold(World& world, ChunkPos chunk);
void release(World& world, ChunkPos chunk);

// Those that are loaded leave, as one split.
void unload_chunks(World& world, std::vector<ChunkPos> chunks);

// Ends a batch: unloads the released chunks that nothing holds.
void unload_released(World& world);

// Before a tick. At the first, it lets go of the chunks that views held when the world was saved.
void release_restored(World& world);

// Gives up a unloaded chunk: it is empty from now on, and what it held is spilled.
void discard_chunk(World& world, ChunkPos chunk);
// The same, but only if it is damaged. It must be in memory. A pin or a view gets it back, empty.
Result<> reset_chunk(World& world, ChunkPos chunk);

// Fails unless the block's chunk is loaded, or the world keeps all chunks loaded.
Result<> check_loaded(const World& world, Position position);

// With `keep_loaded`, every unloaded chunk must be in memory.
Result<> set_options(World& world, const WorldOptions& options);

std::vector<ChunkPos> loaded_chunks(const World& world);
std::vector<ChunkPos> unloaded_chunks(const World& world);

}  // namespace busbar

#pragma once

// A chunk apart from any running world, as it is saved and as it waits to be loaded.

#include <memory>
#include <optional>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/patch.hpp"
#include "server/simulation/section.hpp"

namespace busbar {

// Rises each time that the world's image is taken. What was last written in an earlier epoch may
// be shared with another thread, and is copied before it changes.
using Epoch = uint64_t;

struct SectionSlot {
  int32_t y = 0;  // Of its lowest blocks.
  Epoch written_in = 0;
  std::shared_ptr<Section> blocks;
};

constexpr Position origin_of(ChunkPos chunk, const SectionSlot& slot) {
  return {chunk.x * 16, slot.y, chunk.z * 16};
}

// For each block of a large machine, the box of them all.
using Bodies = HashMap<Position, Box>;

// Those that reach into a chunk, in order.
std::vector<Box> distinct_bodies(ChunkPos chunk, const Bodies& bodies);
void add_body(ChunkPos chunk, Bodies& bodies, Box body);

struct MachineImage {
  Position position;
  MachineSettings settings;
  Wide total = 0;
};

// An amount in a machine's port, or a part of a pool, held by one of its conduits.
struct Holding {
  Position position;
  Use use = Use::conducts;
  ResourceId resource = 0;
  Wide amount = 0;
};

// A chunk at rest: all that it takes to bring it back, with no reference to any other.
struct ChunkImage {
  ChunkPos position;
  std::vector<SectionSlot> sections;  // By y. None is empty.
  std::vector<MachineImage> machines;
  std::vector<Holding> holdings;
  Bodies bodies;
  LinkEnds links;
};

// What the hash and the audit need of a chunk.
struct ChunkSummary {
  uint64_t digest = 0;  // 0 if it is empty.
  std::vector<std::pair<ResourceId, Wide>> stored;
};

// Saves keep it, so it must not change between releases. It goes by names, not by ids.
ChunkSummary summarize(const Content& content, const ChunkImage& chunk);

// An unloaded chunk that holds something, or did at the last save.
struct UnloadedChunk {
  ChunkSummary summary;
  std::shared_ptr<const ChunkImage> image;  // Null while it is only on disk.
  Epoch unloaded_in = 0;
  std::optional<Error> damage;  // Why it could not be read, if so.
};

using UnloadedChunks = HashMap<ChunkPos, UnloadedChunk>;

std::string damage_report(ChunkPos chunk, std::string_view cause);

}  // namespace busbar

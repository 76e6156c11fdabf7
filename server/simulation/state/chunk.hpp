#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "server/simulation/section.hpp"
#include "server/simulation/state/machine.hpp"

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
using Bodies = absl::flat_hash_map<Position, Box>;

inline Box body_in(const Bodies& bodies, Position position) {
  const auto body = bodies.find(position);
  return body != bodies.end() ? body->second : Box{position, position};
}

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
};

// A loaded chunk.
struct Chunk {
  std::vector<SectionSlot> sections;                  // By y. None is empty.
  absl::flat_hash_map<Position, MachineId> machines;  // By their lowest corners.
  Bodies bodies;
  // What its blocks of missing types had, kept for when those return.
  std::vector<MachineImage> dormant_machines;
  std::vector<Holding> dormant_holdings;
  bool ever_filled = false;  // If not, no save knows of it.
  bool capture_mark = false;
};

// Its image, but for its machines and pools.
inline ChunkImage frame_of(ChunkPos position, const Chunk& chunk) {
  return {position, chunk.sections, chunk.dormant_machines, chunk.dormant_holdings, chunk.bodies};
}

// What has been taken so far of one moment, in no order. Deques grow without a pause.
struct Capture {
  Tick tick = 0;
  std::vector<ChunkPos> loaded;
  size_t chunks_left = 0;
  MachineId machines_left = 0;
  std::deque<ChunkImage> chunks;
  std::deque<MachineImage> machines;
  std::deque<Holding> holdings;
};

// What the hash and the audit need of a chunk.
struct ChunkSummary {
  uint64_t digest = 0;  // 0 if it is empty.
  std::vector<std::pair<ResourceId, Wide>> stored;
};

// An unloaded chunk that holds something, or did at the last save.
struct UnloadedChunk {
  ChunkSummary summary;
  std::shared_ptr<const ChunkImage> image;  // Null while it is only on disk.
  Epoch unloaded_in = 0;
  std::optional<Error> damage;  // Why it could not be read, if so.
};

}  // namespace busbar

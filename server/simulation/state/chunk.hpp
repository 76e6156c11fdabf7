#pragma once

#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/chunk_image.hpp"
#include "server/simulation/state/machine.hpp"

namespace busbar {

inline Box body_in(const Bodies& bodies, Position position) {
  const auto body = bodies.find(position);
  return body != bodies.end() ? body->second : Box{position, position};
}

// A loaded chunk.
struct Chunk {
  std::vector<SectionSlot> sections;      // By y. None is empty.
  HashMap<Position, MachineId> machines;  // By their lowest corners.
  Bodies bodies;
  LinkEnds links;
  // What its blocks of missing types had, kept for when those return.
  std::vector<MachineImage> dormant_machines;
  std::vector<Holding> dormant_holdings;
  bool ever_filled = false;  // If not, no save knows of it.
  bool capture_mark = false;
};

// Its image, but for its machines and pools.
inline ChunkImage frame_of(ChunkPos position, const Chunk& chunk) {
  return {position,     chunk.sections, chunk.dormant_machines, chunk.dormant_holdings,
          chunk.bodies, chunk.links};
}

}  // namespace busbar

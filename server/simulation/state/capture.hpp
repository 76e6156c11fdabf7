#pragma once

// Takes the loaded chunks and machines as they were at one moment, a few at a time, while the world
// runs on. What is about to change is taken first.

#include "server/simulation/state/world.hpp"

namespace busbar {

// No other may be under way.
void begin_capture(World& world, Capture capture);
// Takes up to that many more machines, and their share of chunks. Tells whether it has all.
bool capture_some(World& world, size_t machines);
Capture end_capture(World& world);

void take_machine(World& world, Machine& original);
void take_chunk(World& world, ChunkPos position, Chunk& chunk);

// To be called before anything that a save holds of it changes.
inline void before_change(World& world, Machine& machine) {
  if (machine.capture_mark != world.saving.mark) take_machine(world, machine);
}

inline void before_change(World& world, ChunkPos position, Chunk& chunk) {
  if (chunk.capture_mark != world.saving.mark) take_chunk(world, position, chunk);
}

inline void before_change(World& world, CohortId id, const Cohort& cohort) {
  if (world.saving.capture) world.saving.cohorts.try_emplace(id, cohort);
}

}  // namespace busbar

#pragma once

// Writes patches into a world. Each happens wholly, or fails and changes nothing.

#include "server/simulation/state/world.hpp"

namespace busbar {

BlockState default_state(const Content& content, TypeId type);
BlockSpec spec_of(const Content& content, const BlockState& state);

// Whether it is within the bounds, and what it is to store fits into `blocks` of it.
Result<> check_state(const World& world, const BlockState& state, uint64_t blocks = 1);

// A large machine grows from a box of one block, and must tile any other.
Result<Patch> fill_patch(const Content& content, Box box, const BlockState& state);

// What a patch would do.
struct Impact {
  Region changed;                // With all of each large machine that it breaks.
  std::vector<ChunkPos> chunks;  // Those that it loads for the batch.
};

// Gives the error that `apply` would.
Result<Impact> assess(const World& world, const Patch& patch);

// Gives the number of blocks changed, and logs them as the actor's. Its chunks must be in memory.
Result<uint64_t> apply(World& world, Patch patch, Purpose purpose = Purpose::edit);
// The same, if the world has not changed since the assessment.
Result<uint64_t> apply(World& world, Patch patch, const Impact& impact, Purpose purpose);
Result<uint64_t> fill(World& world, Box box, const BlockState& state);

}  // namespace busbar

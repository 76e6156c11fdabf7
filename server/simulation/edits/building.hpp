#pragma once

// Writes patches into a world. Each happens wholly, or fails and changes nothing.

#include "server/simulation/state/world.hpp"

namespace busbar::world {

Design default_design(const Content& content, TypeId type);
Style style_of(const Content& content, const Design& design);

// Whether it is within the bounds, and what it is to store fits into `blocks` of it.
Result<> check_design(const World& world, const Design& design, uint64_t blocks = 1);

// A large machine grows from a box of one block, and must tile any other.
Result<Patch> fill_patch(const Content& content, Box box, const Design& design);

// What a patch would do.
struct Reckoning {
  Region changed;                // With all of each large machine that it breaks.
  std::vector<ChunkPos> chunks;  // Those that it loads for the batch.
};

// Gives the error that `apply` would.
Result<Reckoning> reckon(const World& world, const Patch& patch);

// Gives the number of blocks changed, and logs them as the actor's. Its chunks must be at hand.
Result<uint64_t> apply(World& world, Patch patch, Purpose purpose = Purpose::edit);
// The same, if the world has not changed since the reckoning.
Result<uint64_t> apply(World& world, Patch patch, const Reckoning& reckoning, Purpose purpose);
Result<uint64_t> fill(World& world, Box box, const Design& design);

}  // namespace busbar::world

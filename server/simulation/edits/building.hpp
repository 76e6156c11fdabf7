#pragma once

// Writes patches into a world. Each happens wholly, or fails and changes nothing.

#include "server/simulation/edits/linking.hpp"

namespace busbar {

BlockState default_state(const Content& content, TypeId type);
BlockSpec spec_of(const Content& content, const BlockState& state);

// Whether it is within the bounds, and what it is to store fits into `blocks` of it.
Result<> check_state(const World& world, const BlockState& state, uint64_t blocks = 1);

// Only a new load is checked: a pack that raises a rate must not lock the machines that it has.
Result<> check_load(const BlockType& type, int32_t load);

// A large machine grows from a box of one block, and must tile any other.
Result<Patch> fill_patch(const Content& content, Box box, const BlockState& state);

// What a patch would do.
struct Impact {
  Region changed;                // With all of each large machine that it breaks.
  std::vector<ChunkPos> chunks;  // Those that it loads for the batch.
  LinkChanges links;
};

// Gives the error that writing it would.
Result<Impact> assess(const World& world, const Patch& patch, Purpose purpose,
                      size_t max_loaded = SIZE_MAX);

// Also enters it in the edit history. The world must be as it was assessed.
void write_patch(World& world, Patched patched, const Impact& impact);
// Both steps.
Result<> write_patch(World& world, Patched patched);

}  // namespace busbar

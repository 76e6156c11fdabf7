#pragma once

// From an edit to the patch that it would write, and whether it may.

#include <vector>

#include "server/simulation/edit.hpp"
#include "server/simulation/editor.hpp"
#include "server/simulation/edits/building.hpp"

namespace busbar {

struct Plan {
  Patch patch;
  Purpose purpose = Purpose::edit;
  bool replace = true;
  Region skipped;
  uint64_t paid = 0;  // Blocks that have been taken from the allowance for it.
  bool incomplete = false;
  uint64_t moved = 0;  // Blocks, if it is a move.
};

Result<BlockState> state_of(const World& world, const Editor& editor, const Place& place);

// What a copy or a move of the box takes, with all of each large machine. It pays for looking.
Result<Region> blocks_to_lift(const World& world, Editor& editor, Box box);

// What must be in memory to plan it. Nothing, if it is sure to be refused.
std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const Build& build);

// It refuses what is too large or out of reach before it does the work.
Result<Plan> plan(const World& world, Editor& editor, const Build& build);

// Checks the plan block by block.
Result<Impact> approve(const World& world, Editor& editor, const Plan& plan);

}  // namespace busbar

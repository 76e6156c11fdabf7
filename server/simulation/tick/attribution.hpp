#pragma once
// Tells whose edits set off which solves. It has no effect on any amount.

#include "server/simulation/state/world.hpp"
#include "server/simulation/status.hpp"

namespace busbar {

// All that has been left for the coming tick since the last call is that player's doing.
void attribute(World& world, const std::string& player);

// For the islands that are awake and up to date. Each counts for the first who disturbed it.
void count_solves(const World& world, WorkByPlayer& work);

}  // namespace busbar

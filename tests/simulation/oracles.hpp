#pragma once

// What the rules say of a world, worked out from its blocks alone. Each oracle gives one line for
// each way in which the world departs from that. All blocks must lie inside `arena`.

#include <string>
#include <vector>

#include "server/simulation/simulation.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

using Faults = std::vector<std::string>;

// Networks against the baseline, levels against capacities, and the ledger.
Faults check_world(const World& world, Box arena);

// Runs one tick, and compares what moved with the exact solver's answer.
Faults step_and_check_flows(Simulation& simulation, Box arena);

}  // namespace busbar

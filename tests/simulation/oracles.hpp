#pragma once

// What the rules say of a world, worked out from its blocks alone. Each oracle gives one line for
// each way in which the world departs from that. All blocks must lie inside `arena`.

#include <string>
#include <vector>

#include "tests/simulation/kit/census.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar {

using Faults = std::vector<std::string>;

// Adds a line unless it holds.
void expect(Faults& faults, bool holds, Position position, std::string_view what);

// Networks against the baseline, levels against capacities, and the ledger.
Faults check_world(const Inspected& simulation, Box arena);

// The exact solver is too slow for more than a few machines.
enum class Against : uint8_t { rebuilt_problem, exact_solver };

// Runs one tick, and compares each amount with that of a problem that is built from scratch.
Faults step_and_check_flows(Inspected& world, Box arena, Against against, Census& census);

}  // namespace busbar

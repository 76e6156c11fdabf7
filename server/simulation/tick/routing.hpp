#pragma once

#include "server/simulation/flow/problem.hpp"

namespace busbar {

// Where contacts form a ring, the solver's way round it can turn on a limit that does not bind.
// Such limits drift while an island sleeps, and that must not show in its networks' flows. This
// replaces the routing with one that follows from the amounts alone.
void route_by_amounts(const flow::Problem& problem, flow::Solution& solution);

}  // namespace busbar

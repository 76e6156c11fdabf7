#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

// Works out the standing of each pending machine from the blocks around it, and puts it into a
// cohort, among the individuals, or among the unassigned if it is idle. No amount changes.
void place_pending_machines(World& world);

}  // namespace busbar

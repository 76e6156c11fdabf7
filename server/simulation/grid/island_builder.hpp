#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

// Places the pending machines, breaks up the stale islands, and builds new ones, awake, around the
// unassigned. Those with nothing to exchange stay listed. No amount changes.
void update_islands(World& world);

}  // namespace busbar

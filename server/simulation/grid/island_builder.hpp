#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

// Breaks up the stale islands and builds new ones, awake, around the unassigned. Strays with
// nothing to exchange stay listed. No amount changes.
void rebuild_islands(World& world);

}  // namespace busbar

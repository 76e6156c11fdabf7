#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar::world {

// Breaks up the stale islands and builds new ones, awake, around the strays. Strays with nothing
// to exchange stay listed. No amount changes.
void rebuild_islands(World& world);

}  // namespace busbar::world

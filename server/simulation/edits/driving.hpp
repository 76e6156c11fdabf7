#pragma once

#include "server/simulation/edit.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// It fails, and changes nothing, if any place or value is out of bounds.
Result<Outcome> drive(World& world, const Drive& inputs);

}  // namespace busbar

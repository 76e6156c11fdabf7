#pragma once

#include <string>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

// The one validator. It gives a line for each invariant that does not hold. It looks at every
// loaded block.
std::vector<std::string> broken_invariants(const World& world);

}  // namespace busbar

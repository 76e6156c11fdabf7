#pragma once

// The hash and the audit: two looks at the whole world, unloaded chunks included.

#include <cstdint>
#include <vector>

#include "server/simulation/state/world.hpp"
#include "server/simulation/status.hpp"

namespace busbar {

// A digest of all that decides the next tick.
uint64_t hash(const World& world);

// By resource. `stored` is counted afresh from pools, machines and unloaded chunks.
std::vector<Balance> audit(const World& world);

}  // namespace busbar

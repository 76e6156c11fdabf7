#pragma once

#include <vector>

#include "common/error.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// Raise it when the same inputs can lead to other amounts than before.
inline constexpr uint32_t rules_version = 1;

// Closes the batch: numbers the effects since the last one and hands them over.
Batch take_batch(World& world);

// Ticks up to the batch and applies its effects again. The chunks that it loads must be in memory.
// Gives the errors of those that no longer apply, as in a damaged chunk.
std::vector<Error> replay(World& world, const Batch& batch);

}  // namespace busbar

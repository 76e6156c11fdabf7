#pragma once

#include <vector>

#include "common/error.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar::editing {

// Raise it when the same inputs can lead to other amounts than before.
inline constexpr uint32_t rules_version = 1;

// Closes the batch: numbers the effects since the last one and hands them over.
world::Batch take_batch(world::World& world);

// Ticks up to the batch and applies its effects again. The chunks that it loads must be at hand.
// Gives the errors of those that no longer apply, as in a damaged chunk.
std::vector<Error> replay(world::World& world, const world::Batch& batch);

}  // namespace busbar::editing

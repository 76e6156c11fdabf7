#pragma once

// The events that the flow raises. None keeps an island awake.

#include "server/simulation/state/world.hpp"

namespace busbar {

// For a network whose shortage begins or ends with the tick that is ending.
void raise_shortage(World& world, NetworkId id, bool begins);

// After a tick: storages that have just filled or run empty, and budgets that have run out.
void raise_level_events(World& world);

// For a storage whose level has just moved that way.
void raise_if_at_end(World& world, const Machine& storage, ResourceId resource, Wide change);

}  // namespace busbar

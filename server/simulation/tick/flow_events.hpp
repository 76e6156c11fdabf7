#pragma once

// The events that the flow raises. None keeps an island awake.

#include "server/simulation/state/world.hpp"

namespace busbar {

// From the solution of the tick that is ending.
void note_shortages(World& world, const Island& island);
void set_lacking(World& world, NetworkId id, bool lacking);

// After a tick: storages that have just filled or run empty, and budgets that have run out.
void raise_level_events(World& world);

// For a storage whose level has just moved that way.
void raise_if_at_end(World& world, const Machine& storage, ResourceId resource, Wide change);

}  // namespace busbar

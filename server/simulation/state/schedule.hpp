#pragma once

// Which islands the next tick has to look at.

#include "server/simulation/state/world.hpp"

namespace busbar {

// A level or a setting in it changed. `no_island` is ignored.
void wake(Islands& islands, IslandId id);

// Until `wake_at`, which may be `never`, or until something wakes it.
void sleep_until(Islands& islands, IslandId id, Tick wake_at);

// A contact of it came or went.
void invalidate_network(World& world, NetworkId id);
void invalidate_machine(World& world, MachineId id);

// The first tick count at which the end phase has something to do.
Tick next_due(const World& world);

}  // namespace busbar

#pragma once

// What the next tick has to look at, and what viewers have to be told.

#include "server/simulation/state/world.hpp"

namespace busbar {

// A level or a setting in it changed. `no_island` is ignored.
void wake(Islands& islands, IslandId id);

// Until `wake_at`, which may be `never`, or until something wakes it.
void sleep_until(Islands& islands, IslandId id, Tick wake_at);

// The same for the island of a network, which gets one if it has none.
void wake_network(World& world, NetworkId id);

// Its contacts with individuals or other networks changed, so its island is built again.
void invalidate_network(World& world, NetworkId id);
void invalidate_island(Islands& islands, IslandId id);

// These list it for viewers, and tell the triggers that watch it.
void note_machine(World& world, MachineId id);
void note_members(World& world, CohortId id, Position first = before_all, Position end = after_all);

// Keeps the changes small for a caller that reads only flows, and may never do that.
void keep_only_changed_machines(World& world);

// The first tick count at which the end phase has something to do.
Tick next_due(const World& world);

}  // namespace busbar

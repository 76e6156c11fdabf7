#pragma once

// Machines in their world: how they come and go, and what that books in the ledger.

#include "server/simulation/state/world.hpp"

namespace busbar {

// Its block must be there already. It starts empty.
MachineId add_machine(World& world, Position position, TypeId type,
                      const MachineSettings& settings);

// The caller has dealt with what it holds.
void remove_machine(World& world, MachineId id);

// From this tick on, the port passes `flow` and makes or uses up `worked`.
void set_port(World& world, MachineId id, size_t port, Amount flow, Amount worked);

// The caller books the change in the ledger.
void add_to_port(World& world, MachineId id, size_t port, Wide change);

Amount capacity_of(const World& world, const Machine& machine, size_t port);

void append_holdings(const World& world, MachineId id, std::vector<Holding>& holdings);

IslandId island_of(const World& world, MachineId id);

}  // namespace busbar

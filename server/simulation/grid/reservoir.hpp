#pragma once

// Where a block keeps one resource: a conduit's pool, a storage, or a converter's tanks.

#include <optional>

#include "server/simulation/state/world.hpp"

namespace busbar {

struct Reservoir {
  ResourceId resource = 0;
  std::optional<NetworkId> network;
  MachineId machine = 0;  // If it is no network.
};

// The block must hold that resource.
Reservoir reservoir_at(const World& world, Position position, ResourceId resource);

// If its rate lasts until that tick.
Wide level_at(const World& world, const Reservoir& reservoir, Tick tick);
inline Wide level_of(const World& world, const Reservoir& reservoir) {
  return level_at(world, reservoir, world.tick);
}
Wide capacity_of(const World& world, const Reservoir& reservoir);

// What one block of the type holds.
Wide capacity_for(const BlockType& type, ResourceId resource, const MachineSettings& settings,
                  Amount scale);

// The level must stay within the capacity. Of two tanks for one resource, the input fills first.
// The caller books the change in the ledger.
void add_to(World& world, const Reservoir& reservoir, Wide change);

// Gives an amount back to the block that held it, as far as it has such a port and room there. It
// tells how much that was, and the caller books it in the ledger.
Wide put_back(World& world, const Holding& holding);

// Moves an amount between the outside and a block, and books it. A negative one leaves the world.
void exchange(World& world, const Reservoir& reservoir, Wide change);

}  // namespace busbar

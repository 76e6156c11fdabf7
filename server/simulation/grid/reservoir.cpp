#include "server/simulation/grid/reservoir.hpp"

#include <algorithm>

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"

namespace busbar {

Reservoir reservoir_at(const World& world, Position position, ResourceId resource) {
  const std::optional<NetworkId> network = world.topology.network_at(position);
  return {resource, network, network ? 0 : machine_at(world, position)};
}

Wide level_at(const World& world, const Reservoir& reservoir, Tick tick) {
  if (reservoir.network) return world.networks[*reservoir.network].pool.at(tick);
  const Machine machine = with_figures(world, reservoir.machine);
  Wide level = 0;
  for (size_t port = 0; port < machine.ports.size(); ++port) {
    if (world.type(machine.type).ports[port].resource != reservoir.resource) continue;
    level += machine.ports[port].level.at(tick);
  }
  return level;
}

Wide capacity_of(const World& world, const Reservoir& reservoir) {
  if (reservoir.network) return pool_capacity(world, *reservoir.network);
  const Machine& machine = world.machines[reservoir.machine];
  return capacity_for(world.type(machine.type), reservoir.resource, machine.settings,
                      world.scales[machine.type]);
}

Wide capacity_for(const BlockType& type, ResourceId resource, const MachineSettings& settings,
                  Amount scale) {
  Wide capacity = 0;
  for (size_t port = 0; port < type.ports.size(); ++port) {
    if (type.ports[port].resource == resource) capacity += capacity_of(type, port, settings, scale);
  }
  return capacity;
}

void add_to(World& world, const Reservoir& reservoir, Wide change) {
  if (reservoir.network) {
    add_to_pool(world, *reservoir.network, change);
    return;
  }
  const Machine machine = with_figures(world, reservoir.machine);
  Wide rest = level_of(world, reservoir) + change;
  for (size_t port = 0; port < machine.ports.size(); ++port) {
    if (world.type(machine.type).ports[port].resource != reservoir.resource) continue;
    const Wide level = std::min<Wide>(rest, capacity_of(world, machine, port));
    add_to_port(world, reservoir.machine, port, level - machine.ports[port].level.at(world.tick));
    rest -= level;
  }
}

Wide put_back(World& world, const Holding& holding) {
  const BlockType& type = world.type(block_at(world, holding.position).type);
  const std::optional<size_t> port = find_port(type, holding.use, holding.resource);
  if (!port) return 0;
  if (type.kind == Kind::conduit) {
    const NetworkId id = *world.topology.network_at(holding.position);
    const Wide kept =
        std::min(holding.amount, pool_capacity(world, id) - world.networks[id].pool.at(world.tick));
    add_to_pool(world, id, kept);
    return kept;
  }
  if (!holds_amounts(type.kind) || body_at(world, holding.position).low != holding.position)
    return 0;
  const MachineId id = machine_at(world, holding.position);
  const Machine machine = with_figures(world, id);
  const Wide room = capacity_of(world, machine, *port) - machine.ports[*port].level.at(world.tick);
  // A converter's tank keeps what a lowered pace has left in it.
  const Wide kept = type.kind == Kind::converter ? holding.amount : std::min(holding.amount, room);
  add_to_port(world, id, *port, kept);
  return kept;
}

void exchange(World& world, const Reservoir& reservoir, Wide change) {
  add_to(world, reservoir, change);
  LedgerEntry& account = world.ledger[reservoir.resource];
  (change > 0 ? account.inserted : account.extracted) += change > 0 ? change : -change;
}

}  // namespace busbar

#include "server/simulation/tick/flow_events.hpp"

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/figures.hpp"

namespace busbar {
namespace {

void raise_for_machine(World& world, const Machine& machine) {
  const BlockType& type = world.type(machine.type);
  if (type.kind == Kind::storage) {
    for (size_t port = 0; port < type.ports.size(); ++port) {
      raise_if_at_end(world, machine, type.ports[port].resource, machine.ports[port].level.rate);
    }
  } else if (machine.ports[0].level.rate > 0 && budget_of(machine, world.tick) == 0) {
    world.raise([&] { return Event{EventType::budget_spent, body_of(machine)}; });
  }
}

// The machines that may have reached a bound, by position.
std::vector<MachineId> candidates_of(const World& world, const Island& island) {
  std::vector<MachineId> machines = island.drifting;
  for (const NetworkId network : island.networks) {
    for (const CohortId id : world.networks[network].cohorts) {
      const Cohort& cohort = world.islands.cohorts[id];
      if (cohort.key.kind != Kind::storage) continue;
      const auto& storages = std::get<UniformMembers>(cohort.members);
      const Amount direction = storages.rate().each + storages.rate().odd;
      if (direction == 0) continue;
      const Amount capacity = world.type(cohort.key.type).ports[0].capacity;
      for (const auto& storage :
           storages.outside(world.tick, {direction < 0, capacity - (direction > 0)}))
        machines.push_back(storage.machine);
    }
  }
  std::ranges::sort(machines, {}, [&](MachineId id) { return world.machines[id].position; });
  return machines;
}

}  // namespace

void raise_shortage(World& world, NetworkId id, bool begins) {
  world.raise(
      [&] {
        return Event{begins ? EventType::shortage_begun : EventType::shortage_ended,
                     NetworkSource{world.topology.root(id)},
                     {{"resource", world.content->resources[conduit_of(world, id).resource].name}}};
      },
      world.tick + 1);
}

// A level reaches its bound only in an island that stays awake, or whose alarm is due.
void raise_level_events(World& world) {
  if (!world.events.wanted) return;
  const Islands& islands = world.islands;
  const auto look_at = [&](IslandId id) {
    for (const MachineId machine : candidates_of(world, islands.all[id]))
      raise_for_machine(world, with_figures(world, machine));
  };
  for (const IslandId id : islands.awake) look_at(id);
  for (const auto& [due, id] : islands.alarms) {
    if (due > world.tick) break;
    look_at(id);
  }
}

void raise_if_at_end(World& world, const Machine& storage, ResourceId resource, Wide change) {
  const BlockType& type = world.type(storage.type);
  const size_t port = *find_port(type, Use::stores, resource);
  const Wide end = change > 0 ? capacity_of(world, storage, port) : 0;
  if (change == 0 || storage.ports[port].level.at(world.tick) != end) return;
  world.raise([&] {
    return Event{change > 0 ? EventType::storage_full : EventType::storage_empty,
                 body_of(storage),
                 {{"resource", world.content->resources[resource].name}}};
  });
}

}  // namespace busbar

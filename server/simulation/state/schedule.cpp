#include "server/simulation/state/schedule.hpp"

#include <cassert>

namespace busbar {
namespace {

void mark_stale(Islands& islands, IslandId id) {
  if (!std::exchange(islands.all[id].stale, true)) islands.stale.push_back(id);
}

}  // namespace

void wake(Islands& islands, IslandId id) {
  if (id == no_island) return;
  Island& island = islands.all[id];
  if (std::exchange(island.awake, true)) return;
  if (island.wake_at != never) islands.alarms.erase({std::exchange(island.wake_at, never), id});
  islands.awake.push_back(id);
}

void sleep_until(Islands& islands, IslandId id, Tick wake_at) {
  Island& island = islands.all[id];
  assert(island.awake && island.wake_at == never);
  island.awake = false;
  island.wake_at = wake_at;
  if (wake_at != never) islands.alarms.insert({wake_at, id});
}

void invalidate_network(World& world, NetworkId id) {
  std::vector<NetworkId>& unassigned = world.islands.unassigned_networks;
  if (const IslandId island = world.networks[id].island; island != no_island) {
    mark_stale(world.islands, island);
  } else if (unassigned.empty() || unassigned.back() != id) {
    unassigned.push_back(id);
  }
}

void invalidate_machine(World& world, MachineId id) {
  if (const IslandId island = world.machines[id].island; island != no_island) {
    mark_stale(world.islands, island);
  } else {
    world.islands.unassigned_machines.push_back(id);
  }
}

Tick next_due(const World& world) {
  const Islands& islands = world.islands;
  if (!islands.awake.empty() || !islands.stale.empty() || !islands.unassigned_networks.empty() ||
      !islands.unassigned_machines.empty()) {
    return world.tick;
  }
  return islands.alarms.empty() ? never : islands.alarms.begin()->first;
}

}  // namespace busbar

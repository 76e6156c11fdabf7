#include "server/simulation/state/schedule.hpp"

namespace busbar::world {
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
  island.awake = false;
  island.wake_at = wake_at;
  if (wake_at != never) islands.alarms.insert({wake_at, id});
}

void unsettle_network(World& world, NetworkId id) {
  std::vector<NetworkId>& strays = world.islands.stray_networks;
  if (const IslandId island = world.networks[id].island; island != no_island) {
    mark_stale(world.islands, island);
  } else if (strays.empty() || strays.back() != id) {
    strays.push_back(id);
  }
}

void unsettle_machine(World& world, MachineId id) {
  if (const IslandId island = world.machines[id].island; island != no_island) {
    mark_stale(world.islands, island);
  } else {
    world.islands.stray_machines.push_back(id);
  }
}

Tick next_due(const World& world) {
  const Islands& islands = world.islands;
  if (!islands.awake.empty() || !islands.stale.empty() || !islands.stray_networks.empty() ||
      !islands.stray_machines.empty()) {
    return world.tick;
  }
  return islands.alarms.empty() ? never : islands.alarms.begin()->first;
}

}  // namespace busbar::world

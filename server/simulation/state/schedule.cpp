#include "server/simulation/state/schedule.hpp"

#include <cassert>

namespace busbar {

void invalidate_island(Islands& islands, IslandId id) {
  if (id != no_island && !std::exchange(islands.all[id].stale, true)) islands.stale.push_back(id);
}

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
    invalidate_island(world.islands, island);
  } else if (unassigned.empty() || unassigned.back() != id) {
    unassigned.push_back(id);
  }
}

void wake_network(World& world, NetworkId id) {
  const IslandId island = world.networks[id].island;
  island != no_island ? wake(world.islands, island) : invalidate_network(world, id);
}

void note_machine(World& world, MachineId id) {
  Machine& machine = world.machines[id];
  if (machine.watched) {
    machine.watched = false;
    notify_watchers(world.triggers, Watched::machine(id));
  }
  if (std::exchange(machine.noted_in, world.changes.serial) != world.changes.serial) {
    world.changes.machines.push_back(id);
  }
}

void note_members(World& world, CohortId id, Position first, Position end) {
  Cohort& cohort = world.islands.cohorts[id];
  if (std::exchange(cohort.noted_in, world.changes.serial) == world.changes.serial) {
    first = std::min(first, cohort.first_changed);
    end = std::max(end, cohort.end_of_changed);
  } else {
    world.changes.cohorts.push_back(id);
  }
  cohort.first_changed = first;
  cohort.end_of_changed = end;
}

void keep_only_changed_machines(World& world) {
  ChangeSet& changes = world.changes;
  static_cast<Changes&>(changes) = {};
  changes.bodies.clear();
  // A slot is listed again each time that it is used again.
  const auto thin_out = [](std::vector<uint32_t>& ids, size_t slots) {
    if (ids.size() <= 2 * slots) return;
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
  };
  thin_out(changes.machines, world.machines.slots());
  thin_out(changes.cohorts, world.islands.cohorts.slots());
}

Tick next_due(const World& world) {
  const Islands& islands = world.islands;
  if (!islands.awake.empty() || !islands.pending.empty() || !islands.stale.empty() ||
      !islands.unassigned_networks.empty() || !islands.unassigned_machines.empty()) {
    return world.tick;
  }
  return islands.alarms.empty() ? never : islands.alarms.begin()->first;
}

}  // namespace busbar

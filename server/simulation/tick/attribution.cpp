#include "server/simulation/tick/attribution.hpp"

#include <span>

namespace busbar {
namespace {

// A member of a mixed cohort takes a small part of the time of a network or an individual.
constexpr size_t members_a_unit = 32;

// Those that were added since `seen`, which it moves on.
template <typename Id>
std::span<const Id> take_unseen(const std::vector<Id>& list, size_t& seen) {
  return std::span(list).subspan(std::min(std::exchange(seen, list.size()), list.size()));
}

IslandId island_of_machine(const World& world, MachineId id) {
  const Machine& machine = world.machines[id];
  if (machine.standing == Standing::individual)
    return world.islands.individuals[machine.slot].island;
  if (machine.standing != Standing::member) return no_island;
  return world.networks[world.islands.cohorts[machine.slot].network].island;
}

uint64_t work_of_solving(const World& world, const Island& island) {
  uint64_t work = island.owners.size() + island.contacts.size();
  for (const NetworkId network : island.networks) {
    ++work;
    for (const CohortId id : world.networks[network].cohorts) {
      const auto* mixed = std::get_if<MixedMembers>(&world.islands.cohorts[id].members);
      work += 1 + (mixed != nullptr ? mixed->size() / members_a_unit : 0);
    }
  }
  return work;
}

}  // namespace

void attribute(World& world, const std::string& player) {
  const Islands& islands = world.islands;
  Causes& causes = world.causes;
  const auto awake = take_unseen(islands.awake, causes.awake);
  const auto stale = take_unseen(islands.stale, causes.stale);
  const auto pending = take_unseen(islands.pending, causes.pending);
  const auto unassigned = take_unseen(islands.unassigned_networks, causes.unassigned_networks);
  if (player.empty() || awake.size() + stale.size() + pending.size() + unassigned.size() == 0)
    return;

  // Islands get new ids when they are built again, so it notes what they are made of.
  Causes::Cause cause{
      player, {unassigned.begin(), unassigned.end()}, {pending.begin(), pending.end()}};
  for (const std::span<const IslandId> ids : {awake, stale}) {
    for (const IslandId id : ids) {
      const Island& island = islands.all[id];
      cause.networks.insert(cause.networks.end(), island.networks.begin(), island.networks.end());
      if (!island.owners.empty()) cause.machines.push_back(island.owners[0].machine);
    }
  }
  causes.all.push_back(std::move(cause));
}

void count_solves(const World& world, WorkByPlayer& work) {
  if (world.causes.all.empty()) return;
  HashMap<IslandId, const std::string*> caused_by;
  for (const auto& [player, networks, machines] : world.causes.all) {
    work[player] += machines.size();
    for (const NetworkId id : networks) caused_by.try_emplace(world.networks[id].island, &player);
    for (const MachineId id : machines)
      caused_by.try_emplace(island_of_machine(world, id), &player);
  }
  uint64_t uncaused = 0;
  for (const IslandId id : world.islands.awake) {
    const auto cause = caused_by.find(id);
    (cause != caused_by.end() ? work[*cause->second] : uncaused) +=
        work_of_solving(world, world.islands.all[id]);
  }
  work[""] += uncaused;
}

}  // namespace busbar

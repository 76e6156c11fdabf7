#include "server/simulation/tick/tick.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <span>

#include "server/simulation/grid/island_builder.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/schedule.hpp"
#include "server/simulation/tick/flow_events.hpp"
#include "server/simulation/tick/prefetch.hpp"
#include "server/simulation/tick/routing.hpp"

namespace busbar {
namespace {

void set_network(World& world, NetworkId id, Wide pool_rate, const Activity& activity) {
  Network& network = world.networks[id];
  if (network.pool.rate == pool_rate && network.activity == activity) return;
  network.pool.set_rate(world.tick, pool_rate);
  network.activity = activity;
  note_network(world, id);
}

// What is left of the unassigned after a rebuild has no contact.
void idle_unassigned(World& world) {
  for (const NetworkId id : world.islands.unassigned_networks) {
    set_network(world, id, 0, {});
    set_lacking(world, id, false);
  }
  world.islands.unassigned_networks.clear();
  std::vector<Amount> nothing;
  for (const MachineId id : world.islands.unassigned_machines) {
    nothing.resize(party_count(world.type(world.machines[id].type)));
    set_flows(world, id, nothing);
  }
  world.islands.unassigned_machines.clear();
}

// A party that got less than its limit counts with its weight: the limit may drift while the island
// sleeps, and that must not show. Roles come in no order, so this selects by arithmetic.
void count_party(Activity& activity, const flow::Party& party, Amount moved) {
  const Amount wanted = moved == party.limit ? moved : party.weight;
  activity.supply += static_cast<uint64_t>(wanted * (party.role == flow::PartyRole::producer));
  activity.demand += static_cast<uint64_t>(wanted * (party.role == flow::PartyRole::consumer));
  activity.flow += static_cast<uint64_t>(moved * !gives(party.role));
}

// By node.
const std::vector<Activity>& measure(Islands& islands, const Island& island) {
  const flow::Solution& solution = islands.solution;
  const std::span parties = island.problem.parties;
  std::vector<Activity>& nodes = islands.activities;
  nodes.assign(island.problem.nodes.size(), {});
  for (size_t i = 0; i < parties.size();) {
    // A run of parties on one node adds up in registers.
    const flow::NodeIndex node = parties[i].node;
    Activity sum = nodes[node];
    for (; i < parties.size() && parties[i].node == node; ++i) {
      count_party(sum, parties[i], solution.parties[i]);
    }
    nodes[node] = sum;
  }
  const size_t networks = island.networks.size();
  for (size_t i = 0; i < island.problem.contacts.size(); ++i) {
    const auto [from, to, rate, both_ways] = island.problem.contacts[i];
    const Wide carried = solution.contacts[i];
    nodes[carried > 0 ? from : to].flow += carried > 0 ? carried : -carried;
    if (from >= networks && to < networks) nodes[to].supply += std::min(nodes[from].supply, rate);
    if (from < networks && to >= networks) nodes[from].demand += std::min(nodes[to].demand, rate);
  }
  return nodes;
}

// Settles the machines whose amounts are news. It lists a batch of them before it reads any, which
// spares a branch that cannot be predicted, and lets their cache misses overlap.
void set_changed_flows(World& world, const Island& island, std::span<const Amount> amounts) {
  constexpr size_t batch_size = 128;
  std::array<MachineId, batch_size> changed;
  for (size_t first = 0; first < amounts.size(); first += batch_size) {
    size_t count = 0;
    for (size_t i = first; i < std::min(first + batch_size, amounts.size()); ++i) {
      changed[count] = island.owners[i].machine;
      count += amounts[i] != island.amounts[i];
    }
    const std::span batch = std::span(changed).first(count);
    for (const MachineId id : batch) prefetch(world.machines[id]);
    for (const MachineId id : batch) {
      set_flows(world, id, amounts.subspan(world.machines[id].first_party));
    }
  }
}

void apply_solution(World& world, Island& island) {
  const flow::Solution& solution = world.islands.solution;
  if (solution.parties != island.amounts) {
    set_changed_flows(world, island, solution.parties);
    island.amounts = solution.parties;
  }
  // A converter's work can change while its flows do not.
  for (const MachineId id : island.drifting) {
    const Machine& machine = world.machines[id];
    if (world.type(machine.type).kind != Kind::converter) continue;
    set_flows(world, id, std::span(solution.parties).subspan(machine.first_party));
  }

  const std::vector<Activity>& activities = measure(world.islands, island);
  for (size_t node = 0; node < island.networks.size(); ++node) {
    set_network(world, island.networks[node], solution.pools[node], activities[node]);
  }
  note_shortages(world, island);
}

// For how many ticks after this one the island's flows are sure to stay as they are.
Tick steady_ticks(const World& world, const Island& island) {
  Tick ticks = never;
  for (size_t node = 0; node < island.networks.size(); ++node) {
    const auto [capacity, level] = island.problem.nodes[node];
    const Wide rate = world.islands.solution.pools[node];
    ticks = std::min(
        {ticks, ticks_unaffected(level, rate, std::max<Wide>(-rate, 0), capacity + 1),
         ticks_unaffected(capacity - level, -rate, std::max<Wide>(rate, 0), capacity + 1)});
  }
  for (const MachineId id : island.drifting) {
    if (ticks == 0) break;
    ticks = std::min(ticks, ticks_unaffected(world, world.machines[id], island));
  }
  return ticks;
}

void run_island(World& world, IslandId id) {
  Island& island = world.islands.all[id];
  solve(world, island);
  apply_solution(world, island);
  const Tick steady = world.sleep ? steady_ticks(world, island) : 0;
  if (steady == 0) return;
  sleep_until(world.islands, id, steady > max_tick ? never : world.tick + 1 + steady);
}

template <typename Work>
std::chrono::nanoseconds time_of(const Profile* profile, Work work) {
  const auto now = [&] { return profile != nullptr ? profile->now() : std::chrono::nanoseconds(); };
  const std::chrono::nanoseconds start = now();
  work();
  return now() - start;
}

IslandCost run_island_timed(World& world, IslandId id, const Profile& profile) {
  const Island& island = world.islands.all[id];
  return {
      island.owners.empty() ? island.places[0] : world.machines[island.owners[0].machine].position,
      island.networks.size(), island.owners.size(),
      time_of(&profile, [&] { run_island(world, id); })};
}

void run_islands(World& world, Profile* profile) {
  Islands& islands = world.islands;
  idle_unassigned(world);
  while (!islands.alarms.empty() && islands.alarms.begin()->first <= world.tick) {
    wake(islands, islands.alarms.begin()->second);
  }
  for (size_t turn = 0; turn < islands.awake.size(); ++turn) {
    prefetch_islands(world, std::span(islands.awake).subspan(turn + 1));
    if (profile != nullptr && profile->by_island) {
      profile->islands.push_back(run_island_timed(world, islands.awake[turn], *profile));
    } else {
      run_island(world, islands.awake[turn]);
    }
  }
  std::erase_if(islands.awake, [&](IslandId id) { return !islands.all[id].awake; });
  world.passed.clear();
  ++world.tick;
  raise_level_events(world);
}

}  // namespace

const flow::Solution& solve(World& world, Island& island) {
  for (size_t node = 0; node < island.networks.size(); ++node) {
    const NetworkId id = island.networks[node];
    island.problem.nodes[node] = {pool_capacity(world, id), world.networks[id].pool.at(world.tick)};
    assert(island.problem.nodes[node].level <= island.problem.nodes[node].capacity);
  }
  assert(!island.stale);
  for (const MachineId id : island.drifting) offer(world, world.machines[id], island);
  world.islands.solver.solve(island.problem, world.islands.solution);
  route_by_amounts(island.problem, world.islands.solution);
  return world.islands.solution;
}

void end_tick(World& world, Profile* profile) {
  assert(world.tick < max_tick);
  const auto rebuilding = time_of(profile, [&] { rebuild_islands(world); });
  const auto flowing = time_of(profile, [&] { run_islands(world, profile); });
  if (profile == nullptr) return;
  profile->rebuilding += rebuilding;
  profile->flowing += flowing;
}

void skip_idle_ticks(World& world, Tick last) {
  const Tick next = std::min(last, next_due(world));
  if (next <= world.tick) return;
  assert(world.islands.awake.empty() && world.passed.empty());
  world.tick = next;
  raise_level_events(world);
}

}  // namespace busbar

#include "server/simulation/tick/tick.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <span>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/island_builder.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/state/schedule.hpp"
#include "server/simulation/tick/attribution.hpp"
#include "server/simulation/tick/cohort_party.hpp"
#include "server/simulation/tick/flow_events.hpp"
#include "server/simulation/tick/prefetch.hpp"
#include "server/simulation/tick/routing.hpp"
#include "server/simulation/tick/shortfalls.hpp"

namespace busbar {
namespace {

void set_network(World& world, NetworkId id, Wide pool_rate, const Activity& activity, Wide unmet) {
  Network& network = world.networks[id];
  if (network.pool.rate == pool_rate && network.activity == activity && network.unmet == unmet)
    return;
  if ((network.unmet > 0) != (unmet > 0)) raise_shortage(world, id, unmet > 0);
  network.pool.set_rate(world.tick, pool_rate);
  network.activity = activity;
  network.unmet = unmet;
  note_network(world, id);
}

// What is left of the unassigned after an update has no contact.
void idle_unassigned(World& world) {
  for (const NetworkId id : world.islands.unassigned_networks) {
    set_network(world, id, 0, {}, 0);
    world.networks[id].history.record(world.tick, Stores{});
  }
  world.islands.unassigned_networks.clear();
  std::vector<Wide> nothing;
  for (const MachineId id : world.islands.unassigned_machines) {
    nothing.resize(party_count(world.type(world.machines[id].type)));
    set_flows(world, id, nothing);
  }
  world.islands.unassigned_machines.clear();
}

// By party, from the first that is no individual's. Storages have two in a row.
using CohortParties = std::vector<CohortParty>;

// Fills in the activities and the unmet demands, by node.
void measure(World& world, const Island& island, const CohortParties& cohorts) {
  Islands& islands = world.islands;
  std::vector<Activity>& nodes = islands.activities;
  nodes.assign(islands.problem.nodes.size(), {});
  islands.unmet.assign(nodes.size(), 0);
  for (size_t i = 0; i < islands.problem.parties.size(); ++i) {
    const flow::Party& party = islands.problem.parties[i];
    const Wide moved = islands.solution.parties[i];
    if (!gives(party.role)) nodes[party.node].flow += moved;
    if (party.role == flow::PartyRole::producer)
      nodes[party.node].supply += wanted_by(world, island, cohorts, i);
    if (party.role != flow::PartyRole::consumer) continue;
    const Wide wanted = wanted_by(world, island, cohorts, i);
    nodes[party.node].demand += wanted;
    islands.unmet[party.node] += wanted - moved;
  }
  // A machine with a node of its own counts for each network that it touches.
  const size_t networks = island.networks.size();
  for (size_t i = 0; i < islands.problem.contacts.size(); ++i) {
    const auto [from, to, rate, both_ways] = islands.problem.contacts[i];
    const Wide carried = islands.solution.contacts[i];
    nodes[carried > 0 ? from : to].flow += carried > 0 ? carried : -carried;
    if (from >= networks && to < networks) nodes[to].supply += nodes[from].supply;
    if (from >= networks || to < networks) continue;
    nodes[from].demand += nodes[to].demand;
    islands.unmet[from] += islands.unmet[to];
  }
}

// A storage counts for each network that it touches, once.
void record_stores(World& world, const Island& island) {
  Islands& islands = world.islands;
  islands.stores.assign(island.networks.size(), {.level = {.since = world.tick}});
  const auto add = [&](NetworkId network, const Level& level, Wide capacity) {
    Stores& sum = islands.stores[world.networks[network].node];
    sum.level.amount += level.at(world.tick);
    sum.level.rate += level.rate;
    sum.capacity += capacity;
  };
  for (const MachineId id : island.drifting) {
    const Machine& machine = world.machines[id];
    const BlockType& type = world.type(machine.type);
    if (type.kind != Kind::storage) continue;
    SmallVector<NetworkId, 4> counted;
    for (const Touch& touch : islands.individuals[machine.slot].touches) {
      if (!touch.with_network || std::ranges::count(counted, touch.peer) > 0) continue;
      counted.push_back(touch.peer);
      const size_t port = port_of(type, touch.party);
      add(touch.peer, machine.ports[port].level, capacity_of(world, machine, port));
    }
  }
  for (const NetworkId network : island.networks) {
    for (const CohortId id : world.networks[network].cohorts) {
      const Cohort& cohort = islands.cohorts[id];
      if (cohort.key.kind != Kind::storage) continue;
      add(network, std::get<UniformMembers>(cohort.members).total(),
          Wide{world.type(cohort.key.type).ports[0].capacity} * cohort.size());
    }
    world.networks[network].history.record(world.tick,
                                           islands.stores[world.networks[network].node]);
  }
}

void add_cohorts(World& world, const Island& island, CohortParties& cohorts) {
  using enum flow::PartyRole;
  std::vector<flow::Party>& parties = world.islands.problem.parties;
  cohorts.clear();
  for (flow::NodeIndex node = 0; node < island.networks.size(); ++node) {
    for (const CohortId id : world.networks[island.networks[node]].cohorts) {
      const auto add = [&](flow::PartyRole role) {
        cohorts.emplace_back(world, id, role, parties.emplace_back(flow::Party{.node = node}));
      };
      const CohortKey key = world.islands.cohorts[id].key;
      if (key.kind == Kind::storage) {
        add(charging);
        add(discharging);
      } else {
        add(key.kind == Kind::producer ? producer : key.surplus ? venting : consumer);
      }
    }
  }
  for (size_t i = 0; i < cohorts.size(); ++i)
    parties[island.parties.size() + i].members = &cohorts[i];
}

void solve(World& world, Island& island, CohortParties& cohorts) {
  Islands& islands = world.islands;
  for (std::vector<Newcomer> none; const NetworkId id : island.networks) {
    if (world.networks[id].untidy) regroup(world, id, none);
  }
  for (bool again = true; std::exchange(again, false);) {
    islands.fractions.clear();
    begin_problem(world, island, islands.problem);
    add_cohorts(world, island, cohorts);
    islands.solver.solve(islands.problem, islands.solution);
    for (size_t party = island.parties.size(); CohortParty & cohort : cohorts) {
      again |= cohort.separate_those_at_bounds(islands.problem.parties[party],
                                               islands.solution.parties[party]);
      ++party;
    }
  }
  if (island.has_ring) route_by_amounts(islands.problem, islands.solution);
}

// A converter's work can change while its flows do not, so it is always told.
void set_individual_flows(World& world, Island& island) {
  const std::span amounts = world.islands.solution.parties;
  for (size_t first = 0, end = 0; first < island.owners.size(); first = end) {
    const MachineId id = island.owners[first].machine;
    bool changed = false;
    for (; end < island.owners.size() && island.owners[end].machine == id; ++end)
      changed |=
          std::exchange(island.amounts[end], static_cast<Amount>(amounts[end])) != amounts[end];
    if (changed || (end - first > 1 && world.type(world.machines[id].type).kind == Kind::converter))
      set_flows(world, id, amounts.subspan(first));
  }
}

// Gives the number of ticks after this one for which the storages can keep their flows.
Tick set_cohort_flows(World& world, const Island& island, CohortParties& cohorts) {
  const auto parties = std::span(world.islands.problem.parties).subspan(island.parties.size());
  const auto amounts = std::span(world.islands.solution.parties).subspan(island.parties.size());
  Tick ticks = never;
  for (size_t i = 0; i < cohorts.size(); ++i) {
    const bool stores = parties[i].role == flow::PartyRole::charging;
    const size_t moving = stores && amounts[i] == 0 ? i + 1 : i;
    cohorts[moving].set_flows(parties[moving], amounts[moving]);
    if (stores)
      ticks =
          std::min(ticks, ticks_unaffected(world, world.islands.cohorts[cohorts[i++].cohort()]));
  }
  return ticks;
}

// For how many ticks after this one its pools and individuals let its flows stay as they are.
Tick steady_ticks(const World& world, const Island& island, Tick ticks) {
  for (size_t node = 0; node < island.networks.size(); ++node) {
    const auto [capacity, level] = world.islands.problem.nodes[node];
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

void run_island(World& world, IslandId id, CohortParties& cohorts) {
  Island& island = world.islands.all[id];
  solve(world, island, cohorts);
  set_individual_flows(world, island);
  const Tick storages_last = set_cohort_flows(world, island, cohorts);
  measure(world, island, cohorts);
  for (size_t node = 0; node < island.networks.size(); ++node) {
    set_network(world, island.networks[node], world.islands.solution.pools[node],
                world.islands.activities[node], world.islands.unmet[node]);
  }
  record_stores(world, island);
  note_shortfalls(world, island, cohorts);

  const Tick steady = world.sleep ? steady_ticks(world, island, storages_last) : 0;
  if (steady > 0)
    sleep_until(world.islands, id, steady > max_tick ? never : world.tick + 1 + steady);
}

template <typename Work>
std::chrono::nanoseconds time_of(const Profile* profile, Work work) {
  const auto now = [&] { return profile != nullptr ? profile->now() : std::chrono::nanoseconds(); };
  const std::chrono::nanoseconds start = now();
  work();
  return now() - start;
}

IslandCost run_island_timed(World& world, IslandId id, CohortParties& cohorts,
                            const Profile& profile) {
  const Island& island = world.islands.all[id];
  IslandCost cost{after_all, island.networks.size(), island.owners.size(),
                  time_of(&profile, [&] { run_island(world, id, cohorts); })};
  if (!island.parties.empty()) cost.place = island.parties[0].position;
  for (const CohortParty& party : cohorts) {
    const Cohort& cohort = world.islands.cohorts[party.cohort()];
    cost.parties += cohort.size();
    cost.place = std::min(cost.place, cohort.first_position());
  }
  if (cost.parties == 0)
    cost.place = island.places.empty() ? world.topology.root(island.networks[0]) : island.places[0];
  return cost;
}

// Their cohorts have been solved now, and their figures may differ from those that they came with.
void note_newcomers(World& world) {
  for (const MachineId id : world.islands.just_joined) {
    Machine& machine = world.machines[id];
    if (!machine.just_joined) continue;
    machine.just_joined = false;
    if (machine.noted_in == world.changes.serial) continue;
    const Machine now = with_figures(world, id);
    if (now.ports[0].flow != machine.ports[0].flow || now.efficiency != machine.efficiency)
      note_machine(world, id);
  }
  world.islands.just_joined.clear();
}

void run_islands(World& world, Profile* profile) {
  Islands& islands = world.islands;
  idle_unassigned(world);
  for (const uint32_t slot : islands.stale_shortfalls) islands.shortfalls.release(slot);
  islands.stale_shortfalls.clear();
  while (!islands.alarms.empty() && islands.alarms.begin()->first <= world.tick) {
    wake(islands, islands.alarms.begin()->second);
  }
  if (!islands.awake.empty()) world.last_scales = world.scales;
  if (profile != nullptr) count_solves(world, profile->solved);
  CohortParties cohorts;
  for (size_t turn = 0; turn < islands.awake.size(); ++turn) {
    prefetch_islands(world, std::span(islands.awake).subspan(turn + 1));
    if (profile != nullptr && profile->by_island) {
      profile->islands.push_back(run_island_timed(world, islands.awake[turn], cohorts, *profile));
    } else {
      run_island(world, islands.awake[turn], cohorts);
    }
  }
  std::erase_if(islands.awake, [&](IslandId id) { return !islands.all[id].awake; });
  world.causes = {.awake = islands.awake.size()};
  note_newcomers(world);
  world.passed.clear();
  ++world.tick;
  raise_level_events(world);
}

}  // namespace

void begin_problem(const World& world, Island& island, flow::Problem& problem) {
  assert(!island.stale);
  problem.nodes.assign(island.node_count, {});
  for (size_t node = 0; node < island.networks.size(); ++node) {
    const NetworkId id = island.networks[node];
    problem.nodes[node] = {pool_capacity(world, id), world.networks[id].pool.at(world.tick)};
    assert(problem.nodes[node].level <= problem.nodes[node].capacity);
  }
  for (const MachineId id : island.drifting) offer(world, world.machines[id], island);
  problem.parties = island.parties;
  problem.contacts = island.contacts;
}

void end_tick(World& world, Profile* profile) {
  assert(world.tick < max_tick);
  const auto rebuilding = time_of(profile, [&] { update_islands(world); });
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

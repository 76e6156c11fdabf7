#include "server/world/tick.hpp"

#include <algorithm>

#include "server/world/island_builder.hpp"
#include "server/world/machines.hpp"
#include "server/world/networks.hpp"
#include "server/world/parties.hpp"
#include "server/world/schedule.hpp"

namespace busbar::world {
namespace {

void set_network(World& world, NetworkId id, Wide pool_rate, const Activity& activity) {
  Network& network = world.networks[id];
  if (network.pool.rate == pool_rate && network.activity == activity) return;
  network.pool.set_rate(world.tick, pool_rate);
  network.activity = activity;
  note_network(world, id);
}

// What is left of the strays after a rebuild has no contact.
void idle_strays(World& world) {
  for (const NetworkId id : world.islands.stray_networks) set_network(world, id, 0, {});
  world.islands.stray_networks.clear();
  std::vector<Amount> nothing;
  for (const MachineId id : world.islands.stray_machines) {
    nothing.resize(party_count(world.type(world.machines[id].type)));
    settle(world, id, nothing);
  }
  world.islands.stray_machines.clear();
}

// By node. A party that got less than its limit counts with its weight: the limit may drift while
// the island sleeps, and that must not show.
const std::vector<Activity>& measure(Islands& islands, const Island& island) {
  const flow::Solution& solution = islands.solution;
  std::vector<Activity>& nodes = islands.activities;
  nodes.assign(island.problem.nodes.size(), {});
  for (size_t i = 0; i < island.problem.parties.size(); ++i) {
    const flow::Party& party = island.problem.parties[i];
    const Amount moved = solution.parties[i];
    const Amount wanted = moved == party.limit ? moved : party.weight;
    Activity& node = nodes[party.node];
    if (party.role == flow::Role::producer) node.supply += wanted;
    if (party.role == flow::Role::consumer) node.demand += wanted;
    if (!gives(party.role)) node.flow += moved;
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

void apply_solution(World& world, Island& island) {
  const flow::Solution& solution = world.islands.solution;
  const auto settle_machine = [&](MachineId id) {
    settle(world, id, std::span(solution.parties).subspan(world.machines[id].first_party));
  };
  if (solution.parties != island.amounts) {
    for (size_t i = 0; i < island.seats.size(); ++i) {
      if (solution.parties[i] != island.amounts[i]) settle_machine(island.seats[i].machine);
    }
    island.amounts = solution.parties;
  }
  // A converter's work can change while its flows do not.
  for (const MachineId id : island.restless) settle_machine(id);

  const std::vector<Activity>& activities = measure(world.islands, island);
  for (size_t node = 0; node < island.networks.size(); ++node) {
    set_network(world, island.networks[node], solution.pools[node], activities[node]);
  }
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
  for (const MachineId id : island.restless) {
    if (ticks == 0) break;
    ticks = std::min(ticks, ticks_unaffected(world, world.machines[id], island));
  }
  return ticks;
}

void end_tick(World& world) {
  Islands& islands = world.islands;
  rebuild_islands(world);
  idle_strays(world);
  while (!islands.alarms.empty() && islands.alarms.begin()->first <= world.tick) {
    wake(islands, islands.alarms.begin()->second);
  }
  std::erase_if(islands.awake, [&](IslandId id) {
    Island& island = islands.all[id];
    solve(world, island);
    apply_solution(world, island);
    const Tick steady = world.sleep ? steady_ticks(world, island) : 0;
    if (steady > 0) sleep_until(islands, id, steady > max_tick ? never : world.tick + 1 + steady);
    return steady > 0;
  });
  world.passed.clear();
  ++world.tick;
}

}  // namespace

const flow::Solution& solve(World& world, Island& island) {
  for (size_t node = 0; node < island.networks.size(); ++node) {
    const NetworkId id = island.networks[node];
    island.problem.nodes[node] = {pool_capacity(world, id), world.networks[id].pool.at(world.tick)};
  }
  for (const MachineId id : island.restless) offer(world, world.machines[id], island);
  world.islands.solver.solve(island.problem, world.islands.solution);
  return world.islands.solution;
}

void advance(World& world, Tick last) {
  end_tick(world);
  world.tick = std::max(world.tick, std::min(last, next_due(world)));
}

void step(World& world, Tick ticks) {
  for (const Tick last = world.tick + ticks; world.tick < last;) advance(world, last);
}

}  // namespace busbar::world

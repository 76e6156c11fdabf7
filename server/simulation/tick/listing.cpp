#include "server/simulation/tick/listing.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/tick/routing.hpp"
#include "server/simulation/tick/tick.hpp"

namespace busbar {
namespace {

struct Listed {
  Position position;
  MachineId machine = 0;
  uint8_t contacts_in = 0;  // These two are for members.
  uint8_t contacts_out = 0;
};

void list_members(const Cohort& cohort, std::vector<Listed>& machines) {
  if (const auto* mixed = std::get_if<MixedMembers>(&cohort.members)) {
    for (const MixedMembers::Member& member : mixed->slots()) {
      const auto contacts = static_cast<uint8_t>(member.contacts);
      if (member.type != air)
        machines.push_back({member.position, member.machine, contacts, contacts});
    }
    return;
  }
  cohort.for_each([&](Position position, MachineId id) {
    machines.push_back({position, id, cohort.key.contacts_in, cohort.key.contacts_out});
  });
}

}  // namespace

Listing solve_listed(World& world, Island& island) {
  std::vector<Listed> machines;
  for (size_t party = 0; party < island.owners.size();
       party += party_count(world.type(world.machines[machines.back().machine].type))) {
    machines.push_back({island.parties[party].position, island.owners[party].machine});
  }
  for (const NetworkId network : island.networks) {
    for (const CohortId id : world.networks[network].cohorts)
      list_members(world.islands.cohorts[id], machines);
  }
  std::ranges::stable_sort(machines, {}, &Listed::position);

  Listing listing;
  auto& [problem, solution, owners] = listing;
  begin_problem(world, island, problem);
  problem.parties.clear();
  for (const auto& [position, id, contacts_in, contacts_out] : machines) {
    const Machine& machine = world.machines[id];
    const BlockType& type = world.type(machine.type);
    if (machine.standing == Standing::individual) {
      const uint32_t first = world.islands.individuals[machine.slot].first_party;
      std::copy_n(&island.parties[first], party_count(type), std::back_inserter(problem.parties));
      std::copy_n(&island.owners[first], party_count(type), std::back_inserter(owners));
      continue;
    }
    const NetworkId network = world.islands.cohorts[machine.slot].network;
    for (uint32_t party = 0; party < party_count(type); ++party) {
      const bool giving = type.kind == Kind::producer || party == 1;
      problem.parties.push_back({.node = world.networks[network].node, .position = position});
      owners.push_back(
          {id, 0, true, reach_of(world, network, giving ? contacts_out : contacts_in)});
    }
    offer(world, type.kind == Kind::storage ? with_figures(world, id) : machine,
          std::span(problem.parties).last(party_count(type)),
          std::span(owners).last(party_count(type)));
  }
  world.islands.solver.solve(problem, solution);
  if (island.has_ring) route_by_amounts(problem, solution);
  return listing;
}

}  // namespace busbar

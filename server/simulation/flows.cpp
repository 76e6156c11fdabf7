// What the machines moved, for a game that reads them all in every tick. So a member's flow comes
// straight from its cohort, with no look at its `Machine`.

#include "server/simulation/simulation.hpp"
#include "server/simulation/state/figures.hpp"

namespace busbar {
namespace {

void append_flows(const World& world, MachineId id, std::vector<MachineFlow>& flows) {
  const Machine& machine = world.machines[id];
  const std::vector<PortType>& ports = world.type(machine.type).ports;
  if (machine.standing == Standing::member)
    return flows.push_back({machine.position, ports[0].resource, flow_of_member(world, machine)});
  const auto first = std::ssize(flows);
  for (size_t port = 0; port < ports.size(); ++port) {
    auto same = std::ranges::find(flows.begin() + first, flows.end(), ports[port].resource,
                                  &MachineFlow::resource);
    if (same == flows.end()) same = flows.insert(same, {machine.position, ports[port].resource});
    same->flow += machine.ports[port].flow;
  }
}

void append_flows(const World& world, const Cohort& cohort, std::vector<MachineFlow>& flows) {
  // Until their cohort has been solved, newcomers have flows of their own.
  if (!world.islands.just_joined.empty()) {
    return cohort.for_each([&](Position, MachineId id) { append_flows(world, id, flows); },
                           cohort.first_changed, cohort.end_of_changed);
  }
  const ResourceId resource = world.type(world.networks[cohort.network].type).ports[0].resource;
  const Amount sign = cohort.key.kind == Kind::producer ? 1 : -1;
  const auto append = [&](Position position, Amount rate) {
    flows.emplace_back(position, resource, sign * rate);
  };
  std::visit(
      [&](const auto& members) {
        members.for_each_rate(cohort.first_changed, cohort.end_of_changed, append);
      },
      cohort.members);
}

}  // namespace

void Simulation::changed_flows(std::vector<MachineFlow>& flows) const {
  const World& world = *world_;
  const auto is_listed = [&](const Cohort& cohort) {
    return cohort.noted_in == world.changes.serial;
  };
  for (const CohortId id : world.changes.cohorts) {
    if (is_listed(world.islands.cohorts[id])) append_flows(world, world.islands.cohorts[id], flows);
  }
  for (const MachineId id : world.changes.machines) {
    const Machine& machine = world.machines[id];
    if (machine.standing == Standing::member) {
      const Cohort& cohort = world.islands.cohorts[machine.slot];
      if (is_listed(cohort) && cohort.first_changed <= machine.position &&
          machine.position < cohort.end_of_changed)
        continue;
    }
    if (machine.type != air) append_flows(world, id, flows);
  }
}

void Simulation::all_flows(std::vector<MachineFlow>& flows) const {
  for (MachineId id = 0; id < world_->machines.slots(); ++id) {
    if (world_->machines[id].type != air) append_flows(*world_, id, flows);
  }
}

}  // namespace busbar

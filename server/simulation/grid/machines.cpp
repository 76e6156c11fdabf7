#include "server/simulation/grid/machines.hpp"

#include <cassert>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {

MachineId add_machine(World& world, Position position, TypeId type,
                      const MachineSettings& settings) {
  assert(is_machine(world.type(type).kind) && !find_machine(world, position));
  const MachineId id = world.machines.allocate();
  Machine& machine = world.machines[id];
  machine.position = position;
  machine.type = type;
  machine.capture_mark = world.saving.mark;
  machine.extent = extent_of(body_at(world, position));
  machine.whole = is_whole(world, body_of(machine));
  machine.ports.resize(world.type(type).ports.size());
  machine.efficiency = world.type(type).kind == Kind::storage ? int16_t{unit} : 0;
  configure(machine, settings, world.tick);
  world.chunks.at(chunk_of(position)).machines.emplace(position, id);
  make_pending(world, id);
  note_machine(world, id);
  return id;
}

void remove_machine(World& world, MachineId id) {
  Machine& machine = world.machines[id];
  make_pending(world, id);
  before_change(world, machine);
  for (size_t port = 0; port < machine.ports.size(); ++port) set_port(world, id, port, 0, 0);

  if (machine.watched) notify_watchers(world.triggers, Watched::machine(id));
  world.chunks.at(chunk_of(machine.position)).machines.erase(machine.position);
  world.machines.release(id);
}

void set_port(World& world, MachineId id, size_t port, Amount flow, Amount worked) {
  assert(world.machines[id].standing != Standing::member);
  Port& state = world.machines[id].ports[port];
  if (state.flow == flow && state.worked == worked) return;
  before_change(world, world.machines[id]);

  const BlockType& type = world.type(world.machines[id].type);
  const bool makes = type.ports[port].use == Use::produces;
  LedgerEntry& account = world.ledger[type.ports[port].resource];
  Level& booked = makes ? account.produced : account.consumed;
  booked.set_rate(world.tick, booked.rate + worked - state.worked);

  const Amount gain = (makes ? worked : -worked) - flow;
  state.level.set_rate(world.tick, holds_amounts(type.kind) ? gain : worked);
  state.flow = flow;
  state.worked = worked;
  note_machine(world, id);
}

void add_to_port(World& world, MachineId id, size_t port, Wide change) {
  if (world.machines[id].standing == Standing::member) make_pending(world, id);
  before_change(world, world.machines[id]);
  world.machines[id].ports[port].level.add(world.tick, change);
  assert(world.machines[id].ports[port].level.amount >= 0);
  note_machine(world, id);
  wake(world.islands, island_of(world, id));
}

Amount capacity_of(const World& world, const Machine& machine, size_t port) {
  return capacity_of(world.type(machine.type), port, machine.settings, world.scales[machine.type]);
}

void append_holdings(const World& world, MachineId id, std::vector<Holding>& holdings) {
  const BlockType& type = world.type(world.machines[id].type);
  if (!holds_amounts(type.kind)) return;
  for_each_holding(type, with_figures(world, id), world.tick,
                   [&](const Holding& holding) { holdings.push_back(holding); });
}

IslandId island_of(const World& world, MachineId id) {
  const Machine& machine = world.machines[id];
  if (machine.standing == Standing::individual)
    return world.islands.individuals[machine.slot].island;
  if (machine.standing != Standing::member) return no_island;
  return world.networks[world.islands.cohorts[machine.slot].network].island;
}

}  // namespace busbar

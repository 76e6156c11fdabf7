#include "server/simulation/grid/parties.hpp"

#include <algorithm>
#include <cassert>

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

flow::PartyRole role_of(const BlockType& type, uint32_t party) {
  if (type.surplus) return flow::PartyRole::venting;
  const PortType& port = type.ports[port_of(type, party)];
  if (port.use == Use::stores)
    return party % 2 == 0 ? flow::PartyRole::charging : flow::PartyRole::discharging;
  return port.use == Use::produces ? flow::PartyRole::producer : flow::PartyRole::consumer;
}

// What a machine's levels let one party move now, and how that changes each tick.
struct Headroom {
  Wide available = 0;
  Wide drift = 0;
};

// A converter runs before the flow, so what it `worked` is already in or out of its tank.
Headroom headroom(const World& world, const Machine& machine, size_t port, bool giving,
                  Amount worked) {
  const Level& level = machine.ports[port].level;
  const Wide amount = level.at(world.tick);
  if (machine.settings.budget) return {*budget_of(machine, world.tick), -level.rate};
  if (giving) return {amount + worked, level.rate};
  return {capacity_of(world, machine, port) - amount + worked, -level.rate};
}

}  // namespace

bool has_drifting_limits(const World& world, const Machine& machine) {
  return machine.settings.budget || holds_amounts(world.type(machine.type).kind);
}

void offer(const World& world, const Machine& machine, std::span<flow::Party> parties,
           std::span<PartyOwner> owners) {
  const BlockType& type = world.type(machine.type);
  const Amount scale = world.scales[machine.type];
  const bool converts = type.kind == Kind::converter;
  const Conversion conversion = converts ? convert(machine, type, scale, world.tick) : Conversion{};
  for (uint32_t i = 0; i < party_count(type); ++i) {
    const uint32_t port = port_of(type, i);
    flow::Party& party = parties[i];
    PartyOwner& owner = owners[i];
    const bool takes_part = owner.has_contact && !machine.feeds_itself;
    party.role = role_of(type, i);
    owner.pace =
        takes_part ? pace_of(type.ports[port], machine.settings, scale, gives(party.role)) : 0;
    owner.headroom = owner.pace;
    party.priority = machine.settings.priority;
    if (has_drifting_limits(world, machine)) {
      const Headroom room =
          headroom(world, machine, port, gives(party.role), converts ? conversion.worked[port] : 0);
      owner.headroom = static_cast<Amount>(std::clamp<Wide>(room.available, 0, owner.pace));
    }
    party.weight = std::min(owner.pace, owner.reach);
    party.limit = std::min(owner.headroom, owner.reach);
  }
}

void offer(const World& world, const Machine& machine, Island& island) {
  const uint32_t first = world.islands.individuals[machine.slot].first_party;
  offer(world, machine, std::span(island.parties).subspan(first),
        std::span(island.owners).subspan(first));
}

void renew_offer(World& world, MachineId id) {
  const Machine& machine = world.machines[id];
  note_machine(world, id);
  if (machine.standing != Standing::individual) return;
  const Individual& individual = world.islands.individuals[machine.slot];
  if (individual.island == no_island) return;
  Island& island = world.islands.all[individual.island];
  offer(world, machine, island);
  island.amounts[individual.first_party] = untold;
  wake(world.islands, individual.island);
}

void scale_changed(World& world, TypeId type) {
  Islands& islands = world.islands;
  for (CohortId id = 0; id < islands.cohorts.slots(); ++id) {
    Cohort& cohort = islands.cohorts[id];
    if ((cohort.types >> type % 64 & 1U) == 0) continue;
    cohort.rescaled = true;
    wake_network(world, cohort.network);
  }
  const auto renew = [&](MachineId id) {
    if (world.machines[id].type == type) renew_offer(world, id);
  };
  for (uint32_t slot = 0; slot < islands.individuals.slots(); ++slot)
    renew(islands.individuals[slot].machine);
  std::ranges::for_each(islands.pending, renew);
}

void set_flows(World& world, MachineId id, std::span<const Wide> amounts) {
  Machine& machine = world.machines[id];
  const BlockType& type = world.type(machine.type);
  const Amount scale = world.scales[machine.type];
  const auto moved = [&](size_t party) { return static_cast<Amount>(amounts[party]); };
  const auto flow_of = [&](size_t port) {
    return type.ports[port].use == Use::produces ? moved(port) : -moved(port);
  };

  Amount efficiency = unit;
  if (type.kind == Kind::storage) {
    for (size_t port = 0; port < type.ports.size(); ++port) {
      set_port(world, id, port,
               moved(party_of(type, port, true)) - moved(party_of(type, port, false)), 0);
    }
  } else if (type.kind == Kind::converter) {
    const Conversion conversion = convert(machine, type, scale, world.tick);
    for (size_t port = 0; port < type.ports.size(); ++port) {
      set_port(world, id, port, flow_of(port), conversion.worked[port]);
    }
    efficiency = conversion.efficiency;
  } else {
    set_port(world, id, 0, flow_of(0), moved(0));
    const Amount pace = pace_of(type.ports[0], machine.settings, scale);
    efficiency = pace > 0 ? moved(0) * unit / pace : 0;
  }
  assert(efficiency >= 0 && efficiency <= unit);
  if (std::exchange(machine.efficiency, static_cast<int16_t>(efficiency)) != efficiency)
    note_machine(world, id);
}

Tick ticks_unaffected(Wide available, Wide drift, Wide moved, Wide cap) {
  if (drift == 0 || cap == 0) return never;
  const auto ticks = [](Wide count) { return static_cast<Tick>(std::min<Wide>(count, never)); };
  // A limit that is used up, or overdrawn as an overfull tank's is, stays 0 for a while.
  if (available <= 0) return drift < 0 ? never : ticks(-available / drift);
  // A limit above what moves has no say in the solution.
  const Wide needed = std::min(cap, moved + 1);
  if (available < needed) return 0;
  return drift > 0 ? never : ticks((available - needed) / -drift);
}

Tick ticks_unaffected(const World& world, const Machine& machine, const Island& island) {
  const BlockType& type = world.type(machine.type);
  const uint32_t first = world.islands.individuals[machine.slot].first_party;
  Tick ticks = never;
  for (uint32_t i = 0; i < party_count(type); ++i) {
    const uint32_t port = port_of(type, i);
    const flow::Party& party = island.parties[first + i];
    const Amount worked = machine.ports[port].worked;
    const Headroom flowing = headroom(world, machine, port, gives(party.role), worked);
    // Whether its headroom holds it back shows in its networks' supply and demand.
    const Wide cap = type.kind == Kind::storage ? party.weight : island.owners[first + i].pace;
    ticks = std::min(
        ticks, ticks_unaffected(flowing.available, flowing.drift, island.amounts[first + i], cap));
    if (type.kind != Kind::converter) continue;
    // The conversion takes from the tanks that the flow fills, and fills those that it drains.
    const Headroom working = headroom(world, machine, port, !gives(party.role), 0);
    ticks = std::min(ticks, ticks_unaffected(working.available, working.drift, worked,
                                             capacity_of(world, machine, port) / type.tank));
  }
  return ticks;
}

}  // namespace busbar

#include "server/simulation/state/figures.hpp"

namespace busbar {

void read_figures(const World& world, MachineId id, Machine& member) {
  const Cohort& cohort = world.islands.cohorts[member.slot];
  Port& port = member.ports[0];
  Level level = cohort.progress(member.position, member.member_hint);
  level.amount += port.level.amount;
  if (member.just_joined) return port.level.set(world.tick, level.at(world.tick));

  const Kind kind = cohort.key.kind;
  const auto rate = static_cast<Amount>(level.rate);
  port = {level, kind == Kind::producer ? rate : -rate, kind == Kind::storage ? 0 : rate};
  if (kind == Kind::storage) return;
  MachineSettings settings = member.settings;
  if (cohort.has_repaced(id, member)) settings.pace = cohort.repaced[member.repaced_hint].solved;
  const Amount pace =
      pace_of(world.type(member.type).ports[0], settings, world.last_scales[member.type]);
  member.efficiency = static_cast<int16_t>(pace > 0 ? rate * unit / pace : 0);
}

Amount flow_of_member(const World& world, const Machine& member) {
  if (member.just_joined) return member.ports[0].flow;
  const Cohort& cohort = world.islands.cohorts[member.slot];
  const auto rate = static_cast<Amount>(cohort.progress(member.position, member.member_hint).rate);
  return cohort.key.kind == Kind::producer ? rate : -rate;
}

Machine with_figures(const World& world, MachineId id) {
  Machine machine = world.machines[id];
  if (machine.standing == Standing::member) read_figures(world, id, machine);
  return machine;
}

}  // namespace busbar

#include "server/simulation/state/figures.hpp"

namespace busbar {

void read_figures(const World& world, const Cohort& cohort, Machine& member) {
  Port& port = member.ports[0];
  Level level = cohort.progress(member.position);
  level.amount += port.level.amount;
  if (member.just_joined) return port.level.set(world.tick, level.at(world.tick));

  const Kind kind = cohort.key.kind;
  const auto rate = static_cast<Amount>(level.rate);
  port = {level, kind == Kind::producer ? rate : -rate, kind == Kind::storage ? 0 : rate};
  if (kind == Kind::storage) return;
  const Amount pace = pace_of(world.type(member.type).ports[0], member.settings.load,
                              world.last_scales[member.type]);
  member.efficiency = static_cast<int16_t>(pace > 0 ? rate * unit / pace : 0);
}

Machine with_figures(const World& world, MachineId id) {
  Machine machine = world.machines[id];
  if (machine.standing == Standing::member)
    read_figures(world, world.islands.cohorts[machine.slot], machine);
  return machine;
}

}  // namespace busbar

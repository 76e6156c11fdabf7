#include "server/simulation/state/machine.hpp"

#include <algorithm>

namespace busbar {

OptionalAmount budget_of(const Machine& machine, Tick now) {
  if (!machine.settings.budget) return std::nullopt;
  const auto total = static_cast<uint64_t>(machine.ports[0].level.at(now));
  // A trigger looks ahead, and may do so past the tick in which the budget is spent.
  return std::max<Amount>(0, static_cast<Amount>(machine.last_total - total));
}

MachineSettings settings_of(const Machine& machine, Tick now) {
  MachineSettings settings = machine.settings;
  settings.budget = budget_of(machine, now);
  return settings;
}

void configure(Machine& machine, const MachineSettings& settings, Tick now) {
  machine.settings = settings;
  machine.last_total =
      static_cast<uint64_t>(machine.ports[0].level.at(now) + settings.budget.value_or(0));
}

MachineImage image_of(const BlockType& type, const Machine& machine, Tick now) {
  return {machine.position, settings_of(machine, now),
          holds_amounts(type.kind) ? 0 : machine.ports[0].level.at(now)};
}

Amount pace_of(const PortType& port, Amount load, Amount scale) {
  if (port.use == Use::stores || (load == unit && scale == unit)) return port.rate;
  // A pack can raise a rate under a load that was in bounds before.
  return static_cast<Amount>(
      std::min<Wide>(Wide{port.rate} * load * scale / (Wide{unit} * unit), max_rate));
}

Amount capacity_of(const BlockType& type, size_t port, const MachineSettings& settings,
                   Amount scale) {
  return type.kind == Kind::converter ? pace_of(type.ports[port], settings.load, scale) * type.tank
                                      : settings.capacity.value_or(type.ports[port].capacity);
}

Conversion convert(const Machine& machine, const BlockType& type, Amount scale, Tick now) {
  // The largest fraction, up to 1, that each tank allows.
  Wide numerator = machine.whole && !machine.feeds_itself ? 1 : 0;
  Wide denominator = 1;
  bool has_pace = false;
  Conversion conversion;
  for (size_t i = 0; i < type.ports.size(); ++i) {
    const Amount pace = pace_of(type.ports[i], machine.settings.load, scale);
    conversion.worked.push_back(pace);
    if (pace == 0) continue;
    has_pace = true;
    const Wide level = machine.ports[i].level.at(now);
    const Wide allowed = type.ports[i].use == Use::consumes
                             ? level
                             : std::max<Wide>(Wide{pace} * type.tank - level, 0);
    if (allowed * denominator < numerator * pace) {
      numerator = allowed;
      denominator = pace;
      conversion.slowed_by = i;
    }
  }

  conversion.efficiency = has_pace ? static_cast<Amount>(numerator * unit / denominator) : 0;
  for (size_t i = 0; i < type.ports.size(); ++i) {
    const Wide rounding = type.ports[i].use == Use::consumes ? denominator - 1 : 0;
    conversion.worked[i] =
        static_cast<Amount>((conversion.worked[i] * numerator + rounding) / denominator);
  }
  return conversion;
}

}  // namespace busbar

#include "tests/simulation/tick_model.hpp"

#include <algorithm>

#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"
#include "tests/flow/exact_solver.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

using flow::Fraction;
using flow::PartyRole;

Machine machine_of(const World& world, Position position) {
  return with_figures(world, machine_at(world, position));
}

NetworkStatus network_of(const Inspected& world, Position position) {
  return world.network(world.network_at(position).value());
}

Wide tank_size(const BlockType& type, Amount pace) { return Wide{pace} * type.tank; }

}  // namespace

TickModel::TickModel(const Inspected& world, Box arena)
    : world_(world), contacts_(list_contacts(world, arena)) {
  std::vector<Position> positions = positions_in(arena);
  std::ranges::sort(positions);
  const baseline::Networks networks = flood_networks(world, arena);
  std::map<const baseline::Blocks*, Position> lowest;
  for (const Position position : positions) {
    if (networks.contains(position))
      networks_[position] = lowest.emplace(&networks.network_of(position), position).first->second;
  }
  add_pools();
  for (const Position position : positions) {
    if (is_machine(type_at(world, position).kind) && body_at(world, position).low == position)
      add_machine(position);
  }
  add_contacts();
  flow::Solver().solve(problem_, solution_);
}

bool TickModel::is_conduit(Terminal terminal) const {
  return networks_.contains(terminal.position);
}

Position TickModel::owner_of(Terminal terminal) const {
  return is_conduit(terminal) ? networks_.at(terminal.position) : terminal.position;
}

flow::NodeIndex TickModel::node_of(Terminal terminal, bool giving) const {
  if (is_conduit(terminal)) return pools_.at(owner_of(terminal));
  const Forecast& port = machines_.at(terminal.position)[terminal.port];
  return problem_.parties[(giving ? port.giving : port.taking).value()].node;
}

Wide TickModel::moved(std::optional<size_t> party) const {
  return party ? solution_.parties[*party] : 0;
}

// Odd thousandths go to pools in the order of their first conduits with a contact. An enabled pole
// counts as one, whatever it covers.
void TickModel::add_pools() {
  std::set<Position> in_contact;
  for (const PlainContact& contact : contacts_)
    in_contact.insert({contact.from.position, contact.to.position});
  for (const bool first : {true, false}) {
    for (const auto& [conduit, lowest] : networks_) {
      const BlockType& type = type_at(world_, conduit);
      const bool is_pole = type.covers > 0 && block_at(world_, conduit).enabled;
      if ((is_pole || in_contact.contains(conduit)) != first) continue;
      if (!pools_.emplace(lowest, problem_.nodes.size()).second) continue;
      const auto size = std::ranges::count(networks_ | std::views::values, lowest);
      problem_.nodes.push_back({Wide{type.ports[0].capacity} * size,
                                network_of(world_, conduit).pool.at(world_.tick())});
    }
  }
}

bool TickModel::feeds_itself(Position converter) const {
  const BlockType& type = type_at(world_, converter);
  const Terminal output{converter, type.ports.size() - 1};
  const PortType& made = type.ports[output.port];
  const std::optional<size_t> taken = find_port(type, Use::consumes, made.resource);
  if (std::ranges::count(type.ports, Use::produces, &PortType::use) != 1 || !taken ||
      type.ports[*taken].rate < made.rate)
    return false;

  std::set<Position> givers;
  std::set<Position> takers;
  for (const PlainContact& contact : contacts_) {
    if (contact.to == Terminal{converter, *taken}) givers.insert(owner_of(contact.from));
    if (contact.from == output) takers.insert(owner_of(contact.to));
  }
  if (givers.size() != 1 || givers != takers) return false;
  const Kind peer = type_at(world_, *givers.begin()).kind;
  return peer == Kind::conduit || peer == Kind::storage;
}

void TickModel::add_machine(Position position) {
  const Machine machine = machine_of(world_, position);
  const BlockType& type = type_at(world_, position);
  std::vector<Forecast>& ports = machines_[position];
  for (size_t i = 0; i < type.ports.size(); ++i) {
    const Wide unscaled = machine.settings.pace ? Wide{*machine.settings.pace} * unit
                                                : Wide{type.ports[i].rate} * machine.settings.load;
    const auto pace = static_cast<Amount>(unscaled * world_->scales[machine.type] / unit / unit);
    ports.push_back({pace, machine.ports[i].level.at(world_.tick())});
  }
  if (type.kind == Kind::converter) run_converter(position, ports);

  for (size_t i = 0; i < ports.size(); ++i) {
    Forecast& port = ports[i];
    const PortType& kind = type.ports[i];
    const auto add = [&](PartyRole role, Amount pace, Wide available) {
      port.available = std::clamp<Wide>(available, 0, pace);
      (gives(role) ? port.giving : port.taking) = problem_.parties.size();
      const auto node = static_cast<flow::NodeIndex>(problem_.nodes.size());
      problem_.nodes.emplace_back();
      problem_.parties.push_back({port.available, pace, node, machine.settings.priority, role});
    };
    const PartyRole taker = type.surplus ? PartyRole::venting : PartyRole::consumer;
    const PartyRole role = kind.use == Use::produces ? PartyRole::producer : taker;
    if (type.kind == Kind::storage) {
      const MachineSettings& own = machine.settings;
      add(PartyRole::charging, own.charge_rate.value_or(kind.rate),
          own.capacity.value_or(kind.capacity) - port.level);
      add(PartyRole::discharging,
          own.discharge_rate.value_or(kind.discharge_rate.value_or(kind.rate)), port.level);
    } else if (standing_still_.contains(position)) {
      add(role, port.pace, 0);
    } else if (type.kind == Kind::converter) {
      add(role, port.pace, gives(role) ? port.level : tank_size(type, port.pace) - port.level);
    } else {
      add(role, port.pace, budget_of(machine, world_.tick()).value_or(port.pace));
    }
  }
}

void TickModel::run_converter(Position position, std::vector<Forecast>& ports) {
  const BlockType& type = type_at(world_, position);
  const auto is_input = [&](size_t i) { return type.ports[i].use == Use::consumes; };
  std::optional<Fraction> most;
  for (size_t i = 0; i < ports.size(); ++i) {
    const auto [pace, level] = std::pair(ports[i].pace, ports[i].level);
    if (pace == 0) continue;
    const Wide allowed = is_input(i) ? level : tank_size(type, pace) - level;
    most = std::min(most.value_or(1), Fraction(std::max<Wide>(allowed, 0)) / pace);
  }
  if (feeds_itself(position)) standing_still_.insert(position);
  const bool runs =
      is_whole(world_, body_at(world_, position)) && !standing_still_.contains(position);
  const Fraction fraction = runs ? most.value_or(0) : 0;
  const auto rounded_down = [](const Fraction& value) {
    return static_cast<Amount>(numerator(value) / denominator(value));
  };
  conversions_[position] = rounded_down(fraction * unit);
  for (size_t i = 0; i < ports.size(); ++i) {
    const Amount pace = ports[i].pace;
    ports[i].level +=
        is_input(i) ? rounded_down((1 - fraction) * pace) - pace : rounded_down(fraction * pace);
  }
}

void TickModel::add_contacts() {
  std::vector<Wide> reach(problem_.nodes.size());
  for (const PlainContact& contact : contacts_) {
    const flow::NodeIndex from = node_of(contact.from, true);
    const flow::NodeIndex to = node_of(contact.to, false);
    if (from == to) continue;
    problem_.contacts.push_back({from, to, contact.rate});
    reach[from] += contact.rate;
    reach[to] += contact.rate;
  }
  for (flow::Party& party : problem_.parties) {
    party.weight = std::min(party.weight, reach[party.node]);
    party.limit = std::min(party.limit, party.weight);
  }
}

bool TickModel::agrees_with_exact_solver() const {
  const flow::ExactSolution exact = flow::solve_exactly(problem_);
  const auto are_near = [](Wide amount, const Fraction& share) {
    return abs(Fraction(amount) - share) < 1;
  };
  return std::ranges::equal(solution_.parties, exact.parties, are_near) &&
         std::ranges::equal(solution_.pools, exact.pools, are_near);
}

void TickModel::take_census(Census& census) const {
  using enum PlainContact::By;
  size_t listed = 0;
  for (const auto& [from, to, rate, by] : contacts_) {
    const bool carries =
        node_of(from, true) != node_of(to, false) && solution_.contacts[listed++] > 0;
    const bool alike = block_at(world_, from.position).type == block_at(world_, to.position).type;
    census.count("a pole serves a machine", carries && by == cover);
    census.count("a long link carries between two types", carries && by == long_link);
    census.count("a one-way face carries within a type", carries && alike && is_conduit(from));
  }
  for (const auto& [position, ports] : machines_) {
    const BlockType& type = type_at(world_, position);
    census.count("a vent takes", type.surplus && moved(ports[0].taking) > 0);
    census.count("a tank holds several paces", type.tank > 1 && ports[0].level > ports[0].pace);
    census.count("a converter feeds itself", standing_still_.contains(position));
  }
  for (const auto& [lowest, figures] : figures_of_networks())
    census.count("a demand is partly met", 0 < figures.unmet && figures.unmet < figures.demand);
}

// A machine counts with its whole pace, unless its own budget or tank is what held it back.
std::map<Position, TickModel::Figures> TickModel::figures_of_networks() const {
  std::set<std::pair<Position, Terminal>> touches;
  for (const auto& [from, to, rate, by] : contacts_) {
    if (is_conduit(from) && !is_conduit(to)) touches.emplace(owner_of(from), to);
    if (is_conduit(to) && !is_conduit(from)) touches.emplace(owner_of(to), from);
  }
  std::map<Position, Figures> networks;
  for (const auto& [lowest, machine] : touches) {
    const BlockType& type = type_at(world_, machine.position);
    if (type.kind == Kind::storage || type.surplus) continue;
    const Forecast& port = machines_.at(machine.position)[machine.port];
    const Wide amount = moved(port.giving) + moved(port.taking);
    const Wide wanted = amount == port.available ? amount : port.pace;
    Figures& figures = networks[lowest];
    (port.giving ? figures.supply : figures.demand) += wanted;
    if (port.taking) figures.unmet += wanted - amount;
  }
  return networks;
}

Amount TickModel::efficiency_of(Position position) const {
  const Kind kind = type_at(world_, position).kind;
  if (kind == Kind::storage) return unit;
  if (kind == Kind::converter) return conversions_.at(position);
  const Amount pace = machines_.at(position)[0].pace;
  return pace == 0 ? 0 : std::abs(machine_of(world_, position).ports[0].flow) * unit / pace;
}

Faults TickModel::compare() const {
  Faults faults;
  compare_networks(faults);
  for (const auto& [position, ports] : machines_) compare_machine(position, faults);
  return faults;
}

void TickModel::compare_networks(Faults& faults) const {
  std::map<Position, Figures> figures = figures_of_networks();
  for (const auto& [position, node] : pools_) {
    const NetworkStatus network = network_of(world_, position);
    const Wide pool = problem_.nodes[node].level + solution_.pools[node];
    expect(faults, network.pool.at(world_.tick()) == pool, position, "pool");

    const auto [supply, demand, unmet] = figures[position];
    const Wide satisfaction = demand == 0 ? unit : (demand - unmet) * unit / demand;
    expect(faults, network.unmet == unmet, position, "unmet demand");
    for (const auto& [name, amount] : {std::pair{"supply", supply}, std::pair{"demand", demand},
                                       std::pair{"satisfaction", satisfaction}})
      expect(faults, get(world_, position, name) == format_amount(amount), position, name);
  }
}

void TickModel::compare_machine(Position position, Faults& faults) const {
  const Machine machine = machine_of(world_, position);
  const bool holds = holds_amounts(type_at(world_, position).kind);
  for (size_t i = 0; const Forecast& forecast : machines_.at(position)) {
    const Port& port = machine.ports[i++];
    expect(faults, port.flow == moved(forecast.giving) - moved(forecast.taking), position, "flow");
    const Amount gain = holds ? -port.flow : std::abs(port.flow);
    expect(faults, port.level.at(world_.tick()) == forecast.level + gain, position, "level");
  }
  expect(faults, machine.efficiency == efficiency_of(position), position, "efficiency");
}

}  // namespace busbar

#include "tests/simulation/oracles.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/baseline/networks.hpp"
#include "tests/flow/exact_solver.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

using flow::Fraction;
using flow::PartyRole;

const BlockType& type_at(const World& world, Position position) {
  return world.type(block_at(world, position).type);
}

Machine machine_of(const World& world, Position position) {
  return with_figures(world, machine_at(world, position));
}

Wide pool_at(const World& world, Position position) {
  return world.networks[world.topology.network_at(position).value()].pool.at(world.tick);
}

bool can_cross(const World& world, Position from, Face face) {
  return block_at(world, from).lets_out(face) &&
         block_at(world, neighbour(from, face)).lets_in(opposite(face));
}

baseline::Networks flood_networks(const World& world, Box arena) {
  std::vector<baseline::Wire> wires;
  for (const Position position : positions_in(arena)) {
    if (type_at(world, position).kind != Kind::conduit) continue;
    baseline::Wire& wire = wires.emplace_back(position);
    for (const Face face : all_faces) {
      if (block_at(world, neighbour(position, face)).type == block_at(world, position).type &&
          can_cross(world, position, face)) {
        wire.links |= 1U << index_of(face);
      }
    }
  }
  return baseline::Networks(wires);
}

void expect(Faults& faults, bool holds, Position position, std::string_view what) {
  if (!holds) faults.push_back(fmt::format("{}: wrong {}", to_string(position), what));
}

// One block's way of giving or taking one resource.
struct Terminal {
  flow::NodeIndex node = 0;
  PortType port;
  bool gives = false;
  std::optional<Position> machine;
};

// One port of a machine in the coming tick.
struct Forecast {
  Amount pace = 0;
  Wide level = 0;  // After its converter has run.
  std::optional<size_t> giving;
  std::optional<size_t> taking;
};

// The coming tick as one problem, built from the blocks alone. Unlike the server's, it gives each
// party a node of its own and lists each contact by itself.
class TickModel {
 public:
  TickModel(const World& world, Box arena) : world_(world) {
    const baseline::Networks networks = flood_networks(world, arena);
    std::vector<Position> positions = positions_in(arena);
    std::ranges::sort(positions);
    for (const Position position : positions) {
      if (networks.contains(position)) add_conduit(position, networks.network_of(position));
      if (is_machine(type_at(world, position).kind) && body_at(world, position).low == position)
        add_machine(position);
    }
    add_contacts();
    order_pools();
    flow::Solver().solve(problem_, solution_);
  }

  // Once the world has run that tick.
  Faults compare() {
    for (const auto& [position, node] : pools_) {
      expect(faults_,
             pool_at(world_, position) == problem_.nodes[node].level + solution_.pools[node],
             position, "pool");
    }
    for (const auto& [position, ports] : machines_) {
      for (size_t i = 0; i < ports.size(); ++i) compare_port(position, i, ports[i]);
      expect(faults_, machine_of(world_, position).efficiency == efficiency_of(position), position,
             "efficiency");
    }
    return faults_;
  }

  void compare_with_exact_solver() {
    const flow::ExactSolution exact = flow::solve_exactly(problem_);
    const auto are_near = [](Wide amount, const Fraction& share) {
      return abs(Fraction(amount) - share) < 1;
    };
    if (!std::ranges::equal(solution_.parties, exact.parties, are_near) ||
        !std::ranges::equal(solution_.pools, exact.pools, are_near))
      faults_.emplace_back("an amount is not the exact one, rounded");
  }

 private:
  flow::NodeIndex add_node(flow::Node node = {}) {
    problem_.nodes.push_back(node);
    return static_cast<flow::NodeIndex>(problem_.nodes.size() - 1);
  }

  void add_conduit(Position position, const baseline::Blocks& network) {
    const PortType& port = type_at(world_, position).ports[0];
    const auto [pool, is_new] = pools_.try_emplace(std::ranges::min(network));
    if (is_new) {
      pool->second = add_node({Wide{port.capacity} * network.size(), pool_at(world_, position)});
    }
    terminals_[position] = {{pool->second, port, true}, {pool->second, port, false}};
  }

  void add_machine(Position position) {
    const Machine machine = machine_of(world_, position);
    const BlockType& type = type_at(world_, position);
    std::vector<Forecast>& ports = machines_[position];
    for (size_t i = 0; i < type.ports.size(); ++i) {
      const Wide factor = Wide{machine.settings.load} * world_.scales[machine.type];
      const auto pace = static_cast<Amount>(type.ports[i].rate * factor / unit / unit);
      ports.push_back({pace, machine.ports[i].level.at(world_.tick)});
    }
    if (type.kind == Kind::converter) run_converter(position, type, ports);

    for (size_t i = 0; i < ports.size(); ++i) {
      Forecast& port = ports[i];
      const PortType& kind = type.ports[i];
      const auto add = [&](PartyRole role, Amount pace, Wide limit) {
        const flow::NodeIndex node = add_node();
        for (const Position block : positions_in(body_of(machine))) {
          if (machine.whole) terminals_[block].push_back({node, kind, gives(role), position});
        }
        (gives(role) ? port.giving : port.taking) = problem_.parties.size();
        problem_.parties.push_back(
            {std::clamp<Wide>(limit, 0, pace), pace, node, machine.settings.priority, role});
      };
      const PartyRole role = kind.use == Use::produces ? PartyRole::producer : PartyRole::consumer;
      if (type.kind == Kind::storage) {
        add(PartyRole::charging, kind.rate, kind.capacity - port.level);
        add(PartyRole::discharging, kind.rate, port.level);
      } else if (type.kind == Kind::converter) {
        add(role, port.pace, gives(role) ? port.level : port.pace - port.level);
      } else {
        add(role, port.pace, budget_of(machine, world_.tick).value_or(port.pace));
      }
    }
  }

  void run_converter(Position position, const BlockType& type, std::vector<Forecast>& ports) {
    const auto is_input = [&](size_t i) { return type.ports[i].use == Use::consumes; };
    std::optional<Fraction> most;
    for (size_t i = 0; i < ports.size(); ++i) {
      if (ports[i].pace == 0) continue;
      const Wide allowed = is_input(i) ? ports[i].level : ports[i].pace - ports[i].level;
      const Fraction share = Fraction(std::max<Wide>(allowed, 0)) / ports[i].pace;
      most = std::min(most.value_or(1), share);
    }
    const Fraction fraction = machine_of(world_, position).whole ? most.value_or(0) : 0;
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

  void add_contacts() {
    for (const auto& [position, ours] : terminals_) {
      for (const Face face : all_faces) {
        const auto theirs = terminals_.find(neighbour(position, face));
        if (theirs == terminals_.end() || !can_cross(world_, position, face)) continue;
        for (const Terminal& from : ours) {
          for (const Terminal& to : theirs->second) {
            if (!add_contact(from, to)) continue;
            contact_ends_.emplace(position, from.node);
            contact_ends_.emplace(theirs->first, to.node);
          }
        }
      }
    }
    for (flow::Party& party : problem_.parties) {
      party.weight = std::min(party.weight, reach_[party.node]);
      party.limit = std::min(party.limit, party.weight);
    }
  }

  bool add_contact(const Terminal& from, const Terminal& to) {
    if (!from.gives || to.gives || from.node == to.node) return false;
    if (from.port.resource != to.port.resource) return false;
    if (from.machine && from.machine == to.machine) return false;
    if (from.port.use == Use::stores && to.port.use == Use::stores) return false;
    const auto bound = [](const PortType& port) {
      return port.use == Use::conducts ? port.rate : flow::max_rate;
    };
    const Amount rate = std::min(bound(from.port), bound(to.port));
    problem_.contacts.push_back({from.node, to.node, rate});
    reach_[from.node] += rate;
    reach_[to.node] += rate;
    return true;
  }

  // Odd thousandths go to pools in the order of their first conduits with a contact.
  void order_pools() {
    std::map<flow::NodeIndex, flow::NodeIndex> moved_to;
    std::vector<flow::Node> nodes;
    const auto renumber = [&](flow::NodeIndex& node) {
      const auto [entry, is_new] = moved_to.try_emplace(node, nodes.size());
      if (is_new) nodes.push_back(problem_.nodes[node]);
      node = entry->second;
    };
    for (auto [position, node] : contact_ends_) renumber(node);
    for (auto& [position, node] : pools_) renumber(node);
    for (flow::Party& party : problem_.parties) renumber(party.node);
    for (flow::Contact& contact : problem_.contacts) {
      renumber(contact.from);
      renumber(contact.to);
    }
    problem_.nodes = nodes;
  }

  void compare_port(Position position, size_t index, const Forecast& forecast) {
    const auto moved = [&](std::optional<size_t> party) {
      return party ? solution_.parties[*party] : 0;
    };
    const Port port = machine_of(world_, position).ports[index];
    expect(faults_, port.flow == moved(forecast.giving) - moved(forecast.taking), position, "flow");
    const Amount gain =
        holds_amounts(type_at(world_, position).kind) ? -port.flow : std::abs(port.flow);
    expect(faults_, port.level.at(world_.tick) == forecast.level + gain, position, "level");
  }

  [[nodiscard]] Amount efficiency_of(Position position) const {
    const Kind kind = type_at(world_, position).kind;
    if (kind == Kind::storage) return unit;
    if (kind == Kind::converter) return conversions_.at(position);
    const Amount pace = machines_.at(position)[0].pace;
    return pace == 0 ? 0 : std::abs(machine_of(world_, position).ports[0].flow) * unit / pace;
  }

  const World& world_;
  flow::Problem problem_;
  flow::Solution solution_;
  std::map<Position, std::vector<Terminal>> terminals_;
  std::map<Position, flow::NodeIndex> pools_;  // By each network's lowest block.
  std::map<Position, std::vector<Forecast>> machines_;
  std::map<Position, Amount> conversions_;  // Their efficiencies.
  std::map<flow::NodeIndex, Wide> reach_;
  std::set<std::pair<Position, flow::NodeIndex>> contact_ends_;
  Faults faults_;
};

void check_machine(const World& world, Position position, Faults& faults) {
  const Machine machine = machine_of(world, position);
  const BlockType& type = type_at(world, position);
  expect(faults, budget_of(machine, world.tick).value_or(0) >= 0, position, "budget");
  for (size_t i = 0; i < type.ports.size(); ++i) {
    const Wide level = machine.ports[i].level.at(world.tick);
    const bool overfull = type.kind == Kind::storage && level > type.ports[i].capacity;
    expect(faults, level >= 0 && !overfull, position, "level");
  }
}

}  // namespace

Faults check_world(const World& world, Box arena) {
  Faults faults;
  const baseline::Networks expected = flood_networks(world, arena);
  std::set<const baseline::Blocks*> distinct;
  for (const Position position : positions_in(arena)) {
    const BlockType& type = type_at(world, position);
    if (is_machine(type.kind)) check_machine(world, position, faults);
    const std::optional<NetworkId> id = world.topology.network_at(position);
    expect(faults, id.has_value() == expected.contains(position), position, "membership");
    if (!id || !expected.contains(position)) continue;

    const baseline::Blocks& members = expected.network_of(position);
    distinct.insert(&members);
    const Wide pool = pool_at(world, position);
    expect(faults, world.topology.network_at(*members.begin()) == id, position, "network");
    expect(faults, world.topology.size(*id) == members.size(), position, "size");
    expect(faults, members.contains(world.topology.root(*id)), position, "root");
    expect(faults, pool >= 0 && pool <= Wide{type.ports[0].capacity} * std::ssize(members),
           position, "pool");
  }
  const auto open = std::ranges::count_if(world.networks, &Network::serial);
  expect(faults, open == std::ssize(distinct), arena.low, "number of networks");
  if (const Result<> books = check_balances(*world.content, audit(world)); !books) {
    faults.push_back(books.error().message);
  }
  return faults;
}

Faults step_and_check_flows(Simulation& simulation, Box arena, Against against) {
  World& world = simulation.state();
  TickModel model(world, arena);
  if (against == Against::exact_solver) model.compare_with_exact_solver();
  simulation.advance(world.tick + 1);
  return model.compare();
}

}  // namespace busbar

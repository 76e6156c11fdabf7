#include "tests/simulation/oracles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/state/figures.hpp"
#include "tests/simulation/kit/sandbox.hpp"
#include "tests/simulation/plain_grid.hpp"
#include "tests/simulation/tick_model.hpp"

namespace busbar {
namespace {

void check_machine(const World& world, Position position, Faults& faults) {
  const Machine machine = with_figures(world, machine_at(world, position));
  const BlockType& type = type_at(world, position);
  expect(faults, budget_of(machine, world.tick).value_or(0) >= 0, position, "budget");
  for (size_t i = 0; i < type.ports.size(); ++i) {
    const Wide level = machine.ports[i].level.at(world.tick);
    const bool overfull = type.kind == Kind::storage && level > type.ports[i].capacity;
    expect(faults, level >= 0 && !overfull, position, "level");
  }
}

}  // namespace

void expect(Faults& faults, bool holds, Position position, std::string_view what) {
  if (!holds) faults.push_back(fmt::format("{}: wrong {}", to_string(position), what));
}

Faults check_world(const Inspected& simulation, Box arena) {
  const World& world = simulation;
  Faults faults;
  const baseline::Networks expected = flood_networks(simulation, arena);
  std::set<const baseline::Blocks*> distinct;
  for (const Position position : positions_in(arena)) {
    const BlockType& type = type_at(world, position);
    if (is_machine(type.kind)) check_machine(world, position, faults);
    const std::optional<NetworkId> id = world.topology.network_at(position);
    expect(faults, id.has_value() == expected.contains(position), position, "membership");
    if (!id || !expected.contains(position)) continue;

    const baseline::Blocks& members = expected.network_of(position);
    distinct.insert(&members);
    const Wide pool = world.networks[*id].pool.at(world.tick);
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

Faults step_and_check_flows(Inspected& world, Box arena, Against against, Census& census) {
  const TickModel model(world, arena);
  if (against == Against::exact_solver && !model.agrees_with_exact_solver())
    return {"an amount is not the exact one, rounded"};
  model.take_census(census);
  step(world);
  return model.compare();
}

}  // namespace busbar

#include "tests/bench/tick/factory.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string_view>

#include "server/simulation/content.hpp"
#include "server/simulation/edits/adjusting.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t margin = 2;  // Wires without a machine, at each end of a run.
constexpr int32_t plot_depth = 4;

constexpr std::array<std::string_view, 20> machine_mix{
    "lamp",      "lamp",      "lamp",      "lamp",        "furnace",     "furnace",   "furnace",
    "furnace",   "crusher",   "crusher",   "crusher",     "assembler",   "generator", "generator",
    "generator", "generator", "generator", "solar_panel", "solar_panel", "battery"};

class Planner {
 public:
  // Fills a square of plots, row by row, with `plan(corner, is_odd)`. Odd and even plots alternate
  // as on a chessboard.
  Factory fill_plots(int32_t count, int32_t plot_width, auto plan) {
    Factory factory{content_};
    const auto side = static_cast<int32_t>(std::ceil(std::sqrt(count)));
    for (int32_t plot = 0; plot < count; ++plot) {
      const int32_t column = plot % side;
      const int32_t row = plot / side;
      factory.workshops.push_back(
          plan(Position{column * plot_width, 0, row * plot_depth + 1}, (column + row) % 2 == 1));
    }
    return factory;
  }

  Workshop plan_workshop(Position start, std::string_view conduit, int32_t machines,
                         Amount supply_percent) {
    Workshop workshop{type_named(conduit)};
    for (int32_t x = 0; x < machines + 2 * margin; ++x) {
      workshop.wires.push_back(start + Position{x, 0, 0});
    }

    std::vector<TypeId> types(machines);
    for (size_t i = 0; i < types.size(); ++i) {
      types[i] = type_named(machine_mix[i % machine_mix.size()]);
    }
    std::ranges::shuffle(types, random_);
    for (int32_t i = 0; i < machines; ++i) {
      workshop.machines.push_back(
          {neighbour(workshop.wires[margin + i], i % 2 == 0 ? Face::north : Face::south),
           state_of(types[i])});
    }
    set_supply(workshop, supply_percent);
    return workshop;
  }

  Amount between(Amount least, Amount most) {
    return std::uniform_int_distribution(least, most)(random_);
  }

  [[nodiscard]] std::shared_ptr<const Content> content() const { return content_; }
  [[nodiscard]] TypeId type_named(std::string_view name) const {
    return find_type(*content_, name).value();
  }

 private:
  BlockState state_of(TypeId id) {
    const BlockType& type = content_->types[id];
    BlockState state = default_state(*content_, id);
    if (type.kind == Kind::consumer)
      state.settings.load = static_cast<int32_t>(between(unit / 2, unit));
    if (type.kind == Kind::storage) {
      state.stored.emplace_back(type.ports[0].resource, between(0, type.ports[0].capacity));
    }
    return state;
  }

  // Gives all producers the load at which they offer that share of the demand.
  void set_supply(Workshop& workshop, Amount percent) const {
    Amount supply = 0;
    Amount demand = 0;
    for (const auto& [position, state] : workshop.machines) {
      const BlockType& type = content_->types[state.block.type];
      const Amount pace = pace_of(type.ports[0], state.settings.load, unit);
      if (type.kind == Kind::producer) supply += pace;
      if (type.kind == Kind::consumer) demand += pace;
    }
    for (auto& [position, state] : workshop.machines) {
      if (content_->types[state.block.type].kind != Kind::producer) continue;
      state.settings.load = static_cast<int32_t>(unit * demand * percent / (100 * supply));
    }
  }

  std::shared_ptr<const Content> content_ = std::make_shared<const Content>(default_content());
  std::mt19937 random_;
};

}  // namespace

Factory plan_separate_networks(int32_t count) {
  constexpr int32_t machines = 100;
  Planner planner;
  return planner.fill_plots(count, machines + 2 * margin + 1, [&](Position start, bool) {
    return planner.plan_workshop(start, "wire", machines, planner.between(70, 160));
  });
}

Factory plan_island(int32_t count) {
  constexpr int32_t machines = 20;
  // Neighbours differ in type, or they would be one network.
  constexpr std::array<std::string_view, 4> conduits{"wire", "busbar", "thin_wire", "heavy_wire"};
  Planner planner;
  return planner.fill_plots(count, machines + 2 * margin, [&](Position start, bool is_odd) {
    const std::string_view conduit = conduits[(is_odd ? 2 : 0) + planner.between(0, 1)];
    Workshop workshop = planner.plan_workshop(start, conduit, machines, planner.between(0, 200));
    for (int32_t z = 1; z < plot_depth; ++z) workshop.wires.push_back(start + Position{0, 0, z});
    return workshop;
  });
}

Factory plan_spurs(int32_t count) {
  Planner planner;
  Factory factory{planner.content()};
  Workshop backbone{planner.type_named("busbar")};
  for (int32_t spur = 0; spur < count; ++spur) {
    const Position start{1, 0, spur * plot_depth + 1};
    factory.workshops.push_back(planner.plan_workshop(start, "wire", 20, planner.between(0, 200)));
    for (int32_t z = 0; z < plot_depth; ++z)
      backbone.wires.push_back({0, 0, spur * plot_depth + z});
  }
  factory.workshops.push_back(backbone);
  return factory;
}

std::unique_ptr<Inspected> build_world(const Factory& factory) {
  auto built = std::make_unique<Inspected>(factory.content);
  const auto place = [&](Position position, const BlockState& state) {
    fill(*built, {position, position}, state).value();
  };
  for (const Workshop& workshop : factory.workshops) {
    const BlockState conduit = default_state(*factory.content, workshop.conduit);
    for (const Position wire : workshop.wires) place(wire, conduit);
    for (const auto& [position, state] : workshop.machines) place(position, state);
    built->clear_changes();
    built->take_batch();
  }
  return built;
}

void step_and_forget(Inspected& world) {
  constexpr size_t max_history_placements = 100'000;
  step(world);
  world.clear_changes();
  world->batch.effects.clear();
  world.trim_history(0, max_history_placements);
}

baseline::Machine baseline_machine(const Content& content, const BlockState& state) {
  using enum baseline::Machine::Kind;
  const BlockType& type = content.types[state.block.type];
  const PortType& port = type.ports[0];
  if (type.kind == Kind::storage) {
    return {storage, port.rate, port.capacity, static_cast<Amount>(state.stored[0].second)};
  }
  return {type.kind == Kind::producer ? producer : consumer,
          pace_of(port, state.settings.load, unit)};
}

baseline::Simulation build_baseline(const Factory& factory) {
  baseline::Simulation simulation;
  for (const Workshop& workshop : factory.workshops) {
    const PortType& conduit = factory.content->types[workshop.conduit].ports[0];
    simulation.add_network(workshop.wires, conduit.capacity, conduit.rate);
    for (const auto& [position, state] : workshop.machines) {
      simulation.add_machine(position, baseline_machine(*factory.content, state));
    }
  }
  return simulation;
}

}  // namespace busbar::bench

// Worlds of many networks. The baseline has the same world, and makes the same edits.

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/state/blocks.hpp"
#include "tests/baseline/networks.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/tick/factory.hpp"
#include "tests/bench/tick/tables.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t network_count = 10'000;
constexpr size_t disturbed_count = network_count / 100;

// A factory, as a world and as the baseline's.
struct Contest {
  Contest(std::string_view only, Factory planned)
      : filter(only),
        factory(std::move(planned)),
        world(build_world(factory)),
        plain(build_baseline(factory)) {}

  // Both make the edits of tick 0, 1, ... The world's time includes clearing up after them.
  void add_row(std::string_view name, auto&& edit, auto&& edit_plain) {
    if (!name.contains(filter)) return;
    const double seconds = mean_seconds(2, 4, [&](size_t tick) {
      edit(tick);
      step_and_forget(*world);
    });
    const double plain_seconds = mean_seconds(1, 4, [&](size_t tick) {
      edit_plain(tick);
      plain.tick();
    });
    fmt::print("| {} | {} | {} | {} | {:.{}f} |\n", name, (*world)->machines.used(),
               format_seconds(seconds), format_seconds(plain_seconds), plain_seconds / seconds,
               plain_seconds < 100 * seconds ? 1 : 0);
  }

  std::string_view filter;
  Factory factory;
  std::unique_ptr<Inspected> world;
  baseline::Simulation plain;
};

void toggle(Inspected& world, Position position) {
  BlockState state = state_at(world, position);
  state.block.enabled = !state.block.enabled;
  apply_as_host(world, StateSet{position, state}).value();
}

// Until every pool and battery is full or empty.
void run_until_steady(Inspected& world) { step(world, 1'000'000); }

// New loads for random consumers. Each run of `network_count` has one in every network.
std::vector<Part> choose_load_changes(const Factory& factory) {
  std::mt19937 random;
  std::vector<Part> changes;
  for (int round = 0; round < 10; ++round) {
    for (const Workshop& workshop : factory.workshops) {
      const auto is_consumer = [&](const Part& machine) {
        return factory.content->types[machine.state.block.type].kind == Kind::consumer;
      };
      const Part* chosen = nullptr;
      while (chosen == nullptr || !is_consumer(*chosen)) {
        chosen = &workshop.machines[random() % workshop.machines.size()];
      }
      changes.push_back(*chosen);
    }
    std::shuffle(changes.end() - network_count, changes.end(), random);
  }
  return changes;
}

void add_load_row(Contest& contest) {
  std::vector<Part> changes = choose_load_changes(contest.factory);
  const auto with_each_change = [&](auto apply) {
    return [&, apply](size_t tick) {
      for (size_t i = 0; i < disturbed_count; ++i) {
        auto& [position, state] = changes[(tick * disturbed_count + i) % changes.size()];
        // Loads stay between a half and 1, and never repeat the one before.
        state.settings.load =
            static_cast<int32_t>(unit / 2 + (state.settings.load + unit / 5) % (unit / 2));
        apply(position, state);
      }
    };
  };
  contest.add_row("10^4 networks: a load changes in 1%",
                  with_each_change([&](Position position, const BlockState& state) {
                    apply_as_host(*contest.world, StateSet{position, state}).value();
                  }),
                  with_each_change([&](Position position, const BlockState& state) {
                    contest.plain.machine_at(position) =
                        baseline_machine(*contest.factory.content, state);
                  }));
}

baseline::Networks link_runs(const Factory& factory) {
  std::vector<baseline::Wire> wires;
  for (const Workshop& workshop : factory.workshops) {
    for (const Position wire : workshop.wires) {
      const auto link = [&](Face face, Position end) {
        return wire != end ? 1U << index_of(face) : 0;
      };
      wires.push_back({wire, static_cast<uint8_t>(link(Face::west, workshop.wires.front()) |
                                                  link(Face::east, workshop.wires.back()))});
    }
  }
  return baseline::Networks(wires, baseline::Networks::Merging::smaller_into_larger);
}

// Even ticks cut a random wire in each of some networks, and odd ticks mend those.
void add_cut_row(Contest& contest) {
  std::mt19937 random;
  std::vector<Position> cuts;
  cuts.reserve(network_count);
  for (const Workshop& workshop : contest.factory.workshops)
    cuts.push_back(workshop.wires[random() % (workshop.wires.size() - 1)]);
  std::ranges::shuffle(cuts, random);
  const auto cuts_of = [&](size_t tick) {
    return std::span(cuts).subspan(tick / 2 * disturbed_count % cuts.size(), disturbed_count);
  };
  baseline::Networks plain = link_runs(contest.factory);
  contest.add_row(
      "10^4 networks: 1% are cut or rejoined",
      [&](size_t tick) {
        for (const Position wire : cuts_of(tick)) toggle(*contest.world, wire);
      },
      [&](size_t tick) {
        for (const Position wire : cuts_of(tick))
          tick % 2 == 0 ? plain.cut(wire, Face::east) : plain.link(wire, Face::east);
      });
  for (const Position wire : cuts) {
    if (!state_at(*contest.world, wire).block.enabled) toggle(*contest.world, wire);
  }
}

// Generators at half their pace leave every network short, so each consumer feels each change.
void add_pace_row(Contest& contest) {
  const TypeId generator = find_type(*contest.factory.content, "generator").value();
  const auto scale_at = [](size_t tick) { return unit / 2 - 1 - static_cast<Amount>(tick % 50); };
  std::vector<std::pair<Amount*, Amount>> paces;
  for (const Workshop& workshop : contest.factory.workshops) {
    for (const auto& [position, state] : workshop.machines) {
      Amount& pace = contest.plain.machine_at(position).rate;
      if (state.block.type == generator) paces.emplace_back(&pace, pace);
    }
  }
  set_scale(*contest.world, generator, unit / 2).value();
  run_until_steady(*contest.world);
  contest.add_row(
      "10^4 networks: every generator's pace changes",
      [&](size_t tick) { set_scale(*contest.world, generator, scale_at(tick)).value(); },
      [&](size_t tick) {
        for (const auto& [pace, full] : paces) *pace = full * scale_at(tick) / unit;
      });
}

void add_network_rows(std::string_view filter) {
  Contest contest(filter, plan_separate_networks(network_count));
  run_until_steady(*contest.world);
  contest.add_row("10^4 networks: all steady", [](size_t) {}, [](size_t) {});
  add_load_row(contest);
  add_cut_row(contest);
  add_pace_row(contest);
}

// Even ticks switch a random machine off, and odd ticks switch it on.
void add_switch_row(std::string_view filter, std::string_view name, Factory (*plan)(int32_t),
                    int32_t count) {
  const std::string row = fmt::format("{} {}: a machine is switched", count, name);
  if (!row.contains(filter)) return;
  Contest contest(filter, plan(count));
  step(*contest.world, 10);
  const auto machine_for = [&](size_t tick) -> const Part& {
    const std::vector<Part>& machines = contest.factory.workshops[tick / 2 * 7919 % count].machines;
    return machines[tick / 2 % machines.size()];
  };
  contest.add_row(
      row, [&](size_t tick) { toggle(*contest.world, machine_for(tick).position); },
      [&](size_t tick) {
        const auto& [position, state] = machine_for(tick);
        contest.plain.machine_at(position).rate =
            tick % 2 == 0 ? 0 : baseline_machine(*contest.factory.content, state).rate;
      });
}

}  // namespace

void print_networks_table(std::string_view filter) {
  fmt::print(
      "| case | machines | mean tick | baseline | ratio |\n| --- | ---: | ---: | ---: | ---: |\n");
  if (filter.empty() || filter.starts_with("10^4")) add_network_rows(filter);
  for (const int32_t count : {1000, 10'000}) add_switch_row(filter, "spurs", plan_spurs, count);
  for (const int32_t count : {1000, 10'000})
    add_switch_row(filter, "networks in a mesh", plan_island, count);
}

}  // namespace busbar::bench

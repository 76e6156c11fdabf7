// Measures whole ticks of a world against the baseline's, and prints a Markdown table. A tick's
// time includes the edits that disturb it.
//
//   tick_bench [FILTER]    only the rows whose name contains FILTER, such as "awake"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <string_view>

#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/tick/factory.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t network_count = 10'000;
constexpr size_t disturbed_count = network_count / 100;
constexpr size_t max_history_placements = 100'000;
constexpr double seconds_per_row = 2;

class Table {
 public:
  Table(std::string_view filter, double baseline_seconds)
      : filter_(filter), baseline_seconds_(baseline_seconds) {
    fmt::print(
        "| case | machines | changed a tick | mean tick | baseline, 10^6 machines | ratio |\n"
        "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  }

  // Calls `work(i)` for i = 0, 1, ..., and after each drops what a host would have sent and saved.
  void add_row(std::string_view name, Inspected& world, auto&& work) const {
    if (!name.contains(filter_)) return;
    size_t calls = 0;
    size_t changed = 0;
    world->changes.clear();
    const double seconds = mean_seconds(seconds_per_row, 4, [&](size_t call) {
      work(call);
      ++calls;
      changed += world->changes.machines.size();
      world->changes.clear();
      world->batch.effects.clear();
      world->history.trim(0, max_history_placements);
    });
    fmt::print("| {} | {} | {} | {} | {} | {:.{}f} |\n", name, world->machines.used(),
               changed / calls, format_seconds(seconds), format_seconds(baseline_seconds_),
               baseline_seconds_ / seconds, baseline_seconds_ < 100 * seconds ? 1 : 0);
  }

 private:
  std::string_view filter_;
  double baseline_seconds_;
};

double baseline_tick_seconds(const Factory& factory) {
  baseline::Simulation simulation = build_baseline(factory);
  simulation.tick();
  return mean_seconds(seconds_per_row, 4, [&](size_t) { simulation.tick(); });
}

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

void add_load_row(const Table& table, const Factory& factory, Inspected& world) {
  std::vector<Part> changes = choose_load_changes(factory);
  table.add_row("1% disturbed: a consumer's load changes", world, [&](size_t tick) {
    for (size_t i = 0; i < disturbed_count; ++i) {
      auto& [position, state] = changes[(tick * disturbed_count + i) % changes.size()];
      // Loads stay between a half and 1, and never repeat the one before.
      state.settings.load =
          static_cast<int32_t>(unit / 2 + (state.settings.load + unit / 5) % (unit / 2));
      apply_as_host(world, StateSet{position, state}).value();
    }
    step(world);
  });
}

// Even ticks cut a random wire in each of some networks, and odd ticks mend those.
void add_cut_row(const Table& table, const Factory& factory, Inspected& world) {
  std::mt19937 random;
  std::vector<Position> cuts;
  cuts.reserve(factory.workshops.size());
  for (const Workshop& workshop : factory.workshops) {
    cuts.push_back(workshop.wires[random() % workshop.wires.size()]);
  }
  std::ranges::shuffle(cuts, random);
  table.add_row("1% disturbed: a wire is cut or rejoined", world, [&](size_t tick) {
    const size_t first = tick / 2 * disturbed_count % cuts.size();
    for (const Position wire : std::span(cuts).subspan(first, disturbed_count)) toggle(world, wire);
    step(world);
  });
  for (const Position wire : cuts) {
    if (!state_at(world, wire).block.enabled) toggle(world, wire);
  }
}

void add_network_rows(const Table& table, const Factory& factory) {
  const std::unique_ptr<Inspected> built = build_world(factory);
  Inspected& world = *built;
  const TypeId generator = find_type(*world->content, "generator").value();
  const auto step = [&](size_t) { busbar::step(world); };

  run_until_steady(world);
  table.add_row("all steady", world, step);
  add_load_row(table, factory, world);
  add_cut_row(table, factory, world);

  // Generators at half their pace leave every network short, so each consumer feels each change.
  const auto wake_all_with = [&](Amount scale) { set_scale(world, generator, scale).value(); };
  wake_all_with(unit / 2);
  run_until_steady(world);
  table.add_row("all awake: every generator's pace changes", world, [&](size_t tick) {
    wake_all_with(unit / 2 - 1 - static_cast<Amount>(tick % 50));
    busbar::step(world);
  });

  wake_all_with(unit);
  world->sleep = false;
  busbar::step(world);
  table.add_row("all awake: sleep is off", world, step);
}

void add_island_rows(const Table& table, int32_t networks) {
  const Factory factory = plan_island(networks);
  const std::unique_ptr<Inspected> built = build_world(factory);
  Inspected& world = *built;
  step(world, 10);

  const std::string name = fmt::format("one island of {} networks", networks);
  // The solver keeps nothing from one call to the next but its memory.
  table.add_row(name + ": the solve alone", world,
                [&](size_t) { solve(world, world->islands.all[world->machines[0].island]); });
  table.add_row(name + ": a machine is switched, and it is rebuilt", world, [&](size_t) {
    toggle(world, factory.workshops.back().machines[0].position);
    step(world);
  });
}

}  // namespace
}  // namespace busbar::bench

// NOLINTNEXTLINE(bugprone-exception-escape): a set-up that fails should end it at once.
int main(int argc, char** argv) {
  using namespace busbar::bench;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const Factory factory = plan_separate_networks(network_count);
  const Table table(argc > 1 ? argv[1] : "", baseline_tick_seconds(factory));
  add_network_rows(table, factory);
  add_island_rows(table, 1000);
  add_island_rows(table, 10'000);
}

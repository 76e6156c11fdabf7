// Measures a paste against single placements, and ticks with triggers against ticks without, and
// prints a Markdown table.

#include <fmt/core.h>

#include "server/codec/batch.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/edits/block_edits.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/tick/tick.hpp"
#include "server/simulation/triggers/triggers.hpp"
#include "tests/bench/measure.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t count = 100'000;

std::unique_ptr<Inspected> empty_world() {
  auto world = std::make_unique<Inspected>(std::make_shared<const Content>(default_content()));
  world->state().options.keep_loaded = true;
  return world;
}

void run(Inspected& world, const Edit& edit) {
  Editor editor{.trust = Trust::backend};
  world.apply(editor, edit).value();
}

void print_row(std::string_view name, double seconds, std::string_view baseline,
               double baseline_seconds) {
  fmt::print("| {} | {} | {} | {} | {:.1f} |\n", name, format_seconds(seconds), baseline,
             format_seconds(baseline_seconds), baseline_seconds / seconds);
}

struct Times {
  double edits = 1e9;      // With the journal's record of them.
  double with_tick = 1e9;  // And with the tick that finds the islands.
};

void build_and_keep_best(Inspected& world, const std::vector<Edit>& edits_made, Times& best) {
  const double edits = seconds_for([&] {
    for (const Edit& edit : edits_made) run(world, edit);
    std::ignore = format::serialize(codec::write_batch, world.take_batch());
  });
  const double tick = seconds_for([&] { step(world); });
  best = {std::min(best.edits, edits), std::min(best.with_tick, edits + tick)};
}

// Rows of 200 blocks, each a network, where `type_at(x)` gives the blocks.
void measure_paste(std::string_view name, auto&& type_at) {
  std::vector<Edit> singles;
  for (int32_t i = 0; i < count; ++i) {
    const Position at{i % 200, i / 200 % 10 * 2, i / 2000 * 2};
    singles.emplace_back(Place{.from = at, .to = at, .type = type_at(at.x)});
  }
  Times singly;
  Times pasted;
  for (int round = 0; round < 5; ++round) {
    const auto original = empty_world();
    build_and_keep_best(*original, singles, singly);
    run(*original, Copy{{}, {199, 19, 99}, "all"});
    const auto copy = empty_world();
    copy->state().blueprints = original->blueprints();
    build_and_keep_best(*copy, {Paste{"all", {1, 2, 3}, {1}}}, pasted);
  }
  print_row(fmt::format("paste 10^5 blocks, turned, {}", name), pasted.edits, "placed singly",
            singly.edits);
  print_row("the same, with the next tick", pasted.with_tick, "placed singly", singly.with_tick);
}

// Each island is a generator, a wire and a battery that takes hours to charge.
void measure_triggers() {
  const auto world = empty_world();
  const auto origin = [](int32_t i) {
    return Position{i % 100 * 4, i / 100 % 10 * 2, i / 1000 * 2};
  };
  for (int32_t i = 0; i < count; ++i) {
    Position at = origin(i);
    for (const char* type : {"solar_panel", "switch", "battery_bank"}) {
      run(*world, Place{.from = at, .to = at, .type = type});
      ++at.x;
    }
  }
  const auto tick_seconds = [&] {
    const auto tick = [&](size_t /*call*/) { world->advance(world->tick() + 1); };
    for (size_t i = 0; i < 5; ++i) tick(i);
    constexpr size_t ticks = 100'000;
    return seconds_for([&] {
             for (size_t i = 0; i < ticks; ++i) tick(i);
           }) /
           ticks;
  };
  const double without = tick_seconds();
  for (int32_t i = 0; i < count; ++i) {
    const std::string rule =
        fmt::format("when {} fill > 0.9", to_string(origin(i) + Position{2, 0, 0}));
    add_trigger(*world, {{"", std::to_string(i)}, rule}).value();
  }
  print_row("a tick with 10^5 triggers on charging batteries", tick_seconds(), "with none",
            without);
}

}  // namespace
}  // namespace busbar::bench

// NOLINTNEXTLINE(bugprone-exception-escape): a set-up that fails should end it at once.
int main() {
  using namespace busbar::bench;
  fmt::print("| case | time | baseline | its time | ratio |\n| --- | ---: | --- | ---: | ---: |\n");
  measure_paste("all wire", [](int32_t /*x*/) { return "wire"; });
  measure_paste("one in ten a machine", [](int32_t x) {
    return x % 10 != 9 ? "wire" : x % 20 == 9 ? "generator" : "furnace";
  });
  measure_triggers();
}

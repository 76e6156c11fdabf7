// A straight line with 1,000 machines and 100 viewers, evenly spread, in this process. One tick
// breaks a random wire and the next mends it; each encodes its deltas.

#include <fmt/core.h>

#include <random>

#include "server/net/replication/replicator.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/edits/building.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::bench {
namespace {

double cut_and_mend_seconds(int32_t wires) {
  Inspected world(std::make_shared<const Content>(default_content()));
  world->options.keep_loaded = true;
  const auto put = [&](Box box, std::string_view type) {
    fill(world, box, default_state(*world->content, find_type(*world->content, type).value()))
        .value();
  };
  put({{0, 0, 0}, {wires - 1, 0, 0}}, "wire");
  for (int32_t i = 0; i < 1000; ++i) {
    const Position at{i * (wires / 1000), 1, 0};
    put({at, at}, i % 4 == 0 ? "generator" : "furnace");
  }
  host::Views views;
  net::Replicator replicator;
  for (int32_t viewer = 0; viewer < 100; ++viewer) {
    const Position corner{viewer * (wires / 100), 0, -32};
    const std::vector<ChunkPos> view = chunks_of(Box{corner, corner + Position{64, 0, 64}});
    load_chunks(world, view).value();
    replicator.set_view(views, viewer, view);
  }
  const auto tick = [&] {
    views.unload_unused(world);
    step(world);
    replicator.publish(world);
    world->changes.clear();
    world->batch.effects.clear();
  };
  tick();
  std::mt19937 random;
  return mean_seconds(3, 8, [&](size_t /*call*/) {
    const Position at{static_cast<int32_t>(random() % wires), 0, 0};
    for (const char* type : {"air", "wire"}) {
      put({at, at}, type);
      tick();
    }
  });
}

}  // namespace

void print_line_table() {
  fmt::print("| wires | a cut and its mending | against 10,000 wires |\n| ---: | ---: | ---: |\n");
  double shortest = 0;
  for (const int32_t wires : {10'000, 100'000, 1'000'000}) {
    const double seconds = cut_and_mend_seconds(wires);
    if (shortest == 0) shortest = seconds;
    fmt::print("| {} | {} | {:.2f} |\n", wires, format_seconds(seconds), seconds / shortest);
  }
}

}  // namespace busbar::bench

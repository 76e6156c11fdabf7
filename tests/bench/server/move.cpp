// A world goes round three nodes while bots edit it. The baseline stops its node and starts it
// again, which is the least that moving the files by hand would take.

#include <fmt/core.h>

#include <future>
#include <thread>

#include "client-test/bot/swarm.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/server/estate.hpp"
#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/cluster/cluster.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

constexpr size_t move_count = 6;

struct MoveTimes {
  double whole = 0;  // Both are of the slowest move.
  double stood = 0;
};

MoveTimes move_round(test::Cluster& cluster, std::chrono::seconds period) {
  MoveTimes times;
  auto next = bot::Clock::now() + period / 2;
  for (size_t turn = 1; turn <= move_count; ++turn, next += period) {
    std::this_thread::sleep_until(next);
    const auto start = bot::Clock::now();
    const nlohmann::json moved =
        cluster[0].command(fmt::format("world move world n{}", turn % test::Cluster::size));
    times.whole = std::max(times.whole, seconds_since(start));
    times.stood = std::max(times.stood, moved.at("pause_ms").get<double>() / 1000);
    // A node stalls if no one reads its log.
    for (size_t node = 0; node < test::Cluster::size; ++node) cluster[node].command("world list");
  }
  return times;
}

double restart_seconds(test::Cluster& cluster) {
  const size_t owner = cluster.sole_owner();
  cluster[owner].command("audit");
  const auto start = bot::Clock::now();
  cluster[owner].stop();
  cluster.start(owner).command("tick step");
  return seconds_since(start);
}

void print_move_row(uint32_t size, uint32_t bots, std::chrono::seconds period) {
  const Estate estate(size);
  test::Cluster cluster;
  copy(estate.data.path(), cluster.volume(0).path(), std::filesystem::copy_options::recursive);
  cluster.start_all();

  std::future<MoveTimes> moves;
  const bot::Options options{.login = {.port = cluster.port(1)},
                             .bots = bots,
                             .seconds = static_cast<uint32_t>(move_count * period.count()),
                             .move_rate = 0,
                             .check_rate = 0.02};
  const bot::Report report = test::must(run_swarm(options, [&](bool begins) {
    if (begins) moves = std::async(std::launch::async, move_round, std::ref(cluster), period);
  }));
  const MoveTimes times = moves.get();
  const bot::Measures& measures = report.measures;
  const double worst_reply = measures.replies.quantile_ms(1) / 1000;
  const double restart = restart_seconds(cluster);
  fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {} | {:.1f} |\n", estate.conduits,
             estate.machines, bots, measures.edits,
             measures.mismatches + measures.disconnects + measures.failed_edits,
             format_seconds(times.whole), format_seconds(times.stood), format_seconds(worst_reply),
             format_seconds(restart), restart / times.stood);
  cluster.stop_all();
}

}  // namespace

void print_move_table() {
  fmt::print(
      "| conduits | machines | bots | edits | mismatches | the whole move | the world stands | "
      "worst reply | a restart | ratio |\n"
      "| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  print_move_row(full_size / 10, 50, std::chrono::seconds(5));
  print_move_row(full_size / 10, full_size / 10, std::chrono::seconds(5));
  print_move_row(full_size, full_size / 10, std::chrono::seconds(20));
}

}  // namespace busbar::bench

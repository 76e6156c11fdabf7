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

// The bots share one thread, and so wait for each other's chunks. This player has a thread to
// itself, as a real one has, and a view like theirs. It gives its longest wait for a reply.
double play_alone(uint16_t port, Position at, std::chrono::seconds duration) {
  client::Client player = test::must(client::Client::connect({.port = port, .name = "alone"}));
  test::must(player.call(client::request::join()));
  test::must(player.call(client::request::view(chunk_of(at), bot::Options().view_radius)));
  double longest = 0;
  const auto end = bot::Clock::now() + duration;
  for (bool places = true; bot::Clock::now() < end; places = !places) {
    const auto start = bot::Clock::now();
    test::must(player.edit(places ? client::edit::place(at, "wire") : client::edit::remove(at)));
    longest = std::max(longest, seconds_since(start));
  }
  return longest;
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
  std::future<double> pause;
  const Position under_a_plot = bot::plot_corner(bots / 2, bots, false) + Position{0, -2, 0};
  const bot::Options options{.login = {.port = cluster.port(1)},
                             .bots = bots,
                             .seconds = static_cast<uint32_t>(move_count * period.count()),
                             .move_rate = 0,
                             .check_rate = 0.02};
  const bot::Report report = test::must(run_swarm(options, [&](bool begins) {
    if (!begins) return;
    moves = std::async(std::launch::async, move_round, std::ref(cluster), period);
    pause = std::async(std::launch::async, play_alone, cluster.port(1), under_a_plot,
                       move_count * period);
  }));
  const MoveTimes times = moves.get();
  const double alone = pause.get();
  const bot::Measures& measures = report.measures;
  const double worst_reply = measures.replies.quantile_ms(1) / 1000;
  const double restart = restart_seconds(cluster);
  fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {} | {} | {:.1f} |\n", estate.conduits,
             estate.machines, bots, measures.edits,
             measures.mismatches + measures.disconnects + measures.failed_edits,
             format_seconds(times.whole), format_seconds(times.stood), format_seconds(alone),
             format_seconds(worst_reply), format_seconds(restart), restart / times.stood);
  cluster.stop_all();
}

}  // namespace

void print_move_table() {
  fmt::print(
      "| conduits | machines | bots | edits | mismatches | the whole move | the world stands | "
      "a player's pause | the bots' worst reply | a restart | ratio |\n"
      "| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  print_move_row(full_size / 10, 50, std::chrono::seconds(5));
  print_move_row(full_size / 10, full_size / 10, std::chrono::seconds(5));
  print_move_row(full_size, full_size / 10, std::chrono::seconds(20));
}

}  // namespace busbar::bench

// Bots on the same cores as the server. Each edits once a second, and checks a chunk every 50.

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <thread>

#include "client-test/bot/swarm.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/server/estate.hpp"
#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

// `mspt` looks back a minute, which must not reach into the joining.
constexpr uint32_t short_run_seconds = 62;

struct Usage {
  double network = 0;
  double server = 0;
  double bots = 0;
};

Usage usage_of(pid_t server) {
  return {cpu_seconds_of(server, "network"), cpu_seconds_of(server), cpu_seconds()};
}

struct Run {
  bot::Report report;
  Usage used;
  double mean_ms = 0;  // These three are those of the worst minute.
  double p99_ms = 0;
  double max_ms = 0;
  std::vector<double> mebibytes;  // Each second.
};

// Reads the server's figures each second, and cuts or mends the winding network.
void attend(const std::stop_token& stop, test::Server& server, const Estate* estate,
            const std::atomic<bool>& playing, Run& run) {
  test::Player cutter(server, "cutter");
  bot::Random random;
  std::optional<Position> cut;
  auto start = bot::Clock::now();
  for (auto next = bot::Clock::now(); !stop.stop_requested();
       std::this_thread::sleep_until(next += std::chrono::seconds(1))) {
    const nlohmann::json times = server.command("mspt");
    if (!playing) {
      start = bot::Clock::now();
      cutter.catch_up();
      continue;
    }
    run.mebibytes.push_back(resident_mebibytes(server.process().id()));
    // Until a whole minute has been played, the last reading stands for it.
    if (bot::Clock::now() - start < std::chrono::seconds(short_run_seconds))
      run.mean_ms = run.p99_ms = run.max_ms = 0;
    run.mean_ms = std::max<double>(run.mean_ms, times.at("mean"));
    run.p99_ms = std::max<double>(run.p99_ms, times.at("p99"));
    run.max_ms = std::max<double>(run.max_ms, times.at("max"));
    if (estate == nullptr || estate->winding_width == 0) continue;
    cutter.edit({cut ? client::edit::place(*std::exchange(cut, {}), "wire")
                     : client::edit::remove(cut.emplace(estate->winding_wire(random)))});
  }
  if (cut) cutter.edit({client::edit::place(*cut, "wire")});
  fmt::print(stderr, "{}\n", server.command("profile").at("systems").dump());
}

// Without an estate, they are a crowd in an empty world.
Run play(const Estate* estate, uint32_t bots, uint32_t seconds) {
  const test::TemporaryFolder empty;
  test::Server server(estate != nullptr ? estate->data : empty,
                      test::configured(empty, "[limits]\nplayers = 11000"));
  Run run;
  std::atomic<bool> playing = false;
  std::jthread attendant(
      [&](const std::stop_token& stop) { attend(stop, server, estate, playing, run); });
  const bot::Options options{.login = {.port = server.port()},
                             .bots = bots,
                             .seconds = seconds,
                             .move_rate = 0,
                             .check_rate = 0.02,
                             .crowd = estate == nullptr};
  run.report = test::must(run_swarm(options, [&](bool begins) {
    const Usage now = usage_of(server.process().id());
    run.used = {now.network - run.used.network, now.server - run.used.server,
                now.bots - run.used.bots};
    playing = begins;
  }));
  attendant = {};
  server.stop();
  return run;
}

void print_header() {
  fmt::print(
      "| bots | conduits | machines | seconds | ticks a second | mean tick | p99 tick | worst tick "
      "| p99 reply "
      "| mismatches | MiB at half time | MiB at most | server's cores | bots' cores | deltas a "
      "second | CPU a delta | bare write | ratio |\n|");
  for (int column = 0; column < 18; ++column) fmt::print(" ---: |");
  fmt::print("\n");
}

void print_row(const Estate* estate, uint32_t bots, uint32_t seconds) {
  const Run run = play(estate, bots, seconds);
  const bot::Measures& measures = run.report.measures;
  const double played = run.report.played.count();
  const auto deltas = static_cast<double>(measures.deltas);
  const double bare = bare_write_seconds(std::min(bots, full_size),
                                         run.report.traffic.bytes_received / measures.deltas);
  fmt::print(
      "| {}{} | {} | {} | {} | {:.2f} | {:.1f} ms | {:.1f} ms | {:.1f} ms | {:.0f} ms | {} | "
      "{:.0f} | {:.0f} "
      "| {:.2f} | {:.2f} | {:.0f} | {} | {} | {:.2f} |\n",
      bots,
      estate == nullptr            ? " in one spot"
      : estate->winding_width == 0 ? " on one grid"
                                   : "",
      estate != nullptr ? estate->conduits : 0, estate != nullptr ? estate->machines : 0, seconds,
      measures.ticks.per_second(), run.mean_ms, run.p99_ms, run.max_ms,
      measures.replies.quantile_ms(0.99),
      measures.mismatches + measures.disconnects + measures.failed_edits,
      run.mebibytes[run.mebibytes.size() / 2], std::ranges::max(run.mebibytes),
      run.used.server / played, run.used.bots / played, deltas / played,
      format_seconds(run.used.network / deltas), format_seconds(bare),
      run.used.network / deltas / bare);
}

// The bare writes need both ends of each socket.
void allow_all_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

void print_players_table(uint32_t seconds, uint32_t bots) {
  allow_all_files();
  const Estate large(full_size);
  print_header();
  print_row(&large, bots, seconds);
}

void print_one_grid_table() {
  allow_all_files();
  const Estate grid(2500, Estate::Plan::one_grid);
  print_header();
  print_row(&grid, 2500, short_run_seconds);
}

void print_sizing_table() {
  allow_all_files();
  print_header();
  print_row(nullptr, 500, short_run_seconds);
  const Estate tenth(full_size / 10);
  print_row(&tenth, full_size / 10, short_run_seconds);
  for (const uint32_t bots : {2500, 10'000}) {
    const Estate large(full_size);
    print_row(&large, bots, short_run_seconds);
  }
}

}  // namespace busbar::bench

// One honest builder, in a world that others try to spoil. The server may have 4 GiB of data.

#include <fmt/core.h>
#include <sys/resource.h>

#include <random>
#include <thread>

#include "client-test/bot/measures.hpp"
#include "tests/bench/server/abusers.hpp"
#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

// It edits at random moments, about ten times a second, and gives its p99 reply.
double play_honestly(test::Server& server, std::string_view company, uint32_t seconds,
                     std::optional<double> quiet_ms) {
  test::Player player(server, "honest");
  constexpr Position home{-1000, 0, 0};
  test::must(player.client().call(client::request::view(chunk_of(home), 2)));
  std::mt19937 random(1);
  bot::Latencies replies;
  bot::TickRate ticks;
  double mebibytes = 0;
  for (const auto start = bot::Clock::now(); seconds_since(start) < seconds;) {
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 150'000));
    const auto sent = bot::Clock::now();
    const v1::Reply reply = test::must(
        player.client().call(client::request::edits({client::edit::replace(home, "wire")})));
    if (reply.edits().results(0).has_error())
      throw std::runtime_error(reply.edits().results(0).error().message());
    replies.add(bot::Clock::now() - sent);
    ticks.hear(static_cast<Tick>(reply.tick()), bot::Clock::now());
    mebibytes = std::max(mebibytes, resident_mebibytes(server.process().id()));
  }
  const double p99 = replies.quantile_ms(0.99);
  fmt::print("| {} | {} | {:.2f} | {:.0f} ms | {:.2f} | {:.0f} ms | {:.0f} |\n", company, seconds,
             ticks.per_second(), p99, p99 / quiet_ms.value_or(p99), replies.quantile_ms(1),
             mebibytes);
  fmt::print(stderr, "{}\n", server.command("profile").dump());
  return p99;
}

}  // namespace

void print_abuse_table(uint32_t seconds) {
  const test::TemporaryFolder data;
  test::Server server(data, test::configured(data, "guest_role = 'builder'"));
  const rlimit cap{rlim_t{4} << 30U, rlim_t{4} << 30U};
  if (prlimit(server.process().id(), RLIMIT_DATA, &cap, nullptr) != 0)
    throw std::runtime_error("the cap on memory cannot be set");

  fmt::print(
      "| company | seconds | ticks a second | p99 reply | against a quiet world | worst reply | "
      "MiB at most |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  const double quiet_ms = play_honestly(server, "none", 15, std::nullopt);
  std::vector<std::jthread> threads;
  const auto let_in = [&](std::span<const Abuser> abusers) {
    for (const Abuser& abuser : abusers)
      threads.emplace_back([&](const std::stop_token& stop) {
        abuser.play(server, std::string(abuser.name), stop);
      });
  };
  // Nobody waits while the clock is frozen, so their builds are whole before the run.
  server.command("tick freeze");
  let_in(tinkerers());
  test::await_that("all is built",
                   [&] { return server.command("trigger list").size() == tinkerers_triggers; });
  server.command("tick unfreeze");
  let_in(hoarders());
  play_honestly(server, "ten abusers", seconds, quiet_ms);
  let_in(pests());
  play_honestly(server, "fifteen abusers", seconds / 5, quiet_ms);
  for (std::jthread& thread : threads) thread.request_stop();
  threads.clear();
  server.stop();
}

void print_idle_table() {
  const test::TemporaryFolder data;
  test::Server server(data);
  for (int world = 1; world < 1000; ++world) server.command(fmt::format("world create w{}", world));
  const double before = cpu_seconds_of(server.process().id());
  constexpr std::chrono::seconds length(15);
  std::this_thread::sleep_for(length);
  fmt::print("| empty worlds | cores busy |\n| ---: | ---: |\n| 1000 | {:.3f} |\n",
             (cpu_seconds_of(server.process().id()) - before) / length.count());
  server.stop();
}

}  // namespace busbar::bench

// A hundred worlds, each with a factory that a trigger switches on and off. A player edits in one,
// while admins overload others with fills of a million machines.

#include <fmt/core.h>

#include <thread>

#include "client-test/bot/measures.hpp"
#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

constexpr int world_count = 100;

std::string world_name(int number) { return fmt::format("w{}", number); }

void overload(const std::stop_token& stop, const test::Server& server, int world) {
  test::Player admin(server, "admin", world_name(world));
  while (!stop.stop_requested()) {
    for (const char* type : {"lamp", "stone"})
      admin.edit({client::edit::overwrite({{100, 0, 100}, {355, 15, 355}}, type)});
  }
}

void print_worlds_row(test::Server& server, int overloaded) {
  std::vector<std::jthread> admins;
  while (std::ssize(admins) < overloaded)
    admins.emplace_back(overload, std::cref(server), admins.size());

  test::Player player(server, "player", world_name(world_count - 1));
  bot::Latencies replies;
  for (const auto start = bot::Clock::now(); seconds_since(start) < 10;) {
    const auto sent = bot::Clock::now();
    player.edit({client::edit::replace({0, 9, 0}, "wire")});
    replies.add(bot::Clock::now() - sent);
  }
  const auto rate_of = [&](int world) -> double {
    server.command("world use " + world_name(world));
    return server.command("tps").at("last_5s");
  };
  double slowest = rate_of(overloaded);
  for (int world = overloaded + 1; world < world_count; ++world)
    slowest = std::min(slowest, rate_of(world));
  fmt::print("| {} | {:.1f} | {:.1f} | {:.0f} ms |\n", overloaded, rate_of(0), slowest,
             replies.quantile_ms(0.99));
}

}  // namespace

void print_worlds_table() {
  const test::TemporaryFolder data;
  test::Server server(data);
  for (int world = 0; world < world_count; ++world) {
    server.command("world create " + world_name(world));
    server.command("world use " + world_name(world));
    for (const char* line :
         {"fill 0 0 0 99 0 0 switch", "fill 0 1 0 99 1 0 lamp", "setblock 0 -1 0 reactor",
          "trigger add off when 0 1 0 efficiency = 1 for 9 do set 0 -1 0 enabled false",
          "trigger add on when 0 1 0 efficiency = 0 for 9 do set 0 -1 0 enabled true"}) {
      server.command(line);
    }
  }
  fmt::print(
      "| worlds overloaded, of 100 | the first world's ticks a second | the slowest other's | p99 "
      "reply in another |\n"
      "| ---: | ---: | ---: | ---: |\n");
  for (const int overloaded : {0, 1, 3}) print_worlds_row(server, overloaded);
  server.stop();
}

}  // namespace busbar::bench

// A game's backend on a frozen clock. In each tick it gives every machine of one grid a new pace,
// steps, and reads every flow. It begins the next tick only when it has them all.

#include <fmt/core.h>

#include <random>

#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

namespace edit = client::edit;
using test::must;

constexpr double backend_seconds = 10;
constexpr int32_t machines_a_row = 100;

// Rows of wire on one spine, each under a row of machines. One machine in ten is a generator.
std::vector<edit::Input> build_driven_grid(client::Client& backend, int32_t machines) {
  const int32_t rows = machines / machines_a_row;
  must(backend.edit(edit::fill({{-1, 0, 0}, {-1, 0, 2 * rows}}, "wire")));
  std::vector<v1::Edit> edits;
  std::vector<edit::Input> inputs;
  for (int32_t z = 0; z < 2 * rows; z += 2) {
    edits.push_back(edit::fill({{0, 0, z}, {2 * machines_a_row, 0, z}}, "wire"));
    for (int32_t i = 0; i < machines_a_row; ++i) {
      const Position at = inputs.emplace_back(Position{2 * i, 1, z}).position;
      edits.push_back(edit::place(at, i % 10 == 0 ? "generator" : "furnace"));
    }
    must(backend.call(client::request::edits(std::exchange(edits, {}))));
  }
  return inputs;
}

void print_backend_row(int32_t machines) {
  const test::TemporaryFolder data;
  test::Server server(data, {"--frozen"});
  server.command("world option keep_loaded true");
  // A flow that happens to stay the same is not sent again, so the backend keeps them all.
  std::vector<Amount> flows(machines);
  Tick heard_of = 0;
  const auto read_flows = [&](const v1::ServerMessage& message) {
    if (!message.has_flows()) return;
    const v1::Flows& news = message.flows();
    for (int row = 0; row < news.amounts_size(); ++row) {
      const int32_t x = news.positions(3 * row);
      const int32_t z = news.positions(3 * row + 2);
      flows.at(z / 2 * machines_a_row + x / 2) = news.amounts(row);
    }
    heard_of = static_cast<Tick>(news.tick());
  };
  client::Client backend = must(client::Client::connect({.port = server.port(), .name = "backend"},
                                                        {.on_message = read_flows}));
  must(backend.call(client::request::join()));
  std::vector<edit::Input> inputs = build_driven_grid(backend, machines);
  must(backend.call(client::request::subscribe_to_flows()));

  std::seed_seq seeds{machines};
  std::minstd_rand random(seeds);
  const double cpu_before = cpu_seconds_of(server.process().id());
  const auto start = std::chrono::steady_clock::now();
  Tick ticks = 0;
  while (seconds_since(start) < backend_seconds) {
    for (edit::Input& input : inputs)
      input.value = std::uniform_int_distribution<Amount>(unit, 100 * unit)(random);
    must(backend.edit(edit::drive(inputs)));
    must(backend.call(client::request::step(++ticks)));
    const auto takers = std::ranges::count_if(flows, [](Amount flow) { return flow < 0; });
    if (heard_of != ticks || takers != machines - machines / 10)
      throw std::runtime_error("some flows are missing");
  }
  const double rate = static_cast<double>(ticks) / seconds_since(start);
  const double cpu = cpu_seconds_of(server.process().id()) - cpu_before;
  server.stop();
  fmt::print("| {} | {:.0f} | {:.1f} ms | {:.0f} |\n", machines, rate,
             1000 * cpu / static_cast<double>(ticks), 1 / bare_sync_seconds(data.path()));
}

}  // namespace

void print_backend_table() {
  fmt::print(
      "| machines | ticks a second | server's CPU time a tick | bare synced appends a second |\n"
      "| ---: | ---: | ---: | ---: |\n");
  for (const int32_t machines : {1000, 10'000, 50'000}) print_backend_row(machines);
}

}  // namespace busbar::bench

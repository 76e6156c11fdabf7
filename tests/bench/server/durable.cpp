// One backend lays lines of wire, block by block, and takes them up again. It keeps a window of
// requests on their way, and an edit counts when its reply has come.

#include <fmt/core.h>

// clang-format off
#include <utility>  // Boost 1.74 needs it first.
#include <boost/asio/io_context.hpp>
// clang-format on

#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

constexpr double durable_seconds = 15;
constexpr int64_t edits_on_their_way = 40'000;

v1::Edit nth_edit(int64_t number) {
  constexpr int64_t wires = 100'000;
  const auto index = static_cast<int32_t>(number % wires);
  const Position at{index % 250, 0, index / 250 * 2};
  return number / wires % 2 == 0 ? client::edit::place(at, "wire") : client::edit::remove(at);
}

void print_durable_row(int64_t edits_a_request) {
  const test::TemporaryFolder data;
  test::Server server(data);
  server.command("world option keep_loaded true");
  boost::asio::io_context io(1);
  client::Connection backend(io, {.port = server.port(), .name = "backend"});
  backend.send(client::request::join());

  int64_t sent = 0;
  int64_t done = 0;
  const auto start = std::chrono::steady_clock::now();
  while (seconds_since(start) < durable_seconds) {
    while (sent - done < edits_on_their_way) {
      std::vector<v1::Edit> edits;
      while (std::ssize(edits) < edits_a_request) edits.push_back(nth_edit(sent++));
      backend.send(client::request::edits(std::move(edits)), [&](const v1::Reply& reply) {
        if (reply.has_error()) throw std::runtime_error(reply.error().message());
        for (const v1::EditResult& result : reply.edits().results()) {
          if (result.changed() != 1) throw std::runtime_error(result.error().message());
          ++done;
        }
      });
    }
    io.run_one();
  }
  const double rate = static_cast<double>(done) / seconds_since(start);
  server.stop();
  const double bare = 1 / bare_sync_seconds(data.path());
  fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} |\n", edits_a_request, rate, bare, rate / bare);
}

}  // namespace

void print_durable_table() {
  fmt::print(
      "| edits a request | durable edits a second | bare synced appends a second | ratio |\n"
      "| ---: | ---: | ---: | ---: |\n");
  for (const int64_t edits : {1000, 10, 1}) print_durable_row(edits);
}

}  // namespace busbar::bench

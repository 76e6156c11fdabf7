#include <fmt/core.h>

#include <fstream>

#include "tests/bench/measure.hpp"
#include "tests/bench/server/estate.hpp"
#include "tests/bench/server/probes.hpp"
#include "tests/bench/server/tables.hpp"
#include "tests/integration/player.hpp"

namespace busbar::bench {
namespace {

using namespace std::chrono_literals;

double read_seconds(const std::filesystem::path& path) {
  const auto start = std::chrono::steady_clock::now();
  std::ifstream(path, std::ios::binary).ignore(std::numeric_limits<std::streamsize>::max());
  return seconds_since(start);
}

// The server idles for a minute, so that `mspt` knows of nothing else, and saves five times.
void print_large_world_row(uint32_t size) {
  const Estate estate(size);
  const std::filesystem::path save = estate.data.path() / "worlds/world/save.db";
  const auto start = std::chrono::steady_clock::now();
  test::Server server(estate.data, test::configured(estate.data, "autosave_seconds = 12"));
  server.command("tick step");  // The first tick finds all islands.
  const double opening = seconds_since(start);

  size_t others = 0;
  const auto count = [&](const v1::ServerMessage& message) {
    others += !message.has_clock() && !message.has_reply();
  };
  client::Client viewer = test::must(
      client::Client::connect({.port = server.port(), .name = "viewer"}, {.on_message = count}));
  test::must(viewer.call(client::request::join()));
  test::must(viewer.call(
      client::request::view(chunk_of(bot::plot_corner(0, 1, false) + Position{99, 0, 99}), 2)));
  others = 0;
  test::must(viewer.wait(6s));
  const double mebibytes = resident_mebibytes(server.process().id());
  test::must(viewer.wait(56s));
  const nlohmann::json times = server.command("mspt");

  fmt::print("| {} | {} | {} | {:.0f} | {} | {} | {:.0f} | {:.2f} ms | {:.2f} ms | {} |\n",
             estate.conduits, estate.machines, server.command("chunk list").size(),
             static_cast<double>(file_size(save)) / (1 << 20), format_seconds(opening),
             format_seconds(read_seconds(save)), mebibytes, times.at("median").get<double>(),
             times.at("max").get<double>(), others);
  server.stop();
}

}  // namespace

void print_large_world_table() {
  fmt::print(
      "| conduits | machines | chunks | MiB saved | opening | reading the file | MiB in memory | "
      "median tick "
      "| worst tick with autosaves | a viewer's messages but keep-alives |\n"
      "| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  print_large_world_row(full_size / 10);
  print_large_world_row(full_size);
}

}  // namespace busbar::bench

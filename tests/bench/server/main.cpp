// Measures `busbar serve` on loopback, with its journal on, and prints one Markdown table.
//
//   server_bench players [SECONDS [BOTS]] | abuse [SECONDS]
//   server_bench one-grid | sizing | large-world | durable | backend | worlds | idle | line | move

#include <fmt/core.h>

#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "tests/bench/server/estate.hpp"
#include "tests/bench/server/tables.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): a set-up that fails should end it at once.
int main(int argc, char** argv) {
  using namespace busbar::bench;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const auto argument = [&](int index, uint32_t otherwise) {
    return argc > index ? static_cast<uint32_t>(std::stoul(argv[index])) : otherwise;
  };
  const std::map<std::string, std::function<void()>> tables{
      {"players", [&] { print_players_table(argument(2, 600), argument(3, full_size)); }},
      {"abuse", [&] { print_abuse_table(argument(2, 300)); }},
      {"idle", print_idle_table},
      {"one-grid", print_one_grid_table},
      {"sizing", print_sizing_table},
      {"large-world", print_large_world_table},
      {"durable", print_durable_table},
      {"backend", print_backend_table},
      {"worlds", print_worlds_table},
      {"line", print_line_table},
      {"move", print_move_table}};
  const auto table = tables.find(argc > 1 ? argv[1] : "");
  if (table == tables.end()) {
    for (const auto& [name, print] : tables) fmt::print(stderr, "server_bench {}\n", name);
    return 2;
  }
  table->second();
}

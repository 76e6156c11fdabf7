// Measures edits together with their ticks, and prints one Markdown table.
//
//   tick_bench networks | grid | paces | poles | chain [FILTER]    only the rows whose name
//   contains FILTER

#include <fmt/core.h>

#include <cstdio>
#include <map>

#include "tests/bench/tick/tables.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): a set-up that fails should end it at once.
int main(int argc, char** argv) {
  using namespace busbar::bench;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::map<std::string_view, void (*)(std::string_view)> tables{
      {"networks", print_networks_table},
      {"grid", print_grid_table},
      {"paces", print_paces_table},
      {"poles", print_poles_table},
      {"chain", print_chain_table}};
  const auto table = tables.find(argc > 1 ? argv[1] : "");
  if (table == tables.end()) {
    for (const auto& [name, print] : tables) fmt::print(stderr, "tick_bench {} [FILTER]\n", name);
    return 2;
  }
  table->second(argc > 2 ? argv[2] : "");
}

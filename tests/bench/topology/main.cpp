// Measures the topology and prints Markdown tables.
//
//   topology_bench [FILTER]    only the rows whose name contains FILTER, such as "ring 1000000"
//   topology_bench edits       only the table of single edits

#include <cstdio>

#include "tests/bench/topology/tables.hpp"

int main(int argc, char** argv) {
  const std::string_view filter = argc > 1 ? argv[1] : "";
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  if (filter == "edits") {
    busbar::bench::print_edit_table("");
    return 0;
  }
  busbar::bench::print_bulk_table(filter);
  busbar::bench::print_query_table(filter);
  busbar::bench::print_edit_table(filter);
}

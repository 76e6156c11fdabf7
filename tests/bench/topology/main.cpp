// Measures the topology and prints Markdown tables.
//
//   topology_bench [FILTER]    only the rows whose name contains FILTER, such as "ring 1000000"

#include <fmt/core.h>
#include <malloc.h>

#include <cstdio>
#include <ctime>

#include "tests/bench/topology/measure.hpp"

namespace busbar::bench {

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::string format_seconds(double seconds) {
  for (const char* unit : {"s", "ms", "µs"}) {
    if (seconds >= 0.9995) return fmt::format("{:.3g} {}", seconds, unit);
    seconds *= 1000;
  }
  return fmt::format("{:.3g} ns", seconds);
}

}  // namespace busbar::bench

int main(int argc, char** argv) {
  const std::string_view filter = argc > 1 ? argv[1] : "";
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  busbar::bench::print_bulk_table(filter);
  busbar::bench::print_query_table(filter);
  busbar::bench::print_edit_table(filter);
}

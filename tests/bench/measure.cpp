#include "tests/bench/measure.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <ctime>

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

#pragma once

#include <cstddef>
#include <string>

namespace busbar::bench {

// The CPU time of this thread, so that other work on the machine counts for little.
double cpu_seconds();

double seconds_for(auto&& work) {
  const double start = cpu_seconds();
  work();
  return cpu_seconds() - start;
}

// Calls `work(i)` for i = 0, 1, ... at least `min_calls` times and for at least `min_seconds`.
double mean_seconds(double min_seconds, size_t min_calls, auto&& work) {
  size_t calls = 0;
  double seconds = 0;
  while (calls < min_calls || seconds < min_seconds) {
    // Batches grow, because reading the clock costs more than a quick call.
    const size_t end = calls + 1 + calls / 8;
    seconds += seconds_for([&] {
      for (; calls < end; ++calls) work(calls);
    });
  }
  return seconds / static_cast<double>(calls);
}

// What malloc has handed out, with its overhead.
size_t heap_bytes();

// Three digits and a unit: "1.25 µs".
std::string format_seconds(double seconds);

}  // namespace busbar::bench

#pragma once

#include <deque>

#include "server/host/executor.hpp"

namespace busbar::host {

struct TickTimes {
  size_t ticks = 0;
  double mean_ms = 0;
  double median_ms = 0;
  double p99_ms = 0;
  double max_ms = 0;
};

// When the ticks of the last minute began and how long they took.
class TickMeter {
 public:
  static constexpr auto memory = std::chrono::seconds(60);

  explicit TickMeter(Clock::time_point now) : since_(now) {}

  void add(Clock::time_point start, Clock::duration length);

  // Over the last `window`, or as much of it as there has been.
  [[nodiscard]] double ticks_a_second(Clock::time_point now, Clock::duration window) const;
  [[nodiscard]] TickTimes times(Clock::time_point now) const;

 private:
  struct Entry {
    Clock::time_point start;
    Clock::duration length;
  };

  Clock::time_point since_;
  std::deque<Entry> ticks_;
};

}  // namespace busbar::host

#pragma once

#include <deque>
#include <vector>

#include "common/amount.hpp"
#include "server/host/statistics.hpp"
#include "server/simulation/status.hpp"

namespace busbar::host {

inline constexpr std::chrono::milliseconds tick_period(1000 / ticks_per_second);

struct TickTimes {
  size_t ticks = 0;
  double mean_ms = 0;
  double median_ms = 0;
  double p99_ms = 0;
  double max_ms = 0;
};

// Where the time of an average tick goes.
struct TickProfile {
  size_t ticks = 0;
  PhaseTimes phases;
  std::vector<IslandCost> islands;  // The dearest first.
};

// When the ticks of the last minute began and how long they took.
class TickMeter {
 public:
  static constexpr auto memory = std::chrono::seconds(60);

  explicit TickMeter(Clock::time_point now) : since_(now) {}

  // Only some ticks time their islands.
  [[nodiscard]] static bool samples(Tick tick) { return tick % 7 == 0; }

  void add(Clock::time_point start, const PhaseTimes& phases, Profile profile);
  // Ticks in a row that took no time, since nothing happened in them.
  void add_idle(Clock::time_point first, int64_t ticks);

  // Over the last `window`, or as much of it as there has been.
  [[nodiscard]] double ticks_a_second(Clock::time_point now, Clock::duration window) const;
  [[nodiscard]] TickTimes times(Clock::time_point now) const;
  [[nodiscard]] TickProfile profile() const;

 private:
  struct Entry {
    Clock::time_point start;
    PhaseTimes phases;
    bool by_island = false;
    std::vector<IslandCost> islands;
  };

  Clock::time_point since_;
  std::deque<Entry> ticks_;
};

}  // namespace busbar::host

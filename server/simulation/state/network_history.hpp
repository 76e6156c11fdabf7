#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "common/amount.hpp"

namespace busbar {

// A network's last tick.
struct Activity {
  Wide supply = 0;  // What the producers on it offered.
  Wide demand = 0;  // What the consumers on it asked for.
  Wide flow = 0;    // What it passed to machines and to other networks.

  friend bool operator==(const Activity&, const Activity&) = default;
};

struct Sample {
  Tick tick = 0;  // At the end of its step.
  Activity mean;
  Wide pool = 0;
};

inline constexpr std::array<std::string_view, 3> history_step_names{"second", "minute", "hour"};
inline constexpr std::array<Tick, 3> history_steps{ticks_per_second, Tick{60} * ticks_per_second,
                                                   Tick{3600} * ticks_per_second};
inline constexpr Tick history_samples = 60;

// A network's past, as the stretches in which nothing changed. Running sums make a mean exact from
// the two ends of its step, so only stretches that cover such an end are kept, and time in which
// nothing changes costs nothing.
class NetworkHistory {
 public:
  // From `now` on, things are so.
  void record(Tick now, const Activity& activity, const Level& pool);

  // Oldest first. `step` is one of `history_steps`.
  [[nodiscard]] std::vector<Sample> samples(Tick now, Tick step) const;

  [[nodiscard]] size_t stretch_count() const { return stretches_.size(); }

 private:
  struct Stretch {
    Activity sum;  // Of all ticks before it.
    Activity activity;
    Level pool;  // The stretch begins at `pool.since`.

    [[nodiscard]] Activity sum_at(Tick tick) const;
  };

  [[nodiscard]] Stretch stretch_at(Tick tick) const;
  void prune(Tick now);

  std::vector<Stretch> stretches_;
};

}  // namespace busbar

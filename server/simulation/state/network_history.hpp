#pragma once

#include <vector>

#include "server/simulation/network.hpp"

namespace busbar {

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

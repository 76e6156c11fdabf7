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
  NetworkHistory() = default;
  explicit NetworkHistory(Tick formed_at) : formed_at_(formed_at) {}

  // From `now` on, things are so.
  void record(Tick now, const Activity& activity, const Level& pool);
  void record(Tick now, const Stores& stores);

  [[nodiscard]] Tick formed_at() const { return formed_at_; }
  [[nodiscard]] Stores stores() const { return stores_.empty() ? Stores{} : stores_.back(); }

  // Oldest first, of the steps that begin at `first` or later. `step` is one of `history_steps`.
  [[nodiscard]] std::vector<Sample> samples(Tick now, Tick step, Tick first = 0) const;

  [[nodiscard]] size_t stretch_count() const { return stretches_.size() + stores_.size(); }

 private:
  struct Stretch {
    Activity sum;  // Of all ticks before it.
    Activity activity;
    Level level;  // Of the pool. The stretch begins at `level.since`.

    [[nodiscard]] Activity sum_at(Tick tick) const;
  };

  std::vector<Stretch> stretches_;
  std::vector<Stores> stores_;  // Apart, so that a network without storage pays nothing for it.
  Tick formed_at_ = 0;
};

}  // namespace busbar

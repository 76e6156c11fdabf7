#include "server/host/tick_meter.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace busbar::host {
namespace {

void keep_dearest(std::vector<IslandCost>& islands) {
  constexpr size_t most = 10;
  std::vector<IslandCost> dearest(std::min(most, islands.size()));
  std::ranges::partial_sort_copy(islands, dearest, std::greater(), &IslandCost::time,
                                 &IslandCost::time);
  islands = std::move(dearest);
}

}  // namespace

void TickMeter::add(Clock::time_point start, const PhaseTimes& phases, Profile profile) {
  keep_dearest(profile.islands);
  ticks_.push_back({start, phases, profile.by_island, std::move(profile.islands)});
  while (ticks_.front().start < start - memory) ticks_.pop_front();
}

void TickMeter::add_idle(Clock::time_point first, int64_t ticks) {
  for (int64_t i = 0; i < ticks; ++i) ticks_.push_back({first + i * tick_period});
}

double TickMeter::ticks_a_second(Clock::time_point now, Clock::duration window) const {
  const Clock::time_point from = std::max(since_, now - window);
  const auto count = ticks_.end() - std::ranges::lower_bound(ticks_, from, {}, &Entry::start);
  if (count == 0) return 0;
  // The time since the last tick counts only once the next is overdue.

  const Clock::time_point end = std::max(ticks_.back().start + tick_period, now);
  const Clock::time_point begin = std::min(ticks_[ticks_.size() - count].start, from + tick_period);
  return static_cast<double>(count) / std::chrono::duration<double>(end - begin).count();
}

TickTimes TickMeter::times(Clock::time_point now) const {
  std::vector<double> ms;
  for (const Entry& tick : ticks_) {
    if (tick.start >= now - memory)
      ms.push_back(std::chrono::duration<double, std::milli>(tick.phases.total()).count());
  }
  if (ms.empty()) return {};
  std::ranges::sort(ms);
  return {ms.size(), std::accumulate(ms.begin(), ms.end(), 0.0) / static_cast<double>(ms.size()),
          ms[ms.size() / 2], ms[ms.size() * 99 / 100], ms.back()};
}

TickProfile TickMeter::profile() const {
  TickProfile mean{.ticks = ticks_.size()};
  if (ticks_.empty()) return mean;
  int64_t sampled = 0;
  std::map<Position, IslandCost> islands;
  for (const Entry& tick : ticks_) {
    mean.phases += tick.phases;
    sampled += tick.by_island;
    for (IslandCost cost : tick.islands) {
      cost.time += islands[cost.place].time;
      islands[cost.place] = cost;
    }
  }
  for (Clock::duration& time : mean.phases.times) time /= std::ssize(ticks_);
  for (const auto& [location, cost] : islands) mean.islands.emplace_back(cost).time /= sampled;
  keep_dearest(mean.islands);
  return mean;
}

}  // namespace busbar::host

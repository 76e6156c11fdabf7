#include "server/host/tick_meter.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/amount.hpp"

namespace busbar::host {

void TickMeter::add(Clock::time_point start, Clock::duration length) {
  ticks_.push_back({start, length});
  while (ticks_.front().start < start - memory) ticks_.pop_front();
}

double TickMeter::ticks_a_second(Clock::time_point now, Clock::duration window) const {
  const Clock::time_point from = std::max(since_, now - window);
  const auto count =
      std::ranges::count_if(ticks_, [&](const Entry& tick) { return tick.start >= from; });
  if (count == 0) return 0;
  // The time since the last tick counts only once the next is overdue.
  const auto period = Clock::duration(std::chrono::seconds(1)) / ticks_per_second;
  const Clock::time_point end = std::max(ticks_.back().start + period, now);
  const Clock::time_point begin = std::min(ticks_[ticks_.size() - count].start, from + period);
  return static_cast<double>(count) / std::chrono::duration<double>(end - begin).count();
}

TickTimes TickMeter::times(Clock::time_point now) const {
  std::vector<double> ms;
  for (const Entry& tick : ticks_) {
    if (tick.start >= now - memory)
      ms.push_back(std::chrono::duration<double, std::milli>(tick.length).count());
  }
  if (ms.empty()) return {};
  std::ranges::sort(ms);
  return {ms.size(), std::accumulate(ms.begin(), ms.end(), 0.0) / static_cast<double>(ms.size()),
          ms[ms.size() / 2], ms[ms.size() * 99 / 100], ms.back()};
}

}  // namespace busbar::host

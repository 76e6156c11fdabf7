#include "server/simulation/state/network_history.hpp"

#include <algorithm>

namespace busbar {
namespace {

// Whether a multiple of `step` lies in [begin, end).
bool covers_a_step_end(Tick begin, Tick end, Tick step) {
  return (begin + step - 1) / step * step < end;
}

}  // namespace

Activity NetworkHistory::Stretch::sum_at(Tick tick) const {
  const Tick length = tick - pool.since;
  return {sum.supply + activity.supply * length, sum.demand + activity.demand * length,
          sum.flow + activity.flow * length};
}

void NetworkHistory::record(Tick now, const Activity& activity, const Level& pool) {
  Stretch next{.activity = activity, .pool = {pool.at(now), pool.rate, now}};
  if (stretches_.empty()) {
    if (activity == Activity{} && next.pool.amount == 0 && pool.rate == 0) return;
  } else {
    next.sum = stretches_.back().sum_at(now);
    if (!covers_a_step_end(stretches_.back().pool.since, now, history_steps[0])) {
      stretches_.pop_back();
    }
  }
  if (stretches_.size() == stretches_.capacity()) prune(now);
  stretches_.push_back(next);
}

void NetworkHistory::prune(Tick now) {
  size_t kept = 0;
  for (size_t i = 0; i < stretches_.size(); ++i) {
    const Tick begin = stretches_[i].pool.since;
    const Tick end = i + 1 < stretches_.size() ? stretches_[i + 1].pool.since : now;
    const bool needed = std::ranges::any_of(history_steps, [&](Tick step) {
      return covers_a_step_end(std::max(begin, now - (history_samples + 1) * step), end, step);
    });
    if (needed) stretches_[kept++] = stretches_[i];
  }
  stretches_.resize(kept);
  stretches_.reserve(kept + kept / 4 + 1);
}

NetworkHistory::Stretch NetworkHistory::stretch_at(Tick tick) const {
  const auto after = std::ranges::upper_bound(
      stretches_, tick, {}, [](const Stretch& stretch) { return stretch.pool.since; });
  return after == stretches_.begin() ? Stretch{} : *std::prev(after);
}

std::vector<Sample> NetworkHistory::samples(Tick now, Tick step) const {
  std::vector<Sample> samples;
  const Tick last = now / step * step;
  for (Tick end = std::max(step, last - (history_samples - 1) * step); end <= last; end += step) {
    const Stretch stretch = stretch_at(end);
    const Activity after = stretch.sum_at(end);
    const Activity before = stretch_at(end - step).sum_at(end - step);
    samples.push_back(
        {.tick = end,
         .mean = {(after.supply - before.supply) / step, (after.demand - before.demand) / step,
                  (after.flow - before.flow) / step},
         .pool = stretch.pool.at(end)});
  }
  return samples;
}

}  // namespace busbar

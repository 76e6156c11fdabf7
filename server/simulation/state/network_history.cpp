#include "server/simulation/state/network_history.hpp"

#include <algorithm>

namespace busbar {
namespace {

// Whether a multiple of `step` lies in [begin, end).
bool covers_a_step_end(Tick begin, Tick end, Tick step) {
  return (begin + step - 1) / step * step < end;
}

template <typename Stretch>
void prune_stretches(std::vector<Stretch>& stretches, Tick now) {
  size_t kept = 0;
  for (size_t i = 0; i < stretches.size(); ++i) {
    const Tick begin = stretches[i].level.since;
    const Tick end = i + 1 < stretches.size() ? stretches[i + 1].level.since : now;
    const bool needed = std::ranges::any_of(history_steps, [&](Tick step) {
      return covers_a_step_end(std::max(begin, now - (history_samples + 1) * step), end, step);
    });
    if (needed) stretches[kept++] = stretches[i];
  }
  stretches.resize(kept);
  stretches.reserve(kept + kept / 4 + 1);
}

template <typename Stretch>
void append_stretch(std::vector<Stretch>& stretches, const Stretch& next) {
  const Tick now = next.level.since;
  if (!stretches.empty() && !covers_a_step_end(stretches.back().level.since, now, history_steps[0]))
    stretches.pop_back();
  if (stretches.size() == stretches.capacity()) prune_stretches(stretches, now);
  stretches.push_back(next);
}

template <typename Stretch>
Stretch stretch_at(const std::vector<Stretch>& stretches, Tick tick) {
  const auto after = std::ranges::upper_bound(
      stretches, tick, {}, [](const Stretch& stretch) { return stretch.level.since; });
  return after == stretches.begin() ? Stretch{} : *std::prev(after);
}

}  // namespace

Activity NetworkHistory::Stretch::sum_at(Tick tick) const {
  const Tick length = tick - level.since;
  return {sum.supply + activity.supply * length, sum.demand + activity.demand * length,
          sum.flow + activity.flow * length};
}

void NetworkHistory::record(Tick now, const Activity& activity, const Level& pool) {
  Stretch next{.activity = activity, .level = {pool.at(now), pool.rate, now}};
  if (!stretches_.empty()) {
    next.sum = stretches_.back().sum_at(now);
  } else if (activity == Activity{} && next.level.amount == 0 && pool.rate == 0) {
    return;
  }
  append_stretch(stretches_, next);
}

void NetworkHistory::record(Tick now, const Stores& stores) {
  const Stores next{{stores.level.at(now), stores.level.rate, now}, stores.capacity};
  const Stores last = this->stores();
  if (next.level.amount != last.level.at(now) || next.level.rate != last.level.rate ||
      next.capacity != last.capacity) {
    append_stretch(stores_, next);
  }
}

std::vector<Sample> NetworkHistory::samples(Tick now, Tick step, Tick first) const {
  std::vector<Sample> samples;
  const Tick last = now / step * step;
  const Tick first_end = (first + step - 1) / step * step + step;
  for (Tick end = std::max(first_end, last - (history_samples - 1) * step); end <= last;
       end += step) {
    const Stretch stretch = stretch_at(stretches_, end);
    const Activity after = stretch.sum_at(end);
    const Activity before = stretch_at(stretches_, end - step).sum_at(end - step);
    samples.push_back(
        {.tick = end,
         .mean = {(after.supply - before.supply) / step, (after.demand - before.demand) / step,
                  (after.flow - before.flow) / step},
         .pool = stretch.level.at(end),
         .stored = stretch_at(stores_, end).level.at(end)});
  }
  return samples;
}

}  // namespace busbar

#include "client-test/bot/measures.hpp"

#include <cmath>

namespace busbar::bot {
namespace {

constexpr int buckets_per_ms = 10;
using Buckets = std::chrono::duration<int64_t, std::ratio<1, intmax_t{1000} * buckets_per_ms>>;

}  // namespace

void Latencies::add(Clock::duration latency) {
  const auto bucket = static_cast<size_t>(std::chrono::ceil<Buckets>(latency).count());
  if (bucket >= counts_.size()) counts_.resize(bucket + 1);
  ++counts_[bucket];
  ++total_;
}

double Latencies::quantile_ms(double fraction) const {
  const auto rank = static_cast<uint64_t>(std::ceil(fraction * static_cast<double>(total_)));
  uint64_t seen = 0;
  for (size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    seen += counts_[bucket];
    if (seen >= rank) return static_cast<double>(bucket) / buckets_per_ms;
  }
  return 0;
}

void TickRate::hear(Tick tick, Clock::time_point now) {
  if (first_ && tick <= last_.tick) return;
  last_ = {tick, now};
  if (!first_) first_ = last_;
}

double TickRate::per_second() const {
  if (!first_ || last_.time == first_->time) return 0;
  return static_cast<double>(last_.tick - first_->tick) /
         Seconds(last_.time - first_->time).count();
}

}  // namespace busbar::bot

#include "client-test/bot/measures.hpp"

#include <fmt/format.h>

#include <cmath>

namespace busbar::bot {
namespace {

constexpr int buckets_per_ms = 10;
using Buckets = std::chrono::duration<int64_t, std::ratio<1, intmax_t{1000} * buckets_per_ms>>;

struct Figure {
  std::string_view key;  // Scripts depend on these.
  std::string number;
};

std::vector<Figure> figures_of(const Report& report) {
  const Measures& measures = report.measures;
  const auto real = [](double value) { return fmt::format("{:.2f}", value); };
  return {
      {"bots", std::to_string(report.bots)},
      {"seconds", real(report.played.count())},
      {"tps", real(measures.ticks.per_second())},
      {"edits", std::to_string(measures.edits)},
      {"edits_per_second", real(static_cast<double>(measures.edits) / report.played.count())},
      {"failed_edits", std::to_string(measures.failed_edits)},
      {"reply_p50_ms", real(measures.replies.quantile_ms(0.5))},
      {"reply_p90_ms", real(measures.replies.quantile_ms(0.9))},
      {"reply_p99_ms", real(measures.replies.quantile_ms(0.99))},
      {"reply_max_ms", real(measures.replies.quantile_ms(1))},
      {"checks", std::to_string(measures.checks)},
      {"mismatches", std::to_string(measures.mismatches)},
      {"disconnects", std::to_string(measures.disconnects)},
      {"redirects", std::to_string(measures.redirects)},
      {"bytes_sent", std::to_string(report.traffic.bytes_sent)},
      {"bytes_received", std::to_string(report.traffic.bytes_received)},
  };
}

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

std::string format_text(const Report& report) {
  std::string text;
  for (const auto& [key, number] : figures_of(report)) {
    text += fmt::format("{:<18}{:>12}\n", key, number);
  }
  return text;
}

std::string format_json(const Report& report) {
  std::string members;
  for (const auto& [key, number] : figures_of(report)) {
    members += fmt::format("{}\"{}\":{}", members.empty() ? "" : ",", key, number);
  }
  return "{" + members + "}\n";
}

std::string format_progress(const Measures& measures, Seconds played) {
  return fmt::format(
      "{:4.0f} s: {:.1f} tps, {} edits, p99 reply {:.1f} ms, {} checks, {} mismatches, "
      "{} disconnects\n",
      played.count(), measures.ticks.per_second(), measures.edits,
      measures.replies.quantile_ms(0.99), measures.checks, measures.mismatches,
      measures.disconnects);
}

}  // namespace busbar::bot

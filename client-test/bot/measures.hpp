#pragma once

// What a run of bots measures, and its report.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/amount.hpp"
#include "sdk/cpp/connection.hpp"

namespace busbar::bot {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Counts durations to a tenth of a millisecond, so that its size does not grow with their number.
class Latencies {
 public:
  void add(Clock::duration latency);
  // The least that this fraction of them does not pass; 0 if there are none.
  [[nodiscard]] double quantile_ms(double fraction) const;

 private:
  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
};

// The server's ticks a second, from when each tick number was first heard of.
class TickRate {
 public:
  void hear(Tick tick, Clock::time_point now);
  [[nodiscard]] double per_second() const;

 private:
  struct Heard {
    Tick tick = 0;
    Clock::time_point time;
  };
  std::optional<Heard> first_;
  Heard last_;
};

struct Measures {
  uint64_t edits = 0;  // Those that succeeded.
  uint64_t failed_edits = 0;
  uint64_t deltas = 0;
  uint64_t checks = 0;
  uint64_t mismatches = 0;
  uint64_t disconnects = 0;
  uint64_t redirects = 0;
  Latencies replies;
  TickRate ticks;
};

struct Report {
  uint32_t bots = 0;
  Seconds played{};
  Measures measures;
  client::Traffic traffic;
};

// Each ends in a newline.
std::string format_text(const Report& report);
std::string format_json(const Report& report);
std::string format_progress(const Measures& measures, Seconds played);

}  // namespace busbar::bot

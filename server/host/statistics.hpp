#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "server/host/executor.hpp"
#include "server/simulation/status.hpp"

namespace busbar::host {

// The parts of a tick, in order.
enum class Phase : uint8_t { tasks, rebuild, flow, triggers, publish, save };
inline constexpr std::array<std::string_view, 6> phase_names{"tasks",    "rebuild", "flow",
                                                             "triggers", "publish", "save"};

struct PhaseTimes {
  std::array<Clock::duration, phase_names.size()> times{};

  Clock::duration& operator[](Phase phase) { return times[static_cast<size_t>(phase)]; }
  [[nodiscard]] Clock::duration total() const { return std::reduce(times.begin(), times.end()); }
  PhaseTimes& operator+=(const PhaseTimes& more) {
    for (size_t i = 0; i < times.size(); ++i) times[i] += more.times[i];
    return *this;
  }
};

// How often something was done, and how long it took in all.
struct Tally {
  uint64_t count = 0;
  Clock::duration time{};

  void add(Clock::duration length) {
    ++count;
    time += length;
  }
};

// A world as of its last tick. Tallies and phases run from when it was loaded.
struct Statistics : Counts {
  Tally ticks;
  PhaseTimes phases;
  Tally saves;
  Tally commits;
  double ticks_a_second = 0;

  size_t queued_tasks = 0;  // When the tick began.
  size_t uncommitted_batches = 0;
  bool paused = false;
};

}  // namespace busbar::host

#include <gmock/gmock.h>

#include <random>

#include "server/simulation/state/network_history.hpp"

namespace busbar {
namespace {

// Keeps every tick.
struct FullHistory {
  std::vector<Amount> flows;     // By tick.
  std::vector<Amount> pools{0};  // By the number of ticks done.

  [[nodiscard]] Tick now() const { return std::ssize(flows); }

  [[nodiscard]] Activity mean(Tick end, Tick step) const {
    Wide sum = 0;
    for (Tick tick = end - step; tick < end; ++tick) sum += flows[tick];
    return {3 * sum / step, 2 * sum / step, sum / step};
  }
};

void expect_same_samples(const NetworkHistory& history, const FullHistory& full) {
  for (const Tick step : history_steps) {
    const std::vector<Sample> samples = history.samples(full.now(), step);
    ASSERT_EQ(samples.size(), std::min(history_samples, full.now() / step));
    for (Tick end = (full.now() / step - std::ssize(samples)) * step; const Sample& s : samples) {
      end += step;
      ASSERT_EQ(s.tick, end);
      ASSERT_TRUE(s.mean == full.mean(end, step)) << "step " << step << " to " << end;
      ASSERT_TRUE(s.pool == full.pools[end]) << "step " << step << " to " << end;
    }
  }
}

TEST(NetworkHistory, AgreesWithARecordOfEveryTick) {
  for (const uint64_t longest_stretch : {3, 50, 5'000, 150'000}) {
    std::mt19937_64 random(longest_stretch);
    NetworkHistory history;
    FullHistory full;
    for (Tick next_check = 10; full.now() < 65 * history_steps.back();) {
      const auto flow = static_cast<Amount>(random() % 1000);
      const auto rate = static_cast<Amount>(random() % 7);
      full.pools.back() += static_cast<Amount>(random() % 2 * 100);
      history.record(full.now(), {Wide{3} * flow, Wide{2} * flow, flow},
                     {full.pools.back(), rate, full.now()});
      for (uint64_t ticks = random() % longest_stretch; ticks > 0; --ticks) {
        full.flows.push_back(flow);
        full.pools.push_back(full.pools.back() + rate);
      }
      ASSERT_LE(history.stretch_count(), 4 * history_samples);
      if (full.now() < next_check) continue;
      ASSERT_NO_FATAL_FAILURE(expect_same_samples(history, full));
      next_check *= 2;
    }
    expect_same_samples(history, full);
  }
}

TEST(NetworkHistory, OfAnIdleNetworkTakesNoMemory) {
  NetworkHistory history;
  history.record(100, {}, {});
  EXPECT_EQ(history.stretch_count(), 0);
  EXPECT_EQ(history.samples(100, history_steps[0]).size(), 5);
}

}  // namespace
}  // namespace busbar

// What a world remembers, within bounds: its networks' history and its clients' receipts.

#include <gmock/gmock.h>

#include <random>

#include "server/simulation/state/network_history.hpp"
#include "server/storage/receipts.hpp"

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

TEST(Receipts, KeepTheFirstResultOfEachClientsRequest) {
  Receipts receipts;
  receipts.add({"ada", 1, 0, "first"});
  receipts.add({"ada", 1, 0, "again"});
  EXPECT_EQ(receipts.find("ada", 1), "first");
  EXPECT_EQ(receipts.find("ada", 2), std::nullopt);
  EXPECT_EQ(receipts.find("bob", 1), std::nullopt);
}

TEST(Receipts, DropAResultThatWasSeenButStillKnowItsRequest) {
  Receipts receipts;
  receipts.add({"ada", 1, 0, "one"});
  receipts.add({"ada", 2, 1, "two"});
  EXPECT_EQ(receipts.find("ada", 1), "");
  EXPECT_EQ(receipts.find("ada", 2), "two");
}

TEST(Receipts, DropAClientsOldestResultsPastItsBound) {
  Receipts receipts;
  const std::string result(Receipts::max_bytes_a_client / 3, 'x');
  for (uint64_t number = 1; number <= 3; ++number) receipts.add({"ada", number, 0, result});
  EXPECT_EQ(receipts.find("ada", 1), "");
  EXPECT_EQ(receipts.find("ada", 2), result);
}

TEST(Receipts, ForgetTheClientThatWasHeardFromLeastRecently) {
  Receipts receipts;
  const std::string result(Receipts::max_bytes_a_client / 2, 'x');
  receipts.add({"regular", 1, 0, "kept"});
  for (size_t client = 0; client * result.size() < Receipts::max_bytes; ++client) {
    receipts.add({std::to_string(client), 1, 0, result});
    receipts.add({.client = "regular"});
  }
  EXPECT_EQ(receipts.find("0", 1), std::nullopt);
  EXPECT_EQ(receipts.find("1", 1), result);
  EXPECT_EQ(receipts.find("regular", 1), "kept");
}

TEST(Receipts, AreRebuiltFromTheirAnswers) {
  Receipts receipts;
  receipts.add({"ada", 5, 3, "five"});
  receipts.add({"bob", 0, 7});
  Receipts rebuilt;
  for (const Receipt& answer : receipts.all()) rebuilt.add(answer);
  for (uint64_t number = 1; number < 10; ++number) {
    EXPECT_EQ(rebuilt.find("ada", number), receipts.find("ada", number));
    EXPECT_EQ(rebuilt.find("bob", number), receipts.find("bob", number));
  }
}

}  // namespace
}  // namespace busbar

#include "server/host/workload.hpp"

#include <gmock/gmock.h>

namespace busbar::host {
namespace {

using namespace std::chrono_literals;

// Each player has work of that length in every tick. It gives the time that each got in all.
std::vector<Clock::duration> play(const std::vector<Clock::duration>& appetites, int ticks) {
  Workload workload(10ms);
  workload.set_enforced(true);
  std::vector<Clock::duration> got(appetites.size());
  for (int tick = 0; tick < ticks; ++tick) {
    Clock::duration spent{};
    for (size_t player = 0; player < appetites.size(); ++player) {
      if (workload.must_wait(std::to_string(player))) continue;
      workload.charge(std::to_string(player), appetites[player]);
      got[player] += appetites[player];
      spent += appetites[player];
    }
    workload.end_tick(spent);
  }
  return got;
}

TEST(Workload, ThoseWhoWaitDivideOneBudgetAndNobodyElseWaits) {
  const std::vector<Clock::duration> got = play({15ms, 15ms, 15ms, 15ms, 200us}, 1000);
  for (size_t hog = 0; hog < 4; ++hog) {
    EXPECT_GT(got[hog], 2400ms);
    EXPECT_LT(got[hog], 2700ms);
  }
  EXPECT_EQ(got[4], 1000 * 200us);
}

TEST(Workload, WorkThatHoldsUpTheTickCostsMore) { EXPECT_LT(play({100ms}, 1000)[0], 1500ms); }

}  // namespace
}  // namespace busbar::host

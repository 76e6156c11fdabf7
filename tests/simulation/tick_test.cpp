// Sleep, and amounts at the bounds of the rules.

#include "server/simulation/tick/tick.hpp"

#include <gmock/gmock.h>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/schedule.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

using testing::IsEmpty;

// How many of the coming ticks have to be worked out.
int count_busy_ticks(Inspected& world, Tick ticks) {
  int busy = 0;
  for (const Tick last = world->tick + ticks; world->tick < last; ++busy) {
    end_tick(world);
    skip_idle_ticks(world, last);
  }
  return busy;
}

TEST(Sleep, ASteadyPlantIsNeverDueAndListsNoChanges) {
  Inspected world(small_pack());
  put_row(world, {"source", "cable", "pump", "tank", "turbine", "wire", "sink"});
  step(world, 1000);
  world->changes.clear();
  EXPECT_EQ(next_due(world), never);
  step(world);
  EXPECT_THAT(world->changes.machines, IsEmpty());
  EXPECT_THAT(world->changes.networks, IsEmpty());
  EXPECT_EQ(get(world, {6, 0, 0}, "flow"), "-5.000");
}

TEST(Sleep, LastsUntilAChargingBatteryIsFull) {
  Inspected world(small_pack());
  put_row(world, {"source", "tube", "cell"});
  step(world, 2);
  world->changes.clear();
  EXPECT_EQ(next_due(world), 120);
  step(world, 118);
  EXPECT_THAT(world->changes.machines, IsEmpty());
  EXPECT_EQ(get(world, {2, 0, 0}, "stored"), "300.000");
}

TEST(Sleep, IsBrokenOnlyWhenABatteryAPoolOrABudgetRunsOut) {
  Inspected world(small_pack());
  put_row(world, {"cell stored=300", "cable stored=333", "sink load=0.01 budget=600"});
  EXPECT_LE(count_busy_ticks(world, 1'000'000), 8);
  EXPECT_EQ(get(world, {2, 0, 0}, "total"), "600.000");
  EXPECT_EQ(get(world, {0, 0, 0}, "stored"), "33.000");
}

TEST(Sleep, AnEditWakesOnlyItsOwnIsland) {
  Inspected world(small_pack());
  put_row(world, {"source", "tube", "sink", "stone", "source", "tube", "sink"});
  step(world, 2);
  set(world, {2, 0, 0}, "load", "0.1");
  EXPECT_EQ(world->islands.all.used(), 2);
  EXPECT_EQ(world->islands.awake.size(), 1);
}

// Such a pool takes 10^9 blocks, which is more than a test can place.
TEST(Bounds, APoolPast64BitsDividesExactly) {
  constexpr uint64_t size = 3'000'000'000;
  const Wide pool = Wide{size} * 10'000'000 * unit - 1;
  Division division(pool, size);
  EXPECT_EQ(format_amount(division.take(size / 3)), "9999999999999999.999");
  EXPECT_EQ(format_amount(division.take(size / 3 * 2)), "20000000000000000.000");
}

TEST(Bounds, TotalsAndTheLedgerLastToTheEndOfTheClock) {
  Inspected world(extreme_pack());
  put_row(world, {"source", "wire", "sink"});
  put(world, Position{1, 1, 0}, "source");
  put(world, Position{1, 0, 1}, "cell");
  EXPECT_LE(count_busy_ticks(world, max_tick), 8);
  EXPECT_EQ(get(world, {2, 0, 0}, "total"), "1000000000000000000000000.000");
  EXPECT_EQ(get(world, {1, 0, 1}, "stored"), "1000000000000000.000");
  EXPECT_TRUE(check_balances(*world->content, audit(world)));
}

TEST(Bounds, TheLedgerPasses64Bits) {
  Inspected world(extreme_pack());
  put(world, Box{{0, 0, 0}, {99, 0, 99}}, "source");
  put(world, Box{{0, 1, 0}, {99, 1, 99}}, "wire");
  put(world, Box{{0, 2, 0}, {99, 2, 99}}, "sink");
  step(world, 1000);
  EXPECT_EQ(format_amount(audit(world)[0].consumed), "10000000000000000.000");
  EXPECT_EQ(get(world, {50, 2, 50}, "efficiency"), "1.000");
}

TEST(Bounds, ALoadMayNotTakeAPaceOverTheHighest) {
  Inspected world(extreme_pack());
  EXPECT_THAT([&] { put_row(world, {"source load=1.001"}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("highest pace")));
}

TEST(Bounds, NetworksWorkInTheLowestCornerOfTheWorld) {
  Inspected world(extreme_pack());
  const Position corner{-max_horizontal, min_y, -max_horizontal};
  const Position top = corner + Position{0, max_y - min_y, 0};
  put(world, {corner, top}, "wire");
  put(world, corner, "source");
  put(world, top, "sink");
  step(world);
  EXPECT_EQ(get(world, corner + Position{0, 1, 0}, "size"), "65534");
  EXPECT_EQ(get(world, top, "flow"), "-1000000000.000");
}

}  // namespace
}  // namespace busbar

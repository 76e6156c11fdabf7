#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// "CAUSE at X Y Z: COST" for each.
std::vector<std::string> worst_of(const Simulation& world, std::optional<Box> area = {},
                                  size_t count = 1000) {
  std::vector<std::string> lines;
  for (const Hindrance& each : world.bottlenecks(area, count).worst) {
    lines.push_back(fmt::format("{} at {}: {}", name_of(each.cause), to_string(each.place),
                                format_amount(each.cost)));
  }
  return lines;
}

class Bottlenecks : public testing::Test {
 protected:
  // Sinks stand on the first row, a block apart.
  void put_sinks(int32_t first_x, int32_t count, std::string_view what = "sink") {
    for (int32_t i = 0; i < count; ++i) put(world, Position{first_x + 2 * i, 1, 0}, what);
  }

  Inspected world{small_pack()};
};

TEST_F(Bottlenecks, AreNoneWhileAllDemandIsMet) {
  put_row(world, {"source load=9", "wire", "sink"});
  step(world, 5);
  EXPECT_THAT(worst_of(world), IsEmpty());
}

TEST_F(Bottlenecks, OneShortageIsListedOnceAndEndsWithItsCause) {
  put_row(world, {"source", "cable", "cable", "cable"});
  put_sinks(1, 2);
  step(world, 5);
  EXPECT_THAT(worst_of(world), ElementsAre("shortage at 1 1 0: 3.000"));
  EXPECT_THAT(worst_of(world, Box{{2, 0, 0}, {9, 9, 9}}), ElementsAre("shortage at 3 1 0: 3.000"));
  EXPECT_THAT(worst_of(world, Box{{0, 0, 1}, {9, 9, 9}}), IsEmpty());
  set(world, {0, 0, 0}, "load", "2");
  step(world);
  EXPECT_THAT(worst_of(world), IsEmpty());
}

TEST_F(Bottlenecks, MachinesThatTouchWithoutAConduitCanBeShort) {
  put_row(world, {"source", "sink load=2"});
  step(world);
  EXPECT_THAT(worst_of(world), ElementsAre("shortage at 1 0 0: 3.000"));
}

TEST_F(Bottlenecks, AFullContactBetweenNetworksCountsWhereItStarves) {
  put_row(world, {"source load=9", "cable", "wire", "cable", "cable", "cable"});
  put_sinks(3, 2);
  step(world, 5);
  EXPECT_THAT(worst_of(world), ElementsAre("contact_full at 2 0 0: 7.000"));
  EXPECT_EQ(worst_of(world, Box{{5, 1, 0}, {5, 1, 0}}), worst_of(world));
}

TEST_F(Bottlenecks, AProducersThinContactExplainsOnlyWhatItHoldsBack) {
  put_row(world, {"source", "wire", "wire", "wire"});
  put_sinks(1, 2);
  step(world, 5);
  EXPECT_THAT(worst_of(world),
              ElementsAre("contact_full at 1 0 0: 4.000", "shortage at 1 1 0: 3.000"));
  EXPECT_EQ(world.bottlenecks({}, 1).worst.at(0).machine, (Position{0, 0, 0}));
}

TEST_F(Bottlenecks, ConsumersOwnContactsGoWorstFirst) {
  put(world, Box{{0, 0, 0}, {5, 0, 0}}, "tube");
  put(world, Box{{0, -1, 0}, {5, -1, 0}}, "source");
  put_sinks(0, 1);
  put_sinks(2, 1, "sink load=0.1");
  put_sinks(4, 1, "sink load=2");
  step(world, 5);
  EXPECT_THAT(worst_of(world),
              ElementsAre("contact_full at 4 0 0: 11.500", "contact_full at 0 0 0: 4.500"));
  EXPECT_THAT(worst_of(world, {}, 1), ElementsAre("contact_full at 4 0 0: 11.500"));
}

TEST_F(Bottlenecks, TakeNoWorkForTheSizeOfAGrid) {
  put(world, Box{{0, 0, 0}, {3999, 0, 0}}, "cable");
  put(world, Position{-1, 0, 0}, "source");
  put_sinks(0, 2000);
  step(world, 2);
  const Hindrances found = world.bottlenecks(Box{{1001, 0, -9}, {1100, 9, 9}}, 10);
  ASSERT_EQ(found.worst.size(), 1);
  EXPECT_EQ(found.worst[0].place, (Position{1002, 1, 0}));
  EXPECT_LT(found.steps, 5);
}

TEST_F(Bottlenecks, HoldUntilTheNextTickThoughTheirIslandIsBuiltAgain) {
  put_row(world, {"source", "cable", "sink load=2"});
  step(world, 5);
  put(world, Position{1, 1, 0}, "pump");
  ASSERT_TRUE(world.why({2, 0, 0}));
  EXPECT_THAT(worst_of(world), ElementsAre("shortage at 2 0 0: 3.000"));
  put(world, Position{2, 0, 0}, "stone");
  step(world, 5);
  EXPECT_THAT(worst_of(world), IsEmpty());
}

TEST(RandomBottlenecks, AreThereWhenDemandIsUnmetAndDoNotDependOnSleep) {
  constexpr Box arena{{-6, 0, -3}, {5, 1, 3}};
  size_t listed = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    RandomEdits random(seed, arena);
    Inspected sleeper(seed % 2 == 0 ? small_pack() : large_pack());
    Inspected waker(sleeper->content);
    waker->sleep = false;
    const auto apply = [&](const RandomEdit& edit) {
      edit.apply(sleeper);
      edit.apply(waker);
    };
    for (const RandomEdit& edit : seed < 4 ? random.grid(sleeper) : random.factory(sleeper))
      apply(edit);
    for (int round = 0; round < 60; ++round) {
      apply(random.on_grid(sleeper));
      std::ignore = sleeper.bottlenecks(arena, 10);  // Between an edit and its tick.
      const Tick ticks = 1 + random.below(20);
      apply({"", [&](Inspected& world) { step(world, ticks); }});
      const std::vector<std::string> worst = worst_of(sleeper);
      ASSERT_EQ(worst, worst_of(waker)) << "seed " << seed << ", round " << round;
      const auto is_short = [&](NetworkId id) { return sleeper.network(id).unmet > 0; };
      ASSERT_TRUE(!worst.empty() || std::ranges::none_of(sleeper.networks(), is_short)) << seed;
      listed += worst.size();
    }
  }
  EXPECT_GT(listed, 500);
}

}  // namespace
}  // namespace busbar

#include "server/simulation/tick/tick.hpp"
#include "tests/edits/workshop.hpp"

namespace busbar {
namespace {

using Placing = Workshop;

TEST_F(Placing, ALargeMachineTurnsWithItsFacingAndBreaksAsOne) {
  EXPECT_EQ(run("place -1 0 -1 station"), 6);
  EXPECT_EQ(type_at({1, 0, 0}), "station");
  EXPECT_EQ(run("setblock 1 0 0 air"), 6);
  EXPECT_EQ(type_at({-1, 0, -1}), "air");

  run("place -1 0 -1 station facing=east");
  EXPECT_EQ(type_at({0, 0, 1}), "station");
  EXPECT_EQ(type_at({1, 0, 0}), "air");
  run("set 0 0 1 facing west");
  refusal("set 0 0 1 facing north");
}

TEST_F(Placing, ALargeMachineIsOneMachineAndWorksOnlyWhileWhole) {
  world->options.keep_loaded = false;
  put(world, Position{-1, 0, 0}, "station");
  put(world, Box{{-1, 1, 0}, {-1, 1, 1}}, "cable");
  put(world, Position{-1, 2, 0}, "sink");
  step(world, 10);
  EXPECT_EQ(get(world, {1, 0, 1}, "total"), "230.000");

  unpin(world, {{0, 0}});
  unload_released(world);
  step(world, 10);
  pin(world, std::vector<ChunkPos>(1)).value();
  step(world, 1);
  EXPECT_EQ(get(world, {1, 0, 1}, "total"), "253.000");
}

TEST_F(Placing, EachShapeHasItsBlocks) {
  EXPECT_EQ(run("place box 0 0 0 2 2 2 stone"), 27);
  EXPECT_EQ(run("place hollow 10 0 0 13 3 3 stone"), 56);
  EXPECT_EQ(run("place hollow 20 0 0 23 0 3 stone"), 12);
  EXPECT_EQ(run("place line 0 10 0 7 12 -3 wire"), 13);
  EXPECT_EQ(get(world, {7, 12, -3}, "size"), "13");
  EXPECT_EQ(run("place box 30 0 0 33 0 3 bank"), 16);
  refusal("place box 40 0 0 42 0 3 bank");
}

TEST_F(Placing, ARouteGoesAroundWhatIsInTheWay) {
  run("place 0 0 0 source");
  run("place 10 0 0 sink");
  run("place box 5 -9 -2 5 9 2 stone");
  EXPECT_EQ(run("place route 0 0 0 10 0 0 wire"), 15);
  step(world, 2);
  EXPECT_EQ(get(world, {10, 0, 0}, "efficiency"), "1.000");

  run("place hollow 19 -1 -1 21 1 1 stone");
  refusal("place route 12 0 0 20 0 0 wire");
  refusal("place route 12 0 0 15 0 0 stone");
}

TEST_F(Placing, ARefusalNamesThePlaceAndTheReason) {
  using enum ErrorCode;
  run("place 3 0 0 stone");
  EXPECT_THAT(refusal("place line 0 0 0 9 0 0 wire"), is_refused(occupied, Position{3, 0, 0}));
  EXPECT_THAT(refusal("place 1 0 -1 station"), is_refused(occupied, Position{3, 0, 0}));
  EXPECT_THAT(refusal("place 0 32767 0 press"), is_refused(outside_world, Position{0, 32768, 1}));
  EXPECT_THAT(refusal("place box 0 1 0 10 1 10 wire", builder),
              is_refused(too_large, Position{10, 1, 10}));
  EXPECT_EQ(refusal("place 15 0 0 station", builder).position.value_or(Position()).x, 17);
  EXPECT_EQ(refusal("place 0 0 0 cell stored=1", builder).code, not_allowed);
  EXPECT_EQ(run("place line 0 0 0 9 0 0 wire replace"), 10);
}

TEST_F(Placing, ABuilderCannotBreakALargeMachineThatReachesOutOfView) {
  run("place 15 0 0 station");
  refusal("setblock 15 0 0 air", builder);
}

TEST_F(Placing, ABuilderCannotPasteALoadOrABudget) {
  run("place 0 0 0 source load=3 budget=50 priority=2");
  run("copy 0 0 0 0 0 0 strong", console_editor);
  EXPECT_EQ(refusal("paste strong 5 0 0", builder).code, ErrorCode::not_allowed);

  run("copy 0 0 0 0 0 0 plain", builder);
  run("paste plain 5 0 0", builder);
  EXPECT_EQ(get(world, {5, 0, 0}, "load"), "1.000");
  EXPECT_EQ(get(world, {5, 0, 0}, "priority"), "2");
}

}  // namespace
}  // namespace busbar

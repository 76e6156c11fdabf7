#include <fmt/core.h>
#include <gmock/gmock.h>

#include "server/simulation/tick/tick.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

class Why : public testing::Test {
 protected:
  // "CAUSE at X Y Z", and then any amount with its resource.
  std::string evaluation(Position position) {
    step(world, 5);
    const Explanation found = world.why(position).value();
    std::string text = fmt::format("{} at {}", name_of(found.cause), to_string(found.place));
    if (found.amount == 0) return text;
    return fmt::format("{}: {} {}", text, format_amount(found.amount),
                       world->content->resources[found.resource.value()].name);
  }

  Inspected world{small_pack()};
};

TEST_F(Why, ItRuns) {
  put_row(world, {"source", "cable", "sink"});
  EXPECT_EQ(evaluation({2, 0, 0}), "running at 2 0 0");
}

TEST_F(Why, ItIsOff) {
  put_row(world, {"sink enabled=false", "source", "sink load=0", "drain"});
  set_scale(world, find_type(*world->content, "drain").value(), 0).value();
  EXPECT_EQ(evaluation({0, 0, 0}), "off at 0 0 0");
  EXPECT_EQ(evaluation({2, 0, 0}), "off at 2 0 0");
  EXPECT_EQ(evaluation({3, 0, 0}), "off at 3 0 0");
}

TEST_F(Why, ItHasNoContact) {
  put_row(world, {"source", "cable", "sink west=out", "pipe", "pump"});
  EXPECT_EQ(evaluation({2, 0, 0}), "no_contact at 2 0 0");
  EXPECT_EQ(evaluation({4, 0, 0}), "no_contact at 4 0 0");
}

TEST_F(Why, ItsIslandFallsShort) {
  put_row(world, {"source", "cable", "sink"});
  put(world, Position{1, 1, 0}, "sink");
  EXPECT_EQ(evaluation({2, 0, 0}), "shortage at 2 0 0: 3.000 energy");
}

TEST_F(Why, AHigherPriorityTakesIt) {
  put_row(world, {"source", "cable", "sink"});
  put(world, Position{1, 1, 0}, "sink priority=1");
  EXPECT_EQ(evaluation({2, 0, 0}), "outranked at 1 1 0: 3.000 energy");
}

TEST_F(Why, ItsOwnContactIsFull) {
  put_row(world, {"source", "cable", "tube", "sink"});
  EXPECT_EQ(evaluation({3, 0, 0}), "contact_full at 2 0 0: 2.500 energy");
}

TEST_F(Why, AContactFurtherOffIsFull) {
  put_row(world, {"source", "cable", "cable", "tube", "cable", "cable", "sink"});
  set(world, {1, 0, 0}, "stored", "666.666");
  EXPECT_EQ(evaluation({6, 0, 0}), "contact_full at 3 0 0: 2.500 energy");
  EXPECT_EQ(evaluation({0, 0, 0}), "contact_full at 3 0 0: 2.500 energy");
}

TEST_F(Why, AFullContactIsNotBlamedWhenNothingMoreWaitsBehindIt) {
  put_row(world, {"source load=0.1", "cable", "tube", "cable", "sink"});
  EXPECT_EQ(evaluation({4, 0, 0}), "shortage at 4 0 0: 5.900 energy");
}

TEST_F(Why, ItLacksAnInput) {
  put_row(world, {"source load=0.1", "cable", "pump", "tank"});
  EXPECT_EQ(evaluation({2, 0, 0}), "lacks_input at 2 0 0: 1.900 energy");
}

TEST_F(Why, ItsInputDependsOnItsOwnOutput) {
  put_row(world, {"pump", "pipe", "turbine"});
  put(world, Box{{0, 1, 0}, {2, 1, 0}}, "cable");
  EXPECT_EQ(evaluation({0, 0, 0}), "needs_own_output at 0 0 0: 3.000 energy");
  EXPECT_EQ(evaluation({2, 0, 0}), "needs_own_output at 2 0 0: 4.000 water");
}

TEST_F(Why, ItsOutputIsBlocked) {
  put_row(world, {"source", "pump", "tank stored=200", "drain"});
  EXPECT_EQ(evaluation({1, 0, 0}), "output_blocked at 1 0 0: 6.000 water");
  EXPECT_EQ(evaluation({0, 0, 0}), "output_blocked at 0 0 0: 9.800 energy");
}

TEST_F(Why, ItsBudgetIsSpent) {
  put_row(world, {"source", "sink budget=10"});
  EXPECT_EQ(evaluation({1, 0, 0}), "budget_spent at 1 0 0");
}

TEST_F(Why, IsOnlyForLoadedMachines) {
  put_row(world, {"wire"});
  EXPECT_EQ(world.why({0, 0, 0}).error().message, "wire is not a machine");
  EXPECT_EQ(world.why({99, 0, 0}).error().code, ErrorCode::not_loaded);
}

}  // namespace
}  // namespace busbar

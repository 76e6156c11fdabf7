// The simulation by itself: its rights, its validator, and the console without a server.

#include "tests/edits/workshop.hpp"
#include "tests/simulation/kit/direct_console.hpp"

namespace busbar {
namespace {

using Front = Workshop;
using testing::Contains;
using testing::HasSubstr;

TEST_F(Front, OnlyTheHostMayMakeAnEditThatIsNotListedForPlayers) {
  const std::vector<Edit> edits{ChangeChunks{ChangeChunks::Action::load, {{0, 0}}},
                                SetOption{&WorldOptions::backends_only, true},
                                Scaled{find_type(world.content(), "source").value(), 1}};
  for (const Edit& edit : edits) {
    Editor player = backend("ada");
    EXPECT_EQ(world.apply(player, edit).error().code, ErrorCode::not_allowed);
    EXPECT_EQ(world.counts().effects, 0);
    EXPECT_TRUE(apply_as_host(world, edit));
    EXPECT_FALSE(world.take_batch().effects.empty());
  }
}

TEST_F(Front, ABuilderMaySetNoPropertyThatMakesResources) {
  run("place 0 0 0 source");
  run("place 1 0 0 cell");
  Editor editor = builder;
  for (const char* line : {"set 0 0 0 load 2", "set 0 0 0 budget 5", "set 1 0 0 Stored.energy 1"}) {
    EXPECT_EQ(world.apply(editor, parse_edit(line).value()).error().code, ErrorCode::not_allowed)
        << line;
  }
  EXPECT_EQ(world.apply(editor, Scale{"source", unit}).error().code, ErrorCode::not_allowed);
  run("set 0 0 0 priority 2", builder);
  EXPECT_EQ(get(world, {0, 0, 0}, "priority"), "2");
}

TEST_F(Front, TheValidatorFindsWhatIsBroken) {
  put_row(world, {"source", "wire", "cell"});
  step(world, 3);
  EXPECT_THAT(world.validate(), testing::IsEmpty());
  world->networks[0].pool = {.amount = -unit};
  world->topology.set_mark({1, 0, 0}, false);
  world->machines[0].whole = false;
  for (const char* fault : {"pool", "marked", "whole", "ledger"})
    EXPECT_THAT(world.validate(), Contains(HasSubstr(fault)));
}

TEST_F(Front, TheConsolesCommandsRunWithoutAServer) {
  for (const char* line : {"setblock 0 0 0 source", "setblock 1 0 0 sink", "scale source 0.5"})
    ASSERT_TRUE(console::run_command(world, line)) << line;
  step(world, 2);
  EXPECT_EQ(console::run_command(world, "get 1 0 0 total")->value, "11.000");
  EXPECT_EQ(console::run_command(world, "why 1 0 0")->value["cause"], "shortage");
  EXPECT_THAT(console::run_command(world, "backup there").error().message, HasSubstr("unknown"));
}

}  // namespace

}  // namespace busbar

// What one builder may pile up, and what is left of the history after a flood.

#include <fmt/core.h>

#include "tests/edits/workshop.hpp"
#include "tests/simulation/kit/twins.hpp"

namespace busbar {
namespace {

using testing::HasSubstr;

struct Growth : Workshop {
  Editor eve{.name = "eve"};
};

TEST_F(Growth, StopsAtABuildersLimitsUntilSomethingIsRemoved) {
  eve.limits = {.blocks_per_builder = 30, .machines_per_builder = 10, .chunks_per_builder = 2};
  run("fill 0 0 0 9 0 0 cell", eve);
  EXPECT_THAT(refusal("place 0 1 0 cell", eve).message, HasSubstr("10 machines"));
  run("place 16 0 0 cable", eve);
  EXPECT_THAT(refusal("place 32 0 0 cable", eve).message, HasSubstr("2 chunks"));
  EXPECT_THAT(refusal("fill 0 2 0 9 3 0 cable", eve).message, HasSubstr("30 blocks"));

  run("rollback eve 1h");
  run("fill 32 0 0 41 0 0 cell", eve);
}

TEST_F(Growth, StopsAtTheWorldsMemoryForEverybodyButRemovalsGoOn) {
  Editor game = backend("game");
  game.limits.world_bytes = size_t{1} << 20;
  run("fill 0 0 0 39 0 39 cell", game);
  EXPECT_THAT(refusal("fill 0 1 0 39 1 39 cell", game).message, HasSubstr("1 MiB of memory"));
  run("fill 0 0 0 39 0 39 air", game);
  run("fill 0 1 0 39 1 39 cell", game);
}

TEST_F(Growth, EachBuilderHasTheirOwnRoomForBlueprints) {
  eve.limits.blueprint_bytes_per_builder = 1000;
  run("fill 0 0 0 31 0 0 cable");
  run("copy 0 0 0 31 0 0 one", eve);
  EXPECT_THAT(refusal("copy 0 0 0 31 0 0 two", eve).message, HasSubstr("a builder's blueprints"));
  run("copy 0 0 0 31 0 0 one", {.name = "ada", .limits = eve.limits});
}

TEST_F(Growth, AHistoryFullOfTheLastDayRefusesEditsAndLaterSaysWhatItLacks) {
  eve.limits.history_entries_per_builder = 10;
  for (int x = 0; x <= 10; ++x) run(fmt::format("place {} 0 0 cable", x), eve);
  EXPECT_EQ(refusal("place 0 1 0 cable", eve).code, ErrorCode::busy);

  world.begin_batch(100'000);
  run("place 0 1 0 cable", eve);
  EXPECT_FALSE(try_edit(world, backend("ada"), "rollback eve 1h").value().incomplete);
  EXPECT_TRUE(try_edit(world, backend("ada"), "rollback eve 2d").value().incomplete);
}

TEST_F(Growth, ARollbackPastTheWorldsHistorySaysSo) {
  run("place 0 0 0 cable", eve);
  world.begin_batch(5000);
  world.trim_history(1000, SIZE_MAX);
  EXPECT_FALSE(try_edit(world, backend("ada"), "rollback eve 1h").value().incomplete);
  EXPECT_TRUE(try_edit(world, backend("ada"), "rollback eve 2h").value().incomplete);
}

TEST(Flood, DisplacesOnlyItsOwnHistoryAndCanBeRolledBackAfterARestart) {
  SavedWorld saved(*small_pack());
  apply_as_host(*saved, SetOption{&WorldOptions::keep_loaded, true}).value();
  const Editor eve{.name = "eve", .limits = {.history_entries_per_builder = 200}};
  const Box area{{0, 0, 0}, {15, 4, 15}};
  try_edit(*saved, backend("ada"), "fill 0 0 0 15 0 0 cable").value();
  const Arrangement before = arrangement_of(*saved, area);
  try_edit(*saved, eve, "fill 3 0 0 5 0 0 air").value();
  for (int round = 0; round < 70; ++round) {
    try_edit(*saved, eve, fmt::format("fill 0 4 0 15 4 15 cell priority={}", round)).value();
    (*saved).trim_history(0, 400);
    if (round % 9 == 0) saved.save();
  }
  saved.commit();
  saved.save();
  saved.recover();

  EXPECT_EQ((*saved)->builders.total_of("eve").machines, 256);
  EXPECT_FALSE(try_edit(*saved, backend("root"), "rollback eve 1h").value().incomplete);
  EXPECT_EQ(arrangement_of(*saved, area), before);
  EXPECT_EQ(try_edit(*saved, backend("ada"), "undo").value().blocks, 16);
}

TEST_F(Growth, ARollbackLeavesWhatIsAlreadyAsItWas) {
  run("place 0 0 0 source budget=5");
  run("place 1 0 0 cell");
  run("setblock 0 0 0 air", backend("eve"));
  run("undo", backend("eve"));
  run("place 5 0 0 cable", eve);
  step(world, 10);

  EXPECT_EQ(run("rollback eve 1h"), 1);
  EXPECT_EQ(get(world, {}, "budget"), "0.000");
  const Outcome second = try_edit(world, backend("ada"), "rollback eve 1h").value();
  EXPECT_EQ(second.blocks + second.skipped, 0);
}

TEST_F(Growth, ABuildersExtractIsInTheHistoryButIsNoStep) {
  run("place 0 0 0 cell stored=5");
  run("extract 0 0 0 1", eve);
  ASSERT_EQ(world.changes_at({}).size(), 2);
  EXPECT_EQ(world.changes_at({})[0].entry->purpose, Purpose::extract);
  EXPECT_EQ(refusal("undo", eve).code, ErrorCode::not_found);
  EXPECT_EQ(run("undo"), 1);
}

TEST_F(Growth, AnUndoThatABuilderCouldNeverMakeIsPassedOver) {
  run("place 0 5 0 cable", builder);
  run("fill 0 0 0 15 0 15 cable", backend("bob"));
  EXPECT_EQ(try_edit(world, builder, "undo").value().skipped, 256);
  EXPECT_EQ(run("undo", builder), 1);
}

TEST(PausedTriggers, CountNoTicksAndComeBackTheSameFromTheJournalAndTheSave) {
  SavedWorld saved(*small_pack());
  put(*saved, Position(), "cable");
  Editor eve{.name = "eve"};
  (*saved).apply(eve, AddTrigger{"slow", "when 0 0 0 block = cable for 10"}).value();
  saved.commit();
  step(*saved, 4);
  apply_as_host(*saved, TriggersPaused{"eve"}).value();
  saved.commit();
  step(*saved, 50);
  saved.commit();
  const uint64_t paused = (*saved).hash();
  saved.recover();
  EXPECT_EQ((*saved).hash(), paused);
  saved.save();
  saved.recover();
  EXPECT_EQ((*saved).hash(), paused);

  apply_as_host(*saved, TriggersPaused{"eve", false}).value();
  step(*saved, 5);
  EXPECT_EQ((*saved).triggers()[0].image.fired, 0);
  step(*saved);
  EXPECT_EQ((*saved).triggers()[0].image.fired, 1);
}

TEST(Attribution, CountsEachSolveForWhoSetItOff) {
  Inspected world(small_pack());
  for (int x = 0; x < 200; ++x) put(world, Position{x, 0, 0}, x % 2 == 0 ? "cable" : "wire");
  put(world, Position{0, 9, 0}, "cable");
  step(world);
  world.attribute_to("");
  put(world, Position{0, 10, 0}, "cell");
  world.attribute_to("ada");
  put(world, Position{100, 0, 0}, "air");
  world.attribute_to("eve");
  Profile profile{[] { return std::chrono::nanoseconds(); }};
  world.advance(world.tick() + 1, &profile);
  EXPECT_LT(profile.solved["ada"], 5);
  EXPECT_GT(profile.solved["eve"], 300);
}

}  // namespace
}  // namespace busbar

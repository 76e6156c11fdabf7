#include "server/simulation/edits/reversal.hpp"
#include "tests/edits/workshop.hpp"

namespace busbar {
namespace {

using Undo = Workshop;

TEST_F(Undo, IsEachPlayersOwn) {
  run("place 0 0 0 wire");
  run("place 1 0 0 stone", builder);
  run("undo");
  EXPECT_EQ(type_at({0, 0, 0}), "air");
  EXPECT_EQ(type_at({1, 0, 0}), "stone");
  EXPECT_EQ(refusal("undo").code, ErrorCode::not_found);
  EXPECT_EQ(refusal("redo", builder).code, ErrorCode::not_found);

  run("place 2 0 0 wire");
  EXPECT_EQ(refusal("redo").code, ErrorCode::not_found);
}

TEST_F(Undo, LeavesAndReportsWhatOthersHaveChanged) {
  run("place line 0 0 0 4 0 0 wire");
  run("setblock 1 0 0 stone", builder);
  run("set 3 0 0 enabled false", builder);
  const Outcome outcome = try_edit(world, backend("ada"), "undo").value();
  EXPECT_EQ(outcome.blocks, 3);
  EXPECT_THAT(outcome.skipped_at, testing::ElementsAre(Position{1, 0, 0}, Position{3, 0, 0}));
  EXPECT_EQ(type_at({1, 0, 0}), "stone");
  EXPECT_EQ(type_at({3, 0, 0}), "wire");
}

TEST_F(Undo, RestoresNoPartOfALargeMachineWhoseRoomIsTaken) {
  run("place 0 0 0 station");
  run("setblock 0 0 0 air");
  run("place 2 0 1 stone", builder);
  EXPECT_EQ(run("undo"), 0);
  EXPECT_EQ(type_at({0, 0, 0}), "air");
}

TEST_F(Undo, BringsABlockBackEmpty) {
  run("place 0 0 0 cell stored=200 priority=4");
  run("setblock 0 0 0 air");
  run("undo");
  EXPECT_EQ(get(world, {0, 0, 0}, "stored"), "0.000");
  EXPECT_EQ(get(world, {0, 0, 0}, "priority"), "4");
  run("undo");
  run("redo");
  EXPECT_EQ(get(world, {0, 0, 0}, "stored"), "0.000");
}

TEST_F(Undo, OfASettingKeepsTheContents) {
  run("place 0 0 0 cell stored=200");
  run("set 0 0 0 priority 4");
  run("undo");
  EXPECT_EQ(get(world, {0, 0, 0}, "priority"), "0");
  EXPECT_EQ(get(world, {0, 0, 0}, "stored"), "200.000");
}

TEST_F(Undo, GoesBackOnlySoFar) {
  for (size_t x = 0; x <= EditHistory::undo_depth; ++x) run(fmt::format("place {} 0 0 stone", x));
  for (size_t i = 0; i < EditHistory::undo_depth; ++i) run("undo");
  refusal("undo");
  EXPECT_EQ(type_at({0, 0, 0}), "stone");
}

TEST_F(Undo, ARollbackKeepsToItsPlayerTimeAndRadius) {
  run("place line 0 0 0 9 0 0 wire");
  run("place 0 1 0 stone", builder);
  world->batch.unix_seconds += 3600;
  run("fill 0 0 0 9 0 0 air", builder);
  run("place 1 0 0 cell", builder);

  EXPECT_EQ(refusal("rollback ada 1d", builder).code, ErrorCode::not_allowed);
  EXPECT_EQ(run("rollback Bob 10m 0 0 0 4"), 5);
  EXPECT_EQ(get(world, {1, 0, 0}, "size"), "5");
  EXPECT_EQ(type_at({0, 1, 0}), "stone");
  run("rollback bob 2h");
  EXPECT_EQ(get(world, {1, 0, 0}, "size"), "10");
  EXPECT_EQ(type_at({0, 1, 0}), "air");

  std::vector<std::string> history;
  for (const BlockChange& change : world.changes_at({0, 1, 0})) {
    history.push_back(fmt::format("{} {} {}", change.entry->player, name_of(change.entry->purpose),
                                  world->type(change.after).name));
  }
  EXPECT_THAT(history, testing::ElementsAre("ada rollback air", "bob edit stone"));
}

TEST_F(Undo, ReachesBlocksWhoseLaterChangesWereTakenBack) {
  run("place line 0 0 0 4 0 0 wire", backend("cyd"));
  run("fill 0 0 0 4 0 0 stone");
  run("setblock 1 0 0 station", builder);
  run("setblock 4 0 0 stone", builder);
  EXPECT_EQ(run("rollback bob 1h", backend("admin")), 7);
  EXPECT_EQ(run("rollback ada 1h", backend("admin")), 5);
  run("undo", backend("admin"));
  EXPECT_EQ(run("rollback ada 1h", backend("admin")), 5);
  EXPECT_EQ(get(world, {0, 0, 0}, "size"), "5");

  run("setblock 0 0 0 stone", builder);
  run("undo", builder);
  run("setblock 1 0 0 wire", builder);
  EXPECT_EQ(run("undo", backend("cyd")), 4);
}

TEST_F(Undo, OfAMoveIsSkippedOnceThatOfALaterMoveWas) {
  run("place 0 0 0 cell");
  run("move 0 0 0 0 0 0 1 0 0");
  run("move 1 0 0 1 0 0 2 0 0");
  run("move 2 0 0 2 0 0 3 0 0", builder);
  EXPECT_EQ(run("undo"), 0);
  EXPECT_EQ(run("undo"), 0);
  EXPECT_EQ(type_at({0, 0, 0}), "air");
}

TEST_F(Undo, ARollbackMakesNoSecondBlockOfOneThatWasMovedTwice) {
  run("place 0 0 0 cell", backend("cyd"));
  world->batch.unix_seconds += 3600;
  run("move 0 0 0 0 0 0 1 0 0", builder);
  run("move 1 0 0 1 0 0 2 0 0");
  run("rollback * 1m", backend("admin"));
  run("move 0 0 0 0 0 0 2 0 0");
  run("rollback ada 1m", backend("admin"));
  EXPECT_EQ(arrangement_of(world, {{0, 0, 0}, {3, 0, 0}}).pieces.size(), 1);
}

TEST_F(Undo, ARollbackOfAMoveKeepsALargeMachineThatLooksUntouched) {
  run("place 0 0 0 well", backend("cyd"));
  world->batch.unix_seconds += 3600;
  run("setblock 0 0 0 pylon");
  run("move 0 0 0 0 0 0 3 0 0");
  run("place 0 0 0 well");
  run("setblock 0 0 0 air");
  run("undo");
  run("rollback ada 1m", backend("admin"));
  EXPECT_EQ(type_at({1, 0, 0}), "well");
  EXPECT_EQ(type_at({3, 0, 0}), "air");
}

TEST_F(Undo, ARollbackCarriesNoLinkBackThatWasMadeAfterTheMove) {
  run("place line 0 0 0 3 0 0 pylon", backend("cyd"));
  run("move 0 0 0 3 0 0 0 1 0");
  run("link 0 1 0 3 1 0");
  run("rollback ada 1h", backend("admin"));
  EXPECT_EQ(get(world, {0, 0, 0}, "links"), "0");
}

TEST_F(Undo, ARollbackGivesEachBlockItsOwnContents) {
  world->options.restore_contents = true;
  run("setblock 0 0 0 cell priority=1 stored=10");
  run("setblock 0 0 0 cell priority=2 stored=20");
  world->batch.unix_seconds += 3600;
  run("undo");
  run("redo");
  run("rollback ada 1m", backend("admin"));
  EXPECT_EQ(get(world, {0, 0, 0}, "priority"), "2");
  EXPECT_EQ(get(world, {0, 0, 0}, "stored"), "20.000");
}

TEST_F(Undo, ARollbackCarriesBackWhatAnUndoHadRestored) {
  world->options.restore_contents = true;
  run("place 0 0 0 cell stored=10", backend("cyd"));
  run("setblock 0 0 0 air");
  run("undo");
  run("move 0 0 0 0 0 0 1 0 0");
  run("rollback ada 1h", backend("admin"));
  EXPECT_EQ(get(world, {0, 0, 0}, "stored"), "10.000");
}

TEST_F(Undo, ForgetsWhatIsPastTheRetention) {
  run("place 0 0 0 stone");
  world->history.pages();
  world->batch.unix_seconds = 100;
  run("place 1 0 0 stone");
  world->history.trim(50, SIZE_MAX);
  EXPECT_TRUE(world.changes_at({0, 0, 0}).empty());
  run("undo");
  refusal("undo");
}

}  // namespace
}  // namespace busbar

// What operators do while a move has not ended.

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "tests/cluster/halted_move.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

TEST(MidMove, ATargetIsNotDrainedWhileItsCopyMayBeTheOneThatCounts) {
  HaltedMove move("given_up", 30);
  move.cluster.kill(source);
  EXPECT_FALSE(move.await_success());
  EXPECT_THAT(move.cluster.refusal(target, "cluster drain"), HasSubstr("still has world"));
  move.cluster.start(source);
  move.expect_everything_at(target);
}

TEST(MidMove, TheSourcesCopyOutlastsATargetThatIsLostForGood) {
  HaltedMove move("verified", 2);
  Cluster& cluster = move.cluster;
  cluster.kill(target);
  move.halted().signal(SIGCONT);
  EXPECT_FALSE(move.await_success());
  await_that("the target is down", [&] {
    return cluster[source].command("cluster status")["nodes"][1]["state"] == "down";
  });
  ASSERT_TRUE(cluster.has_copy(source));
  EXPECT_THAT(cluster.refusal(source, "world load world"), HasSubstr("its node n1 is down"));

  cluster[source].command("cluster forget world");
  cluster[source].command("world load world");
  move.scribe->expect_all_at(cluster[cluster.sole_owner()]);
}

TEST(MidMove, TheTargetsCopyOutlastsAnotherWorldOfThatName) {
  HaltedMove move("given_up", 2);
  Cluster& cluster = move.cluster;
  cluster.kill(source);
  EXPECT_FALSE(move.await_success());
  await_that("the source is down",
             [&] { return cluster.listing(bystander)["available"] == false; });
  cluster[bystander].command("cluster forget world");
  cluster[bystander].command("world create world n2");
  await_that("it has made way", [&] { return !cluster.has_copy(target); });
  EXPECT_TRUE(exists(cluster.volume(target).path() / "aside/world.1/save.db"));
}

TEST(MidMove, TheTargetsCopyOutlastsASourceThatComesBackDamaged) {
  HaltedMove move("verified", 30);
  Cluster& cluster = move.cluster;
  cluster.kill(source);
  EXPECT_FALSE(move.await_success());
  const std::filesystem::path folder = cluster.volume(source).path() / "worlds/world";
  remove(folder / "journal.db-wal");
  std::ofstream(folder / "journal.db") << "this is no journal";
  cluster.start(source);
  await_that("the target has judged its copy", [&] {
    cluster[target].command("world list");
    return !cluster.has_copy(target) || cluster[target].process().log().contains("is not served");
  });
  ASSERT_TRUE(cluster.has_copy(target));

  cluster[source].stop();
  cluster.kill(source);
  await_that("the source is down", [&] { return cluster.listing(target)["available"] == false; });
  cluster[target].command("cluster forget world");
  cluster[target].command("world load world");
  move.scribe->expect_all_at(cluster[cluster.sole_owner()]);
}

TEST(MidMove, ATargetDoesNotWaitOnForASilentSourceOnceTheMoveIsOff) {
  HaltedMove move("copied", 2);
  EXPECT_FALSE(move.await_success());
  move.cluster[bystander].command("cluster forget world");
  move.cluster[bystander].command("world create world n1");
  EXPECT_EQ(move.cluster.listing(bystander)["node"], "n1");
  move.cluster.kill(source);  // Its clients are waiting.
}

TEST(MidMove, TheClockOfAWorldThatStandsCannotBeSet) {
  HaltedMove move("complete", 30);
  for (const char* line : {"tick freeze", "tick unfreeze", "tick step"})
    EXPECT_THAT(move.cluster.refusal(source, line), HasSubstr("being moved"));
  move.halted().signal(SIGCONT);
  EXPECT_TRUE(move.await_success());
}

TEST(MidMove, ABackupOfACopyThatIsGivenUpCanBeServed) {
  HaltedMove move("given_up", 30);
  move.cluster.etcd().kill();
  move.halted().signal(SIGCONT);
  const TemporaryFolder backup;
  move.cluster[source].command("backup " + backup.path().string());
  Server restored(backup);
  move.cluster.kill(source);
  move.scribe->expect_all_at(restored);
}

SQLite::Database open_targets_save(const Cluster& cluster) {
  return {cluster.volume(target).path() / "worlds/world/save.db", SQLite::OPEN_READWRITE};
}

TEST(MidMove, ACopyWhoseHashDiffersIsRefused) {
  HaltedMove move("received", 30);
  open_targets_save(move.cluster).exec("DELETE FROM chunks; DELETE FROM sections");
  move.halted().signal(SIGCONT);
  EXPECT_THAT(move.cluster[bystander].process().read_line(), HasSubstr("has the hash"));
  move.expect_everything_at(source);
}

TEST(MidMove, AnOwnerThatFailsToOpenItsCopyTriesAgain) {
  HaltedMove move("owner", 30);
  {
    SQLite::Database save = open_targets_save(move.cluster);
    save.exec("BEGIN IMMEDIATE");
    move.halted().signal(SIGCONT);
    EXPECT_THAT(move.cluster[bystander].process().read_line(), HasSubstr("has not opened it"));
  }
  move.expect_everything_at(target);
}

TEST(MidMove, AStopThatDrainsEndsInTime) {
  Cluster cluster;
  cluster.config().cluster += "\nstop_drain_seconds = 2";
  cluster.start_all({{{"BUSBAR_TEST_HALT_AT=given_up"}}});
  Process& stopping = cluster[source].process();
  stopping.signal(SIGTERM);
  stopping.await_log("halting at the step");
  stopping.await_halt();
  cluster.etcd().kill();
  stopping.signal(SIGCONT);
  EXPECT_EQ(stopping.await_exit(), 0);

  cluster.etcd().start();
  cluster.start(source);
  EXPECT_EQ(cluster.sole_owner(), target);
}

}  // namespace
}  // namespace busbar::test

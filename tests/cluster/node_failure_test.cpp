// Nodes that are killed, paused, or started on the wrong files.

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tests/cluster/halted_move.hpp"
#include "tests/integration/player.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

size_t index_of(std::string_view step) {
  return std::ranges::find(steps(), step, &Step::name) - steps().begin();
}

std::vector<std::string> step_names() {
  std::vector<std::string> names;
  std::ranges::transform(steps(), std::back_inserter(names), &Step::name);
  return names;
}

struct KillAtStep : testing::TestWithParam<std::string> {
  // The move goes through if it has got as far as that.
  static void kill(size_t victim, std::string_view point_of_no_return) {
    HaltedMove move(GetParam(), 30);
    move.cluster.kill(victim);
    if (move.step.at != victim) move.halted().signal(SIGCONT);
    EXPECT_FALSE(move.await_success());
    move.cluster.start(victim);
    move.expect_everything_at(index_of(GetParam()) >= index_of(point_of_no_return) ? target
                                                                                   : source);
  }
};

TEST_P(KillAtStep, OfTheSourceLeavesOneOwnerWithEverything) { kill(source, "given_up"); }
TEST_P(KillAtStep, OfTheTargetLeavesOneOwnerWithEverything) { kill(target, "verified"); }

INSTANTIATE_TEST_SUITE_P(Move, KillAtStep, testing::ValuesIn(step_names()),
                         [](const auto& each) { return each.param; });

struct PauseAtStep : testing::TestWithParam<std::string> {};

TEST_P(PauseAtStep, ForLongerThanTheLeaseLosesNothing) {
  HaltedMove move(GetParam(), 2);
  EXPECT_FALSE(move.await_success());  // The caller gives up as the lease runs out.

  // If the other node may run the world meanwhile it does, and the paused one must not undo that.
  const bool runs_on = move.step.at == target ? GetParam() != "owner" : GetParam() == "handed_over";
  std::optional<Scribe> second;
  if (runs_on) second.emplace(move.cluster, source + target - move.step.at, 1);
  move.halted().signal(SIGCONT);

  move.scribe->await_more_edits();
  const bool goes_through = index_of(GetParam()) >= index_of("verified");
  const size_t owner = goes_through ? target : source;
  if (second) second->expect_all_at(move.cluster[move.cluster.sole_owner()]);
  move.expect_everything_at(owner);
}

INSTANTIATE_TEST_SUITE_P(Move, PauseAtStep,
                         testing::Values("received", "complete", "verified", "given_up",
                                         "handed_over", "owner"),
                         [](const auto& each) { return each.param; });

void copy_volume(const TemporaryFolder& from, const TemporaryFolder& to) {
  fs::remove_all(to.path());
  fs::copy(from.path(), to.path(), fs::copy_options::recursive);
}

TEST(OldVolume, FromBeforeAMoveIsNotServed) {
  Cluster cluster;
  cluster.config().cluster = "lease_seconds = 3";
  cluster.start_all();
  const Bots bots(cluster[2], 120);
  Scribe scribe(cluster);
  const TemporaryFolder snapshot;
  cluster[0].command("save-off");
  cluster[0].command("save-all flush");
  copy_volume(cluster.volume(0), snapshot);
  cluster[0].command("save-on");
  scribe.await_more_edits();
  cluster[0].command("world move world n1");
  scribe.await_more_edits();

  cluster.kill(0);
  copy_volume(snapshot, cluster.volume(0));
  EXPECT_THAT(cluster.start(0).process().log(),
              HasSubstr("it has epoch 1, and the world has epoch 2 on the volume of n1"));
  EXPECT_EQ(cluster.sole_owner(), 1);
  EXPECT_TRUE(exists(cluster.volume(0).path() / "aside/world.1/save.db"));

  // Nor when the world has come back, and the record names this volume again.
  cluster[1].command("world move world n0");
  scribe.await_more_edits();
  scribe.expect_all_at(cluster[cluster.sole_owner()]);
  cluster.stop_all();
  copy_volume(snapshot, cluster.volume(0));
  cluster.start(0);
  EXPECT_EQ(cluster.listing(0)["available"], false);
  EXPECT_THAT(cluster.refusal(0, "hash"), HasSubstr("the world has epoch 3 on this volume"));

  // Until an operator says that this is all that is left.
  cluster[0].command("cluster forget world");
  cluster[0].command("world load world");
  EXPECT_EQ(cluster.sole_owner(), 0);
  EXPECT_EQ(cluster.listing(0)["epoch"], 4);
  cluster.stop_all();
}

TEST(OldVolume, ACopyOfOneThatRunsServesNothing) {
  Cluster cluster;
  cluster.start(0).command("save-off");
  copy_volume(cluster.volume(0), cluster.volume(1));
  cluster.launch(1).process().await_log("the node n0 runs on this volume or on a copy of it");
  EXPECT_THAT(cluster[1].process().log(), testing::Not(HasSubstr("at tick")));
}

TEST(Opening, ThatFailsForAWhileIsTriedAgain) {
  Cluster cluster;
  cluster.start(0).command("setblock 0 0 0 lamp");
  for (const char* name : {"save.db", "journal.db"}) {
    cluster.stop_all();
    const fs::path file = cluster.volume(0).path() / "worlds/world" / name;
    const fs::path away = cluster.volume(1).path() / name;
    fs::rename(file, away);
    fs::create_directory(file);
    cluster.start(0);
    EXPECT_EQ(cluster.listing(0)["available"], false) << name;
    fs::remove(file);
    fs::rename(away, file);
    EXPECT_EQ(cluster.sole_owner(), 0);
  }
  EXPECT_EQ(cluster[0].command("get 0 0 0 block"), "lamp");
}

// Each try waits a quarter of a second for the lock, so the next is due ten times as late.
TEST(Opening, ThatIsSlowToFailIsTriedRarely) {
  Cluster cluster;
  cluster.start(0);
  cluster.stop_all();
  const fs::path journal = cluster.volume(0).path() / "worlds/world/journal.db";
  std::optional<SQLite::Database> holder(std::in_place, journal, SQLite::OPEN_READWRITE);
  holder->exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  const int watch = inotify_init1(IN_CLOEXEC);
  ASSERT_GE(inotify_add_watch(watch, journal.c_str(), IN_OPEN), 0);

  const auto start = std::chrono::steady_clock::now();
  cluster.launch(0);
  for (int tries = 0; tries < 2; ++tries) {
    inotify_event event{};
    ASSERT_GT(read(watch, &event, sizeof event), 0);
  }
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::seconds(2));
  close(watch);
  holder.reset();
  EXPECT_EQ(cluster.sole_owner(), 0);
}

TEST(Opening, OfADamagedWorldLeavesItUnavailable) {
  Cluster cluster;
  cluster.start(0);
  cluster.stop_all();
  std::ofstream(cluster.volume(0).path() / "worlds/world/journal.db") << "this is no journal";
  cluster.start(0);
  EXPECT_EQ(cluster.listing(0)["available"], false);
  EXPECT_THAT(cluster.listing(0)["error"], HasSubstr("journal.db"));
}

TEST(DeadNode, ItsWorldsAreUnavailableUntilAnotherNodeHasItsVolume) {
  Cluster cluster;
  cluster.config().cluster = "lease_seconds = 2";
  cluster.start_all();
  cluster[0].command("setblock 0 0 0 lamp");
  EXPECT_THAT(cluster.refusal(1, "cluster forget world"), HasSubstr("is available"));
  cluster.kill(0);
  await_that("its lease runs out", [&] { return cluster.listing(1)["available"] == false; });
  const nlohmann::json status = cluster[1].command("cluster status");
  EXPECT_EQ(status["unavailable"], nlohmann::json{"world"});
  EXPECT_EQ(status["nodes"][0]["state"], "down");
  EXPECT_THAT([&] { Player(cluster[1], "ada"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("its node n0 is down")));
  EXPECT_THAT(cluster.refusal(1, "world move world n1"), HasSubstr("its node n0 is down"));
  EXPECT_THAT(cluster.refusal(1, "world create world"), HasSubstr("exists already"));

  cluster[2].stop();
  copy_volume(cluster.volume(0), cluster.volume(2));
  cluster.start(2);
  EXPECT_EQ(cluster.sole_owner(), 2);
  EXPECT_EQ(cluster[1].command("get 0 0 0 block"), "lamp");
  cluster.stop_all();
}

}  // namespace
}  // namespace busbar::test

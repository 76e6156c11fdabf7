// Nodes that are killed, paused, or started on the wrong files.

#include <gmock/gmock.h>

#include <csignal>

#include "tests/cluster/scribe.hpp"
#include "tests/integration/player.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr size_t source = 0;
constexpr size_t target = 1;
constexpr size_t bystander = 2;

struct Step {
  std::string name;
  size_t at;  // The node that takes it.
};

// In their order.
const std::vector<Step>& steps() {
  static const std::vector<Step> all{
      {"announced", source}, {"received", target},    {"copied", source},
      {"stopped", source},   {"complete", target},    {"verified", source},
      {"given_up", source},  {"handed_over", source}, {"owner", target}};
  return all;
}

size_t index_of(std::string_view step) {
  return std::ranges::find(steps(), step, &Step::name) - steps().begin();
}

// A cluster under load, whose move of the default world has halted at a step.
struct HaltedMove {
  HaltedMove(std::string_view step_name, int lease_seconds)
      : step(steps().at(index_of(step_name))) {
    cluster.config().cluster = "lease_seconds = " + std::to_string(lease_seconds);
    std::array<Cluster::Environment, Cluster::size> environments;
    environments.at(step.at) = {"BUSBAR_TEST_HALT_AT=" + step.name};
    cluster.start_all(environments);
    bots.emplace(cluster[bystander], 120);
    scribe.emplace(cluster);
    cluster[bystander].process().write("world move world n1\n");
    halted().await_log("halting at the step");
    halted().await_halt();
  }

  Process& halted() { return cluster[step.at].process(); }
  bool await_success() { return cluster[bystander].process().read_line().contains(R"("ok":true)"); }

  void expect_everything_at(size_t owner) {
    EXPECT_EQ(cluster.sole_owner(), owner);
    scribe->await_more_edits();
    scribe->expect_all_at(cluster[owner]);
    cluster[owner].command("audit");
    await_that("the other copy is gone",
               [&] { return !cluster.has_copy(source + target - owner); });
    cluster.stop_all();
  }

  Step step;
  Cluster cluster;
  std::optional<Bots> bots;
  std::optional<Scribe> scribe;
};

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

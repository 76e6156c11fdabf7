// Triggers, blueprints and the edit history across a stop or a crash.

#include "tests/host/rig.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

// How the host goes down between two commands.
enum class Outage : uint8_t { stop, crash, crash_after_a_save };

struct Across : Rig, testing::WithParamInterface<Outage> {
  void restart() {
    if (GetParam() == Outage::crash_after_a_save) run_all({"save-all"});
    GetParam() == Outage::stop ? stop() : crash();
    start();
  }
};

INSTANTIATE_TEST_SUITE_P(AnOutage, Across,
                         testing::Values(Outage::stop, Outage::crash, Outage::crash_after_a_save),
                         [](const auto& test) { return std::to_string(test.index); });

TEST_P(Across, ATriggersCommandRunsOnceWhateverTheTick) {
  start();
  run_all({"setblock 0 0 0 generator", "setblock 1 0 0 battery", "setblock 100 0 0 battery",
           "trigger add gift when 1 0 0 stored >= 200 for 2 do insert 100 0 0 7"});
  for (int tick = 1; tick <= 6; ++tick) {
    run_all({"tick step"});
    restart();
    EXPECT_THAT(run("trigger list"), HasSubstr(tick < 3 ? R"("fired":0)" : R"("fired":1)")) << tick;
    if (tick != 3) {
      EXPECT_EQ(run("get 100 0 0 stored"), tick < 3 ? "0.000" : "7.000") << tick;
    }
  }
}

TEST_P(Across, ATriggerWaitsForItsChunkAndKeepsItsCount) {
  start();
  run_all({"setblock 0 0 0 battery", "trigger add idle when 0 0 0 stored = 0 for 10", "tick step 6",
           "chunk unpin all", "tick step 100"});
  restart();
  EXPECT_THAT(run("trigger list"), HasSubstr("waiting"));
  run_all({"chunk pin 0 0", "tick step 3"});
  EXPECT_THAT(run("trigger list"), HasSubstr(R"("fired":0)"));
  run_all({"tick step"});
  EXPECT_THAT(run("trigger list"), HasSubstr(R"("fired":1)"));
}

TEST_P(Across, BlueprintsHistoryAndUndoRemain) {
  start();
  run_all({"place 15 0 15 power_station", "copy 15 0 15 15 0 15 plant", "paste plant 40 0 0",
           "paste plant 50 0 0", "undo", "chunk unpin all"});
  const std::string kept = run("blueprint export plant") + run("history 50 0 0");
  restart();
  EXPECT_EQ(run("blueprint export plant") + run("history 50 0 0"), kept);
  EXPECT_EQ(run("redo"), "6");
  for (int edits = 0; edits < 3; ++edits) EXPECT_EQ(run("undo"), "6");
  EXPECT_THAT(run("undo"), fails_with("nothing to undo"));
}

}  // namespace
}  // namespace busbar::test

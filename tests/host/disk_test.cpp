// A host on a disk that is full, or that others use too.

#include <fmt/core.h>

#include <atomic>
#include <future>
#include <thread>

#include "tests/host/rig.hpp"
#include "tests/storage/kit/faulty_disk.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct FullDisk : Rig {
  void TearDown() override { host.reset(); }

  std::future<std::string> run_aside(const std::string& line) {
    return std::async(std::launch::async, [this, line] { return run(line); });
  }

  FaultyDisk disk;
};

bool is_ready(const std::future<std::string>& answer) {
  return answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

TEST_F(FullDisk, PausesRefusesTasksAndResumesByItself) {
  settings.frozen = false;
  settings.max_uncommitted_batches = 5;
  start();
  disk.fill();
  auto answer = run_aside("setblock 0 0 0 wire");
  await_log("answers wait until the journal can be written");
  await_log("paused, and refusing tasks");

  const std::string tick = run("tick query");
  EXPECT_THAT(run("setblock 1 0 0 wire"), fails_with("paused until its disk can be written"));
  EXPECT_THAT(run("save-all"), fails_with("disk is full"));
  EXPECT_EQ(run("tick query"), tick);
  EXPECT_FALSE(is_ready(answer));

  disk.heal();
  EXPECT_EQ(answer.get(), "1");
  await_log("resumed");
  host.reset();
  disk.lose_power();
  start();
  EXPECT_EQ(run("get 0 0 0 block"), "wire");
  EXPECT_EQ(run("get 1 0 0 block"), "air");
}

TEST_F(FullDisk, ASaveAnswersWhatTheJournalCannotTake) {
  start();
  disk.fill("journal.db");
  auto answer = run_aside("setblock 0 0 0 wire");
  await_log("answers wait");
  EXPECT_FALSE(is_ready(answer));
  std::ignore = run("save-all");
  EXPECT_EQ(answer.get(), "1");

  disk.heal();
  run_all({"setblock 1 0 0 wire"});
  crash();
  start();
  EXPECT_EQ(run("get 0 0 0 size"), "2");
}

TEST_F(FullDisk, AFailedUnloadKeepsTheWorldRunning) {
  start();
  run_all({"setblock 0 0 0 wire", "setblock 40 0 0 battery stored=7", "chunk unpin 2 0"});
  disk.fill("save.db");
  EXPECT_THAT(run("world unload world"), fails_with("disk is full"));
  run_all({"setblock 1 0 0 wire", "tick step 3"});

  disk.heal();
  run_all({"world unload world", "world load world", "chunk pin 2 0"});
  EXPECT_EQ(run("get 0 0 0 size"), "2");
  EXPECT_EQ(run("get 40 0 0 stored"), "7.000");
}

TEST_F(FullDisk, AStopThatCannotSaveLosesNothingAcknowledged) {
  start();
  run_all({"setblock 0 0 0 generator", "setblock 1 0 0 battery", "tick step 5"});
  const std::string hash = run("hash");
  disk.fill();
  EXPECT_FALSE(host->close());
  host.reset();

  disk.lose_power();
  disk.heal();
  start();
  EXPECT_EQ(run("hash"), hash);
}

// Such a save must not stand in for batches, since the copy may have the save from before it.
TEST_F(FullDisk, ASaveDuringSaveOffLeavesNoGapInTheJournal) {
  start();
  run_all({"save-off", "save-all flush"});
  const fs::path copy = scratch.path / "copy/worlds/world";
  fs::create_directories(copy);
  fs::copy(save, copy);

  disk.fill("journal.db");
  auto answer = run_aside("setblock 0 0 0 wire");
  await_log("answers wait");
  run_all({"save-all"});
  disk.heal();
  EXPECT_EQ(answer.get(), "1");
  run_all({"setblock 1 0 0 wire"});

  fs::copy(journal, copy);
  fs::copy(journal.string() + "-wal", copy);
  EXPECT_THAT(problems_in(scratch.path / "copy"), IsEmpty());
}

using Sharing = Rig;

TEST_F(Sharing, AReaderHoldingTheFilesStopsNothing) {
  start();
  run_all({"setblock 0 0 0 wire"});
  auto reader = storage::open_world_files(save.parent_path(), storage::Access::read).value();
  run_all({"setblock 1 0 0 wire", "save-all flush", "setblock 2 0 0 wire"});
  stop();
  start();
  EXPECT_EQ(run("get 0 0 0 size"), "3");
  EXPECT_EQ(recover(reader).value().world->last_batch(), 1);
}

TEST_F(Sharing, ASecondServerIsRefused) {
  start();
  EXPECT_THAT(refusal(), HasSubstr("is in use by another Busbar process"));
  stop();
  EXPECT_EQ(refusal(), "it started");
}

// A running world in which another thread lengthens one wire, across chunks, all the while.
struct Copying : Rig {
  void SetUp() override {
    settings.frozen = false;
    settings.max_journal_effects = 10;
    start();
    run_all({"setblock -1 0 0 generator", "account set ada admin"});
    builder = std::jthread([this](const std::stop_token& stopped) {
      while (!stopped.stop_requested()) {
        EXPECT_EQ(run(fmt::format("setblock {} 0 0 wire", wires.load())), "1");
        ++wires;
        wires.notify_all();
      }
    });
  }

  int await_more_wires() {
    const int goal = wires + 20;
    for (int now = wires; now < goal; now = wires) wires.wait(now);
    return goal;
  }

  void expect_whole_copy(int least_wires) {
    builder = {};
    stop();
    EXPECT_THAT(problems_in(copy), IsEmpty());
    settings.data = copy;
    start();
    EXPECT_GE(std::stoi(run("get 0 0 0 size")), least_wires);
    EXPECT_THAT(run("account list"), HasSubstr("ada"));
  }

  const fs::path copy = scratch.path / "copy";
  std::atomic<int> wires = 0;
  std::jthread builder;
};

TEST_F(Copying, ABackupDuringEditsIsWhole) {
  const int before = await_more_wires();
  run_all({"backup " + copy.string()});
  EXPECT_THAT(run("backup " + copy.string()), fails_with("exists already"));
  expect_whole_copy(before);
}

TEST_F(Copying, ASlowCopyBetweenSaveOffAndSaveOnIsWhole) {
  const int before = await_more_wires();
  run_all({"save-off", "save-all flush"});
  const std::string held = read_bytes(save) + read_bytes(journal);
  fs::create_directories(copy / "worlds/world");
  for (const auto& [name, hash] : hash_files(data)) {
    const size_t half = fs::file_size(data / name) / 2;
    const std::string start = read_bytes(data / name).substr(0, half);
    await_more_wires();
    write_bytes(copy / name, start + read_bytes(data / name).substr(half));
  }
  EXPECT_TRUE(read_bytes(save) + read_bytes(journal) == held);
  run_all({"save-on"});
  expect_whole_copy(before);
  EXPECT_THAT(log(), Not(HasSubstr("failed")));
}

}  // namespace
}  // namespace busbar::test

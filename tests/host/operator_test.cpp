// What an operator does to a host's files and worlds.

#include <fmt/core.h>

#include <future>
#include <latch>

#include "tests/host/rig.hpp"
#include "tests/storage/kit/faulty_disk.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

struct Operator : Rig {
  void TearDown() override { host.reset(); }

  // Holds the save's strand until the latch is counted down.
  void hold_save(std::latch& released) {
    const auto hosted = host->find("world").value();
    host::await_on_strand(*hosted, [&](host::HostedWorld& self, host::Done<> done) {
      const auto wait = [&](storage::SaveFile&) {
        released.wait();
        return Result<>();
      };
      self.use_save(wait, [](const Result<>&) {});
      done({});
    }).value();
  }
};

TEST_F(Operator, OneDamagedWorldLeavesTheOthersRunningAndBackedUp) {
  start();
  run_all({"world create broken", "setblock 0 0 0 wire"});
  stop();
  write_bytes(data / "worlds/broken/save.db", "this is no save");
  start();
  EXPECT_EQ(run("get 0 0 0 block"), "wire");
  EXPECT_THAT(run("world list"), HasSubstr(R"("available":false,"error":")"));
  EXPECT_THAT(run("world use broken"), fails_with("not a database"));
  run_all({"backup " + (scratch.path / "copy").string()});
  EXPECT_THAT(problems_in(scratch.path / "copy"), IsEmpty());
}

TEST_F(Operator, AChunkThatHasLostAllItsRowsIsDamaged) {
  start();
  run_all({"setblock 40 0 0 stone", "chunk unpin 2 0"});
  stop();
  run_sql(save, "DELETE FROM chunks; DELETE FROM sections");
  EXPECT_THAT(problems_in(data), testing::Contains(HasSubstr("chunk 2 0 cannot be read")));
  start();
  EXPECT_THAT(run("chunk pin 2 0"), fails_with("cannot be read"));
  run_all({"chunk reset 2 0"});
  stop();
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_F(Operator, AChunkIsReadWhileASaveIsUnderWay) {
  start();
  run_all({"setblock 40 0 0 stone", "chunk unpin 2 0", "save-all"});
  std::latch released(1);
  hold_save(released);
  run_all({"chunk pin 2 0"});
  released.count_down();
  EXPECT_EQ(run("get 40 0 0 block"), "stone");
  stop();
}

TEST_F(Operator, NoWorldMayComeOrGoDuringABackup) {
  start();
  std::latch released(1);
  hold_save(released);
  auto backup = std::async(std::launch::async,
                           [&] { return run("backup " + (scratch.path / "copy").string()); });
  while (host->check_saving()) std::this_thread::yield();
  EXPECT_EQ(host->check_saving().error().message, "a backup is under way");
  released.count_down();
  EXPECT_THAT(backup.get(), succeeds());
  EXPECT_TRUE(host->check_saving());
}

TEST_F(Operator, ABackupFillsAMountPointAndRefusesAFolderThatWillNotLast) {
  settings.volatile_folders = {fs::weakly_canonical(scratch.path) / "tmp"};
  start();
  const fs::path mounted = scratch.path / "mounted";
  fs::create_directories(mounted / "lost+found");
  run_all({"backup " + mounted.string()});
  EXPECT_THAT(problems_in(mounted), IsEmpty());
  EXPECT_TRUE(exists(mounted / "lost+found"));
  EXPECT_THAT(run("backup " + (scratch.path / "tmp/monday").string()), fails_with("is emptied"));
}

TEST_F(Operator, ABackupToAFullDiskNamesTheBackup) {
  FaultyDisk disk;
  start();
  disk.fill("partial");
  EXPECT_THAT(run("backup " + (scratch.path / "monday").string()), fails_with("monday"));
  host.reset();
}

TEST_F(Operator, AnUnloadUnderSaveOffLeavesTheFilesStill) {
  start();
  run_all({"save-off", "save-all flush", "setblock 0 0 0 wire"});
  const std::string held = read_bytes(save) + read_bytes(journal);
  run_all({"world unload world", "world load world"});
  EXPECT_TRUE(read_bytes(save) + read_bytes(journal) == held);
  EXPECT_EQ(run("get 0 0 0 block"), "wire");
}

TEST_F(Operator, ACheckLeavesNoFiles) {
  const auto names = [&] { return std::set<fs::path>(fs::recursive_directory_iterator(data), {}); };
  for (const bool crashed : {false, true}) {
    start();
    run_all({"setblock 0 0 0 wire"});
    crashed ? crash() : stop();
    for (const fs::path& path : names()) {
      if (path.string().ends_with("-shm")) fs::remove(path);
    }
    const std::set<fs::path> before = names();
    EXPECT_THAT(problems_in(data), IsEmpty());
    EXPECT_EQ(names(), before);
  }
}

TEST_F(Operator, TheLogOfTheAccountsStaysSmall) {
  start();
  for (int i = 0; i < 500; ++i) run_all({fmt::format("token create player{}", i)});
  EXPECT_LT(file_size(data / "accounts.db-wal"), 5 << 20);
}

TEST_F(Operator, AChangedPackWarnsOfSpillsAndLocksNoMachine) {
  start();
  run_all({"setblock 0 0 0 battery stored=500", "setblock 5 0 0 lamp load=1000"});
  stop();
  Content& pack = settings.content;
  pack.types[find_type(pack, "battery").value()].ports[0].capacity = 100 * unit;
  pack.types[find_type(pack, "lamp").value()].ports[0].rate = max_rate;
  start();
  EXPECT_THAT(log(), HasSubstr("battery now holds 100.000 of energy"));
  run_all({"set 5 0 0 priority 3", "set 5 0 0 budget 7"});
  EXPECT_THAT(run("set 5 0 0 load 2"), fails_with("highest pace"));
}

}  // namespace
}  // namespace busbar::test

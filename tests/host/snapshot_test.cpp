// Worlds that go between a game and a server.

#include "server/format/snapshot.hpp"

#include <fmt/core.h>

#include "server/codec/pack.hpp"
#include "tests/format/sample.hpp"
#include "tests/host/rig.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;

// The sample world, with the chunk that it evicts given up.
Inspected games_world() {
  Inspected world = format::sample_world();
  world.replace_chunk({{3, 0}});
  return world;
}

std::string hash_of(const Simulation& world) { return fmt::format("{:016x}", world.hash()); }

struct Snapshots : Rig {
  Snapshots() {
    write_bytes(file, format::write_world(game));
    settings.content = parse_content(codec::write_pack(game.content()), "pack").value();
  }

  void TearDown() override { host.reset(); }

  // Each of the rig's commands goes to the default world.
  void turn_to_the_other_world() { host->remove("world").value(); }

  Inspected game = games_world();
  const std::string file = scratch.path / "a game.bin";
  const std::string exported = scratch.path / "out" / "world.bin";
};

TEST_F(Snapshots, AnImportedWorldOutlivesACrashAndRunsAsInTheGame) {
  start();
  EXPECT_EQ(run("world import ship " + file), R"({"world":"ship","warnings":[]})");
  crash();
  start();
  turn_to_the_other_world();
  EXPECT_EQ(run("hash"), hash_of(game));

  // The server runs the command of a trigger that has fired.
  format::run(game, {"set 1 0 1 load 2"});
  format::edit(game, Effect(CommandRan()));
  step(game, 20);
  run_all({"tick step 20", "audit"});
  EXPECT_EQ(run("hash"), hash_of(game));
}

TEST_F(Snapshots, AnExportHasTheChunksThatAreOnlyOnDisk) {
  start();
  run_all({"setblock 0 0 0 generator", "setblock 1 0 0 battery", "setblock 99 0 0 battery stored=7",
           "chunk unpin 6 0", "save-all", "tick step 5"});
  const std::string hash = run("hash");
  EXPECT_EQ(run("world export WORLD \"" + exported + '"'), exported);
  const Simulation read = format::read_world(read_bytes(exported), Content()).value();
  EXPECT_EQ(hash_of(read), hash);
  EXPECT_FALSE(read.chunk({6, 0}).on_disk);

  run_all({"world import copy " + exported, "world unload world",
           "world export world " + exported + "2"});
  turn_to_the_other_world();
  EXPECT_EQ(run("hash"), hash);
  EXPECT_EQ(hash_of(format::read_world(read_bytes(exported + "2"), Content()).value()), hash);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path / "out"), {}), 2);
  run_all({"undo"});
}

TEST_F(Snapshots, BothWorkWithoutADataFolder) {
  settings.data.clear();
  start();
  run_all({"world import ship " + file, "world export ship " + exported});
  EXPECT_EQ(format::read_world(read_bytes(exported), Content()).value().hash(), game.hash());
}

TEST_F(Snapshots, TypesThatThePackLacksAreNamedAndWorkOnceItHasThem) {
  const Content own =
      std::exchange(settings.content, parse_content("blocks.rock = {}", "").value());
  start();
  EXPECT_THAT(run("world import ship " + file), testing::HasSubstr("inert: generator, lamp"));
  stop();
  settings.content = own;
  start();
  turn_to_the_other_world();
  EXPECT_EQ(run("hash"), hash_of(game));
  EXPECT_EQ(run("get 7 32767 7 capacity"), "5.000");
}

TEST_F(Snapshots, AnImportThatIsRefusedLeavesNoWorld) {
  const std::string bad = scratch.path / "bad";
  const auto import_bytes = [&](const std::string& bytes) {
    write_bytes(bad, bytes);
    return run("world import ship " + bad);
  };
  settings.max_loaded_chunks = 2;
  settings.max_unpacked_bytes = 100'000;
  start();
  EXPECT_THAT(run("world import ship " + bad), fails_with("No such file"));
  EXPECT_THAT(run("world import ship " + scratch.path.string()), fails_with("directory"));
  EXPECT_THAT(run("world import ../ship " + file), fails_with("a world's name"));
  EXPECT_THAT(run("world import ship " + file), fails_with("over the limit loaded_chunks"));
  EXPECT_THAT(import_bytes("a letter"), fails_with("not a Busbar snapshot"));
  EXPECT_THAT(import_bytes(read_bytes(file).substr(0, 99)), fails_with("cut short"));
  EXPECT_THAT(import_bytes(std::string(100'001, 'x')), fails_with("limit unpacked_bytes"));
  Inspected evicting = format::sample_world();
  EXPECT_THAT(import_bytes(format::write_world(evicting)), fails_with("blocks of chunk 3 0"));
  run_all({"world export world " + exported});
  EXPECT_THAT(run("world import World " + exported), fails_with("exists already"));
  EXPECT_THAT(storage::list_worlds(data).value(), testing::ElementsAre("world"));
}

TEST_F(Snapshots, AnExportThatIsRefusedLeavesNoFile) {
  settings.volatile_folders = {fs::weakly_canonical(scratch.path / "volatile")};
  start();
  run_all({"setblock 40 0 0 stone", "chunk unpin 2 0"});
  stop();
  run_sql(save, "DELETE FROM sections");
  start();
  const std::string before = read_bytes(file);
  EXPECT_THAT(run("world export world " + file), fails_with("exists already"));
  EXPECT_EQ(read_bytes(file), before);
  EXPECT_THAT(run("world export wrld " + exported), fails_with("unknown world"));
  EXPECT_THAT(run("world export world " + (scratch.path / "volatile/a").string()),
              fails_with("is emptied"));
  EXPECT_THAT(run("world export world " + exported), fails_with("chunk 2 0 is damaged"));
  EXPECT_TRUE(fs::is_empty(scratch.path / "out"));
  run_all({"chunk reset 2 0", "world export world " + exported});
}

}  // namespace
}  // namespace busbar::test

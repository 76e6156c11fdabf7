// What a host makes of the folder that it starts on: crashed, damaged, newer, or of another pack.

#include <fmt/core.h>
#include <xxhash.h>

#include "server/app/engine.hpp"
#include "tests/host/rig.hpp"

namespace busbar::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Recovery = Rig;

TEST_F(Recovery, ACrashComesBackToTheSameHash) {
  start();
  run_all({"setblock 0 0 0 generator", "fill 1 0 0 40 0 0 wire", "tick step 7", "save-all",
           "setblock 41 0 0 furnace", "chunk unpin 1 0", "tick step 90", "insert 2 0 0 5"});
  const std::string state = run("hash") + run("audit");
  crash();
  start();
  EXPECT_EQ(run("hash") + run("audit"), state);
  EXPECT_THAT(log(), HasSubstr("4 batches replayed"));
}

TEST_F(Recovery, ACleanStopLeavesTheJournalEmpty) {
  start();
  run_all({"setblock 0 0 0 wire"});
  EXPECT_EQ(run_sql(journal, "SELECT count(*) FROM batches"), "1");
  stop();
  EXPECT_FALSE(std::filesystem::exists(journal.string() + "-wal"));
  EXPECT_EQ(run_sql(journal, "SELECT count(*) FROM batches"), "0");
}

TEST_F(Recovery, SavesBoundTheReplay) {
  settings.max_journal_effects = 20;
  start();
  // A save is due when the clock next looks, so edit until one has trimmed the journal.
  int wires = 0;
  do {
    run_all({fmt::format("setblock 0 0 {} wire", wires++)});
    ASSERT_LT(wires, 20'000);
  } while (run_sql(journal, "SELECT count(*) FROM batches WHERE number = 1") == "1");
  host.reset();

  auto files = storage::open_world_files(save.parent_path(), storage::Access::read).value();
  const storage::Recovered recovered = recover(files).value();
  EXPECT_EQ(recovered.world->last_batch(), wires);
  EXPECT_LT(recovered.batches_replayed, wires);
}

TEST_F(Recovery, AJournalWithAGapOrABadBatchIsRefusedUntouched) {
  start();
  run_all({"setblock 0 0 0 wire", "setblock 1 0 0 wire", "setblock 2 0 0 wire"});
  crash();
  for (const char* harm : {"UPDATE batches SET data = data || x'00' WHERE number = 2",
                           "DELETE FROM batches WHERE number = 2"}) {
    run_sql(journal, harm);
    const auto before = hash_files(data);
    EXPECT_THAT(refusal(), HasSubstr("batch 2 cannot be read"));
    EXPECT_EQ(hash_files(data), before);
  }
}

struct Newer : Rig, testing::WithParamInterface<bool> {
  void SetUp() override {
    start();
    run_all({"setblock 0 0 0 wire"});
    GetParam() ? crash() : stop();
  }

  void expect_refused_untouched() {
    const auto before = hash_files(data);
    EXPECT_THAT(refusal(), HasSubstr("a newer version of Busbar"));
    EXPECT_EQ(hash_files(data), before);
    EXPECT_THAT(problems_in(data), Contains(HasSubstr("a newer version of Busbar")));
  }
};

INSTANTIATE_TEST_SUITE_P(Crashed, Newer, testing::Bool());

TEST_P(Newer, SaveIsRefusedUntouched) {
  run_sql(save, "PRAGMA user_version = 1000");
  expect_refused_untouched();
}

TEST_P(Newer, JournalIsRefusedUntouched) {
  run_sql(journal, "PRAGMA user_version = 1000");
  expect_refused_untouched();
}

TEST_P(Newer, BlobIsRefusedUntouched) {
  const std::string kind_and_version = "\x01\x7f";
  run_sql(save, fmt::format("UPDATE header SET data = x'{:016x}017f'",
                            XXH3_64bits(kind_and_version.data(), kind_and_version.size())));
  expect_refused_untouched();
}

// A generator in chunk 0 0 feeds a wire that goes on into chunk 1 0, which has a battery too.
struct TwoChunks : Rig {
  void SetUp() override {
    start();
    run_all({"setblock 0 0 0 generator", "fill 1 0 0 20 0 0 wire",
             "setblock 20 40 0 battery stored=70", "tick step 2"});
    stop();
  }

  std::string rows_of_second_chunk() {
    return run_sql(save,
                   "SELECT group_concat(bytes) FROM (SELECT hex(summary) || hex(amounts) AS bytes "
                   "FROM chunks WHERE x = 1 UNION SELECT hex(blocks) FROM sections WHERE x = 1)");
  }
};

struct Harm {
  const char* name;
  const char* sql;
  const char* cause;
};

void PrintTo(const Harm& harm, std::ostream* out) { *out << harm.name; }

struct DamagedChunk : TwoChunks, testing::WithParamInterface<Harm> {
  void SetUp() override {
    TwoChunks::SetUp();
    run_sql(save, GetParam().sql);
  }

  const std::string report = std::string("chunk 1 0 cannot be read: ") + GetParam().cause;
};

INSTANTIATE_TEST_SUITE_P(
    Each, DamagedChunk,
    testing::Values(
        Harm{"section", "UPDATE sections SET blocks = blocks || x'00' WHERE x = 1 AND y = 32",
             "its section at y 32 is damaged: its checksum is wrong"},
        Harm{"amounts", "UPDATE chunks SET amounts = substr(amounts, 1, 20) WHERE x = 1",
             "its record of amounts is damaged: its checksum is wrong"},
        Harm{"both", "UPDATE chunks SET amounts = x'', summary = x'' WHERE x = 1",
             "its record of amounts is damaged: its checksum is wrong"},
        Harm{"wrong_kind", "UPDATE chunks SET amounts = summary WHERE x = 1",
             "its record of amounts is damaged: it is of the wrong kind"},
        Harm{"misplaced",
             "UPDATE sections SET blocks = (SELECT blocks FROM sections WHERE x = 0) WHERE x = 1",
             "its section at y 0 is damaged: it belongs elsewhere"},
        Harm{"no_section", "DELETE FROM sections WHERE x = 1 AND y = 0",
             "its section at y 0 is missing"},
        Harm{"no_chunk_row", "DELETE FROM chunks WHERE x = 1", "its amounts are missing"}));

TEST_P(DamagedChunk, IsNamedAndKeptWhileTheRestRuns) {
  const std::string rows = rows_of_second_chunk();
  start();
  EXPECT_THAT(log(), HasSubstr(report));
  for (const char* line : {"get 20 0 0 block", "setblock 20 0 0 stone", "chunk pin 1 0"}) {
    EXPECT_THAT(run(line), fails_with(report)) << line;
  }
  run_all({"tick step 3", "save-all flush", "world option keep_loaded true"});
  EXPECT_EQ(run("get 0 0 0 total"), "500.000");
  EXPECT_THAT(run("get 20 0 0 block"), fails_with(report));
  stop();
  EXPECT_EQ(rows_of_second_chunk(), rows);
  EXPECT_THAT(problems_in(data), Contains(report));
}

TEST_P(DamagedChunk, IsGivenUpByResetWithTheLedgerBalanced) {
  start();
  EXPECT_THAT(run("chunk reset 0 0"), fails_with("is not damaged"));
  run_all({"chunk reset 1 0"});
  EXPECT_EQ(run("get 20 40 0 block"), "air");
  // The battery's 70, and a quarter of the wire's 200.
  EXPECT_THAT(run("audit"), HasSubstr(R"("spilled":"120.000")"));

  const std::string state = run("hash") + run("audit");
  crash();
  start();
  EXPECT_EQ(run("hash") + run("audit"), state);
  stop();
  EXPECT_EQ(rows_of_second_chunk(), "");
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_F(TwoChunks, ADamagedSummaryIsNamedAndRebuilt) {
  start();
  run_all({"chunk unpin 1 0"});
  const std::string hash = run("hash");
  stop();
  run_sql(save, "UPDATE chunks SET summary = x'00' WHERE x = 1");
  EXPECT_THAT(problems_in(data), Contains(HasSubstr("the summary of chunk 1 0 is damaged")));

  start();
  EXPECT_THAT(log(), HasSubstr("the summary of chunk 1 0 is damaged"));
  EXPECT_EQ(run("hash"), hash);
  stop();
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_F(TwoChunks, DamageInAnUnloadedChunkIsFoundWhenItLoads) {
  start();
  run_all({"chunk unpin 1 0"});
  stop();
  run_sql(save, "DELETE FROM sections WHERE x = 1");
  start();
  EXPECT_THAT(run("chunk pin 1 0"), fails_with("chunk 1 0 cannot be read"));
  EXPECT_THAT(log(), HasSubstr("chunk 1 0 cannot be read"));
}

TEST_F(TwoChunks, RowsOfDifferentSavesAreDamage) {
  const std::string old = run_sql(save, "SELECT hex(blocks) FROM sections WHERE x = 1 AND y = 0");
  start();
  run_all({"setblock 21 0 0 wire"});
  stop();
  run_sql(save, fmt::format("UPDATE sections SET blocks = x'{}' WHERE x = 1 AND y = 0", old));
  EXPECT_THAT(problems_in(data), Contains(HasSubstr("its parts are from different saves")));
}

TEST_F(TwoChunks, CheckExitsWithOneOnDamage) {
  EXPECT_EQ(app::check(data, false), 0);
  run_sql(save, "DELETE FROM chunks WHERE x = 1; DELETE FROM sections WHERE x = 1");
  EXPECT_THAT(problems_in(data), Contains(HasSubstr("the ledger of energy does not balance")));
  EXPECT_EQ(app::check(data, false), 1);

  std::string bytes = read_bytes(save);
  write_bytes(save, bytes.replace(4096, 4096, 4096, 'x'));
  EXPECT_THAT(problems_in(data), Contains(HasSubstr("malformed")));
  EXPECT_EQ(app::check(data, false), 1);
}

// The parameter: whether the world is left by a crash, with its edits in the journal.
struct ChangedPack : Rig, testing::WithParamInterface<bool> {
  void restart_with(std::string_view blocks) {
    if (host) GetParam() ? crash() : stop();
    settings.content = parse_content(blocks, "pack.toml").value();
    start();
  }

  void SetUp() override {
    restart_with(full_pack);
    run_all({"setblock 0 0 0 cell stored=80 priority=3 east=in", "fill 0 5 0 3 5 0 pipe stored=9",
             "setblock 0 9 0 source load=2 budget=50", "setblock 99 0 0 cell stored=60",
             "setblock 0 12 0 source load=2", "chunk unpin 6 0", "scale source 0.5"});
  }

  static constexpr std::string_view full_pack = R"(
    resources = { energy = {}, water = {} }
    blocks.cell.stores.energy = { capacity = 100, rate = 10 }
    blocks.pipe.conduit = { resource = "water", buffer = 10, rate = 10 }
    blocks.source.produces.energy = 1)";
};

INSTANTIATE_TEST_SUITE_P(Crashed, ChangedPack, testing::Bool());

TEST_P(ChangedPack, AnUnknownTypeIsKeptInertUntilItReturns) {
  const auto state = [&] {
    return run("inspect 0 0 0") + run("inspect 0 5 0") + run("inspect 0 9 0") + run("audit");
  };
  const std::string before = state();

  restart_with("blocks.stone = {}");
  EXPECT_THAT(log(), HasSubstr("the pack has no type cell"));
  EXPECT_EQ(run("inspect 0 0 0"), R"({"block":"cell"})");
  EXPECT_THAT(run("setblock 1 0 0 cell"), fails_with("the content pack has no type cell"));
  run_all({"setblock 1 0 0 stone", "tick step 5", "chunk unpin 0 0", "chunk pin 0 0", "audit"});

  restart_with(full_pack);
  EXPECT_EQ(state(), before);
  run_all({"chunk pin 6 0", "setblock 1 9 0 cell", "tick step 3"});
  EXPECT_EQ(run("get 99 0 0 stored"), "60.000");
  EXPECT_EQ(run("get 1 9 0 stored"), "3.000");
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_P(ChangedPack, WhatALoweredCapacityCannotHoldIsSpilled) {
  constexpr std::string_view smaller = R"(
    resources = { water = {}, energy = {} }
    blocks.pipe.conduit = { resource = "water", buffer = 2, rate = 10 }
    blocks.cell.stores.energy = { capacity = 50, rate = 10 })";
  restart_with(smaller);
  EXPECT_EQ(run("get 0 0 0 stored"), "50.000");
  EXPECT_EQ(run("get 0 5 0 stored"), "8.000");
  EXPECT_THAT(run("audit"), HasSubstr(R"("spilled":"28.000","stored":"8.000")"));
  EXPECT_THAT(run("audit"), HasSubstr(R"("spilled":"30.000","stored":"110.000")"));

  run_all({"chunk pin 6 0"});
  restart_with(smaller);
  EXPECT_THAT(run("audit"), HasSubstr(R"("spilled":"40.000","stored":"100.000")"));
  EXPECT_THAT(log(), Not(HasSubstr("cannot be read")));
}

TEST_P(ChangedPack, ARaisedRateUnderAHighLoadStopsAtTheHighestPace) {
  restart_with(R"(
    resources.energy = {}
    blocks.source.produces.energy = 800000000
    blocks.sink.consumes.energy = 800000000)");
  run_all({"scale source 1", "setblock 1 12 0 sink", "setblock 0 12 1 sink", "tick step"});
  EXPECT_EQ(run("get 0 12 0 total"), "1000000000.000");
}

}  // namespace
}  // namespace busbar::test

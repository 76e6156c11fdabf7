// Long links, moves and their kin as the console shows them, with bad input and across restarts.

#include <fmt/core.h>

#include "tests/host/rig.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Mechanics : Rig {
  void SetUp() override { start(); }

  void restart_with(std::string_view pack) {
    crash();
    settings.content = parse_content(pack, "pack.toml").value();
    start();
  }

  void expect_refusal(std::string_view command, std::string_view cause) {
    const std::string before = run("hash");
    EXPECT_THAT(run(command), fails_with(std::string(cause))) << command;
    EXPECT_EQ(run("hash"), before) << command;
  }
};

TEST_F(Mechanics, ABadLinkIsRefusedWithItsCauseAndChangesNothing) {
  run_all({"setblock 0 0 0 pole", "setblock 9 0 1 pylon", "setblock 0 3 0 water_pipe",
           "setblock 0 5 0 wire", "setblock 0 7 0 lamp"});
  expect_refusal("link 0 0 0 9 0 1", "9.056 blocks long, and the pole at 0 0 0 has a reach of 9");
  expect_refusal("link 0 0 0 0 3 0", "carries energy, but the water_pipe at 0 3 0 carries water");
  expect_refusal("link 0 0 0 0 5 0", "the wire at 0 5 0 has a reach of 0");
  expect_refusal("link 0 0 0 0 7 0", "the lamp at 0 7 0 is not a conduit");
  expect_refusal("link 0 0 0 2 0 0", "the air at 2 0 0 is not a conduit");
  expect_refusal("link 0 0 0 0 0 0", "cannot be linked to itself");
  expect_refusal("link 0 0 0 0 0 30000001", "30000000");

  run_all({"fill 20 0 0 36 0 0 pylon"});
  for (int x = 20; x < 36; ++x) run_all({fmt::format("link 9 0 1 {} 0 0", x)});
  expect_refusal("link 9 0 1 36 0 0", "the pylon at 9 0 1 has 16 links, which is the limit");
  EXPECT_EQ(run("link 20 0 0 9 0 1"), "0");
  EXPECT_EQ(run("unlink 36 0 0 9 0 1"), "0");
}

TEST_F(Mechanics, ALinkGoesWithABrokenEndWhileTheOtherIsOnDisk) {
  run_all({"setblock 0 0 0 pylon", "setblock 60 0 0 pylon", "link 0 0 0 60 0 0", "chunk unpin 3 0",
           "save-all", "setblock 0 0 0 pylon", "save-all"});
  const std::string hash = run("hash");
  crash();
  start();
  EXPECT_EQ(run("hash"), hash);
  run_all({"chunk pin 3 0"});
  EXPECT_EQ(run("get 60 0 0 links"), "0");
  run_all({"chunk unpin 3 0"});
  EXPECT_EQ(run("hash"), hash);

  run_all({"save-all", "undo", "chunk pin 3 0"});
  EXPECT_EQ(run("get 0 0 0 size"), "2");
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_F(Mechanics, ALoweredReachKeepsItsLinksAndALoweredCoverItsBlocks) {
  run_all({"setblock 0 0 0 pole", "setblock 9 0 0 pole", "link 0 0 0 9 0 0",
           "setblock -1 0 1 generator", "setblock 10 0 1 lamp", "setblock 12 0 0 lamp",
           "copy 0 0 0 9 0 0 pair"});
  restart_with(R"(
    resources.energy = {}
    blocks.pole.conduit = { resource = "energy", buffer = 0, rate = 50, reach = 2, covers = 1 }
    blocks.generator.produces.energy = 100
    blocks.lamp.consumes.energy = 5)");
  run_all({"tick step", "expect 10 0 1 flow -5", "expect 12 0 0 flow 0", "link 0 0 0 9 0 0",
           "move 0 0 0 9 0 0 0 5 0", "expect 0 5 0 size 2", "unlink 0 5 0 9 5 0", "undo",
           "expect 0 5 0 size 2"});
  expect_refusal("paste pair 0 9 0", "has a reach of 2");
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_F(Mechanics, ARenamedTypeOpensWholeAndThenNeedsItsAliasNoMore) {
  run_all({"setblock 0 0 0 battery stored=70", "setblock 99 0 0 battery stored=30",
           "chunk unpin 6 0", "copy 0 0 0 0 0 0 cell", "setblock 0 5 0 battery",
           "setblock 0 5 0 air", "trigger add seen when 0 0 0 block = battery"});
  const std::string text = run("blueprint export cell");
  constexpr std::string_view renamed = R"(
    resources.energy = {}
    [blocks."power:cell"]
    stores.energy = { capacity = 100, rate = 10 }
  )";
  restart_with(std::string(renamed) + "aliases = ['Battery']");
  run_all({"expect 0 0 0 block power:cell", "expect 0 0 0 stored 70",
           "blueprint import old " + text, "paste old 0 1 0", "undo", "blueprint remove old",
           "tick step"});
  EXPECT_THAT(run("trigger list"), HasSubstr(R"("fired":1)"));

  restart_with(renamed);
  run_all({"chunk pin 6 0", "expect 99 0 0 stored 30", "undo", "expect 0 5 0 block power:cell",
           "paste cell 0 2 0", "audit"});
  EXPECT_THAT(log(), Not(HasSubstr("damaged")));
  EXPECT_THAT(problems_in(data), IsEmpty());
}

TEST_F(Mechanics, APackWithMisplacedKeysIsRefused) {
  const auto error_of = [](std::string_view blocks) {
    return parse_content(fmt::format("resources.e = {{}}\n{}", blocks), "pack.toml")
        .error()
        .message;
  };
  EXPECT_THAT(error_of("blocks.a = { produces.e = 1, surplus = true }"),
              HasSubstr("only a consumer"));
  EXPECT_THAT(error_of("blocks.a = { consumes.e = 1, tank = 2 }"), HasSubstr("only a converter"));
  EXPECT_THAT(error_of("blocks.a.conduit = { resource = 'e', buffer = 0, rate = 1, reach = 1025 }"),
              HasSubstr("1024"));
  EXPECT_THAT(error_of("blocks.a = {}\nblocks.b.aliases = ['A']"),
              HasSubstr("pack.toml:3: 'a' is a name of a already"));
  EXPECT_THAT(error_of("blocks.a.aliases = ['air']"), HasSubstr("is a name of air"));
}

TEST_F(Mechanics, AMoveCarriesEverythingAndSoDoesItsUndoAfterACrash) {
  run_all({"setblock 0 0 0 generator budget=1000", "setblock 1 0 0 pole",
           "setblock 2 0 0 accumulator", "setblock 8 0 0 pole", "link 1 0 0 8 0 0", "tick step 2"});
  expect_refusal("move 0 0 0 2 0 0 6 0 0", "8 0 0 is occupied by pole");
  EXPECT_EQ(run("move 0 0 0 2 0 0 100 0 0"), "6");
  run_all({"expect 8 0 0 links 0", "expect 103 0 1 stored 200", "tick step 3"});
  crash();
  start();
  run_all({"undo", "expect 0 0 0 total 500", "expect 0 0 0 budget 500", "expect 2 0 0 stored 500",
           "expect 8 0 0 links 1", "expect 100 0 0 block air"});
  EXPECT_THAT(run("audit"), HasSubstr(R"("spilled":"0.000")"));
}

TEST_F(Mechanics, ARollbackFollowsABlockThroughItsMovesAndItsBreak) {
  run_all({"world option restore_contents true", "setblock 0 0 0 battery stored=70",
           "setblock 0 2 0 battery stored=30"});
  EXPECT_EQ(run("rollback nobody 1h"), "0");
  run_all({"move 0 0 0 0 2 0 1 0 0", "move 1 0 0 1 2 0 50 0 0", "setblock 50 2 0 air"});
  EXPECT_EQ(run("preview rollback (console) 1h"), "1");
  run_all({"undo", "undo", "undo", "expect 0 0 0 stored 70", "expect 0 2 0 stored 30",
           "rollback * 1h", "expect 0 0 0 block air", "undo", "expect 0 2 0 stored 30"});
  EXPECT_THAT(run("audit"), HasSubstr(R"("spilled":"0.000","stored":"100.000")"));
}

TEST_F(Mechanics, WhyTellsOfConvertersThatTakeTurnsOrFeedThemselves) {
  restart_with(R"(
    resources = { water = {}, slurry = {} }
    blocks.well = { produces.water = 100, priority = -1 }
    blocks.digester = { consumes.water = 18, produces.slurry = 12 }
    blocks.refiner = { consumes.slurry = 12, produces.water = 6 }
    blocks.pump = { consumes.water = 5, produces.water = 5 }
    blocks.pipe.conduit = { resource = "water", buffer = 0, rate = 50 }
    blocks.drain.consumes.water = 1)");
  run_all(
      {"setblock 0 0 0 well", "setblock 1 0 0 digester", "setblock 2 0 0 refiner", "tick step 50"});
  EXPECT_THAT(run("why 1 0 0"), HasSubstr("running"));
  run_all({"set 2 0 0 enabled false", "tick step", "set 2 0 0 enabled true", "tick step 50"});
  for (int tick = 0; tick < 2; ++tick) {
    for (const char* why : {"why 1 0 0", "why 2 0 0"})
      EXPECT_THAT(run(why), testing::AllOf(HasSubstr("takes_turns"), HasSubstr("'tank'")));
    run_all({"tick step"});
  }

  run_all({"setblock 0 9 0 well", "setblock 1 9 0 pipe", "setblock 2 9 0 pump"});
  EXPECT_THAT(run("why 2 9 0"), HasSubstr("feeds_itself"));
  run_all({"setblock 3 9 0 drain", "tick step 5", "expect 3 9 0 flow -1"});
  EXPECT_THAT(run("why 2 9 0"), HasSubstr("the pipe at 1 9 0 both feeds it and takes from it"));
}

}  // namespace
}  // namespace busbar::test

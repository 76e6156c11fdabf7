// The saves of tests/fixtures, which every later version must open. If one of these fails, the
// code has broken old worlds: the fixtures and the values here never change.

#include <future>

#include "common/text.hpp"
#include "server/storage/receipts.hpp"
#include "tests/host/rig.hpp"

namespace busbar::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

struct Fixture : Rig {
  void open(const char* name) {
    const fs::path fixtures = BUSBAR_FIXTURES_DIR;
    fs::copy(fixtures / name, data, fs::copy_options::recursive);
    EXPECT_THAT(problems_in(data), IsEmpty());
    settings.content =
        parse_content(read_file(fixtures / "pack.toml", 1 << 20).value(), "pack.toml").value();
    start();
  }

  void expect_values(std::initializer_list<std::pair<const char*, const char*>> values) {
    for (const auto& [line, value] : values) EXPECT_EQ(run(line), value) << line;
  }

  // What the client "one" of ada would be told if it sent that request again.
  std::string receipt(uint64_t number) {
    const auto hosted = host->find("world").value();
    std::promise<std::string> result;
    hosted->post([&] {
      const auto found = hosted->receipts().find("ada one", number);
      if (!found) return result.set_value("new");
      if (*found) return result.set_value(std::string(**found));
      result.set_value(found->error().code == ErrorCode::too_old ? "too old" : "not run");
    });
    return result.get_future().get();
  }

  // The results of a request that changed one block.
  const std::string one_changed = "\x0a\x02\x10\x01";
};

TEST_F(Fixture, TheCleanSaveOpens) {
  open("clean");
  expect_values({
      {"hash", "5274c4142df647cc"},
      {"tick query", "40"},
      {"world option", R"({"keep_loaded":false,"backends_only":true,"restore_contents":false})"},
      {"get -3 0 0 total", "1800.000"},
      {"get -3 0 0 budget", "7200.000"},
      {"get -3 0 0 load", "1.500"},
      {"get -3 0 0 facing", "up"},
      {"get 0 1 0 priority", "-7"},
      {"get 4 1 0 enabled", "false"},
      {"get 5 0 0 up", "off"},
      {"get 5 0 0 size", "20"},
      {"get 5 0 0 stored", "1240.000"},
      {"get 18 0 0 west", "in"},
      {"get 18 0 0 east", "out"},
      {"get 18 0 0 stored.energy", "10.000"},
      {"get 19 20 0 stored", "967.000"},
      {"get 2 -2048 5 stored", "999999999999001.251"},
      {"insert 2 -2048 5 100 simulate", "18.750"},
      {"get 0 2047 0 block", "brick"},
      {"get 8 8 8 block", "relic"},
      {"chunk pin -1875000 1875000", "4"},
      {"get -30000000 0 30000000 stored", "77.000"},
      {"account list", R"([{"name":"cyd","role":"backend"}])"},
      {"banlist", R"([{"name":"eve","reason":"griefing"}])"},
      {"whitelist list", R"({"on":false,"names":["ada"]})"},
  });
  EXPECT_THAT(run("token list"), HasSubstr("2400c5f79f6e"));
  EXPECT_EQ(run("audit"), R"({"energy":{"produced":"2160.000","inserted":"999999999999152.251",)"
                          R"("consumed":"550.000","extracted":"0.000","spilled":"3.000",)"
                          R"("stored":"1000000000000759.251"},)"
                          R"("water":{"produced":"975.000","inserted":"0.000",)"
                          R"("consumed":"0.000","extracted":"8.000","spilled":"0.000",)"
                          R"("stored":"967.000"},)"
                          R"("steam":{"produced":"0.000","inserted":"12.000",)"
                          R"("consumed":"0.000","extracted":"0.000","spilled":"0.000",)"
                          R"("stored":"12.000"}})");
  EXPECT_EQ(receipt(3), "too old");
  EXPECT_EQ(receipt(4), "not run");
  EXPECT_EQ(receipt(6), "new");
  EXPECT_EQ(receipt(5), one_changed);
}

TEST_F(Fixture, TheCleanSaveKeepsItsTriggersBlueprintsAndUndo) {
  open("clean");
  expect_values({
      {"get 17 5 15 total", "360.000"},
      {"tick step", "41"},
      {"get 15 6 14 stored", "368.000"},  // A command had fired, and not yet run.
      {"tick step 19", "60"},
      {"get 2 6 1 block", "air"},
      {"tick step", "61"},
      {"get 2 6 1 block", "brick"},
      {"redo", "7"},
      {"paste block 40 0 0", "7"},
      {"get 42 0 1 facing", "east"},
  });
  EXPECT_THAT(run("history 0 6 1"), HasSubstr(R"("tick":40,"player":"ada")"));
}

TEST_F(Fixture, ABlueprintStringOfTheFirstFormatImports) {
  open("clean");
  run_all(
      {"blueprint import old busbar1:pn8+Pr71LZAHASi1L/0gQQkCAAoGCAYQBBgEEgZlbmdpbmUSBXZhdWx0GhcK "
       "ABEBAAAAAAAAABoCGAUiBggGEAIYBBoPCgAREAAAAAAAAAAaAggB",
       "paste old 40 0 0"});
  expect_values({{"get 42 0 1 block", "engine"}, {"get 40 1 0 block", "vault"}});
}

TEST_F(Fixture, TheCrashedSaveReplaysItsJournal) {
  open("crashed");
  expect_values({
      {"hash", "b827cfed09ea2568"},
      {"tick query", "75"},
      {"world option", R"({"keep_loaded":true,"backends_only":true,"restore_contents":false})"},
      {"get 10 0 0 block", "air"},
      {"get -3 0 0 budget", "0.000"},
      {"get 6 1 0 priority", "9"},
      {"get 6 1 0 down", "in"},
      {"get 6 1 0 stored", "706.500"},
      {"get 2 -2048 5 stored", "999999999999000.751"},
      {"get 100 0 0 block", "air"},
      {"get 1 6 1 block", "brick"},
      {"get 2 6 1 block", "brick"},
      {"get 0 1 0 priority", "3"},
      {"get 3 30 3 facing", "west"},
      {"paste wires 0 9 0", "4"},
  });
  EXPECT_EQ(run("audit"), R"({"energy":{"produced":"3650.000","inserted":"999999999999158.751",)"
                          R"("consumed":"990.000","extracted":"1.500","spilled":"136.000",)"
                          R"("stored":"1000000000001681.251"},)"
                          R"("water":{"produced":"1850.000","inserted":"0.000",)"
                          R"("consumed":"0.000","extracted":"8.000","spilled":"0.000",)"
                          R"("stored":"1842.000"},)"
                          R"("steam":{"produced":"0.000","inserted":"12.000",)"
                          R"("consumed":"0.000","extracted":"0.000","spilled":"0.000",)"
                          R"("stored":"12.000"}})");
  EXPECT_EQ(receipt(5), "too old");
  EXPECT_EQ(receipt(9), one_changed);
}

}  // namespace
}  // namespace busbar::test

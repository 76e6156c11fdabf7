#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "server/console/registry.hpp"
#include "server/console/world/command.hpp"
#include "server/simulation/content.hpp"

namespace busbar::console {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;

// A console on a frozen host in memory, with the built-in pack.
class Console : public testing::Test {
 protected:
  static void SetUpTestSuite() { spdlog::set_level(spdlog::level::warn); }

  Result<Answer> execute(std::string_view line) { return registry.execute(session, line).value(); }

  // The value as JSON, of a command that must succeed.
  std::string value(std::string_view line) {
    const Result<Answer> answer = execute(line);
    EXPECT_TRUE(answer) << line << ": " << answer.error().message;
    return answer ? answer->value.dump() : "";
  }

  std::string error(std::string_view line) {
    const Result<Answer> answer = execute(line);
    return answer ? "no error" : answer.error().message;
  }

  void run(std::initializer_list<std::string_view> lines) {
    for (const std::string_view line : lines) value(line);
  }

  std::unique_ptr<host::Host> host =
      host::Host::open({.content = default_content(), .frozen = true, .max_loaded_chunks = 4})
          .value();
  Session session{*host};
  Registry registry;
};

TEST_F(Console, IgnoresCommentsASlashSpacingAndLetterCase) {
  for (const std::string_view nothing : {"", " \t", "# setblock", "  # x", "/"}) {
    EXPECT_FALSE(registry.execute(session, nothing)) << nothing;
  }
  EXPECT_EQ(value(" /SetBlock\t0  +1 -2 FURNACE Load=2.5 EAST=Off#down=off\r"), "1");
  EXPECT_EQ(value("GET 0 1 -2 LOAD"), R"("2.500")");
  EXPECT_EQ(value("get 0 1 -2 east"), R"("off")");
  EXPECT_EQ(value("get 0 1 -2 down"), R"("both")");
}

TEST_F(Console, GivesAmountsAsStringsAndCountsAsNumbers) {
  EXPECT_EQ(value("fill 2 0 0 0 0 0 wire"), "3");
  EXPECT_EQ(value("insert 0 0 0 5"), R"("5.000")");
  EXPECT_EQ(value("get 1 0 0 share"), R"("1.666")");
  EXPECT_EQ(value("get 1 0 0 size"), "3");
  EXPECT_EQ(value("get 1 0 0 enabled"), "true");
  EXPECT_THAT(value("get 1 0 0 root"), MatchesRegex(R"(\[[0-2],0,0\])"));
  EXPECT_EQ(value("extract 2 0 0 9 energy simulate"), R"("5.000")");
  EXPECT_EQ(value("fill 2 0 0 9 0 0 air"), "1");
  EXPECT_EQ(value("tick step 7"), "7");
  EXPECT_EQ(value("tick query"), "7");
  EXPECT_THAT(value("hash"), MatchesRegex(R"("[0-9a-f]{16}")"));
  EXPECT_EQ(execute("audit")->value["energy"].dump(),
            R"({"produced":"0.000","inserted":"5.000","consumed":"0.000","extracted":"0.000",)"
            R"("spilled":"1.666","stored":"3.334"})");
}

TEST_F(Console, AnswersInOneLineOfJsonWhateverWasTyped) {
  EXPECT_EQ(render_json(execute("tick query")), R"({"ok":true,"value":0})");
  EXPECT_EQ(render_json(execute("\"\xff\x1b")),
            R"({"ok":false,"error":"unknown command '\"\\xff\\x1b'"})");
}

TEST_F(Console, InspectsEachResourceOfAMachine) {
  run({"setblock 0 0 0 boiler stored.water=25", "tick step"});
  const Json boiler = execute("inspect 0 0 0")->value;
  EXPECT_EQ(boiler["block"], "boiler");
  EXPECT_EQ(boiler["stored.steam"], "100.000");
  EXPECT_EQ(boiler["capacity.steam"], "200.000");
  EXPECT_EQ(boiler["flow.water"], "0.000");
  EXPECT_EQ(boiler["efficiency"], "0.500");
}

TEST_F(Console, ShowsNetworksTheirHistoryAndWhyAMachineIsSlow) {
  run({"setblock 0 0 0 generator", "setblock 1 0 0 wire", "setblock 2 0 0 crusher",
       "fill 0 2 0 5 2 0 wire", "tick step 40"});
  const Json networks = execute("networks 1")->value;
  EXPECT_EQ(networks["largest"][0]["size"], 6);
  EXPECT_EQ(networks["busiest"][0]["root"].dump(), "[1,0,0]");
  EXPECT_EQ(execute("network 1 0 0 second")->value["history"][1].dump(),
            R"({"tick":40,"supply":"100.000","demand":"120.000","flow":"100.000",)"
            R"("pool":"0.000","stored":"0.000"})");
  EXPECT_EQ(value("why 2 0 0"),
            R"({"cause":"shortage","message":"its island lacks 20.000 energy a tick",)"
            R"("position":[2,0,0],"resource":"energy","amount":"20.000"})");
}

TEST_F(Console, PreviewsAnEditAndChangesNothing) {
  run({"place 3 0 0 stone"});
  const std::string before = value("hash") + value("chunk list");
  EXPECT_EQ(error("preview place line 0 0 0 20 0 0 wire"), error("place line 0 0 0 20 0 0 wire"));
  EXPECT_EQ(value("preview place line 0 0 0 20 0 0 wire replace"), "21");
  EXPECT_EQ(value("hash") + value("chunk list"), before);
}

TEST_F(Console, RefusesATriggerWhoseCommandCouldNeverRun) {
  for (const auto& [command, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"set 0 0 0 enabled banana", "banana"},
           {"set 0 0 0 size 3", "size"},
           {"extract 1 0 0 -5", "negative"},
           {"extract 1 0 0 5 nothing", "nothing"},
           {"setblock 0 0 0 lamp load=x", "load"},
           {"paste a 0 0 0 mirror x rotate 90", "in that order"},
           {"paste a 0 0 0 rotate 90 rotate 90", "in that order"},
           {"say " + std::string(257, 'a'), "256"},
           {"stop", "a trigger can do"}}) {
    EXPECT_THAT(error("trigger add t when 1 0 0 fill < 1 do " + command), HasSubstr(cause));
  }
  run({"trigger add t when 1 0 0 fill < 1 do set 0 0 0 stored.water 5"});
}

TEST_F(Console, TellsWhatATriggersTicksMustBe) {
  EXPECT_THAT(error("trigger add t when 0 0 0 fill < 1 for"),
              MatchesRegex("TICKS must be a whole number from 0 to [0-9]+, not ''"));
}

TEST_F(Console, LooksUpATriggerByItsName) {
  session.notify = [](const Answer& /*event*/) {};
  run({"setblock 0 0 0 battery"});
  EXPECT_THAT(execute("trigger add Far when 900 0 0 fill < 1")->note, HasSubstr("it waits"));
  EXPECT_EQ(execute("trigger add near when 0 0 0 fill < 1")->note, "");
  EXPECT_EQ(execute("watch far")->note, "");
  EXPECT_EQ(execute("watch fa")->note, "no event or trigger is called 'fa' yet");
}

TEST_F(Console, WatchesEventsUntilItIsToldNotTo) {
  std::vector<std::string> lines;
  session.notify = [&](const Answer& event) { lines.push_back(event.text); };
  run({"watch block_placed", "tick step 3", "setblock 1 2 3 lamp", "setblock 1 2 3 air", "unwatch",
       "setblock 1 2 3 lamp", "tick step"});
  EXPECT_THAT(lines, testing::ElementsAre(
                         HasSubstr("tick 3: block_placed at 1 2 3 type=lamp player=(console)")));
}

TEST_F(Console, LaysOutRowsAsATable) {
  run({"chunk pin -10 2"});
  EXPECT_EQ(render_text(*execute("chunk list")),
            "x    z  pinned  viewers\n"
            "-10  2  true    0");
}

TEST_F(Console, ExpectsWithinATolerance) {
  run({"setblock 0 0 0 battery stored=5", "expect 0 0 0 stored 5", "expect 0 0 0 block Battery",
       "expect 0 0 0 stored 4.998 0.002"});
  EXPECT_EQ(error("expect 0 0 0 stored 5.003 0.002"), "stored at 0 0 0 is 5.000, not '5.003'");
}

TEST_F(Console, SuggestsTheWordThatWasMeant) {
  run({"setblock 0 0 0 wire"});
  const std::vector<std::pair<std::string, std::string>> cases{
      {"setblok 0 0 0 wire", "setblock"},  {"tick stpe", "step"},
      {"setblock 0 0 0 wrie", "wire"},     {"get 0 0 0 sise", "size"},
      {"insert 0 0 0 1 enrgy", "energy"},  {"insert 0 0 0 1 simulat", "simulate"},
      {"world use wrld", "world"},         {"save-all flsh", "flush"},
      {"network 0 0 0 minutes", "minute"}, {"help tik", "tick"},
  };
  for (const auto& [line, meant] : cases) {
    EXPECT_THAT(error(line), HasSubstr("did you mean '" + meant + "'?"));
  }
}

TEST_F(Console, CompletesCommandsTypesPropertiesAndWorlds) {
  const auto complete = [&](std::string_view line) { return registry.complete(session, line); };
  EXPECT_THAT(complete(""), Contains("audit"));
  EXPECT_THAT(complete("/SE"), ElementsAre("set", "setblock"));
  EXPECT_THAT(complete("tick s"), ElementsAre("sprint", "step"));
  EXPECT_THAT(complete("setblock 0 0 0 bat"), ElementsAre("battery", "battery_bank"));
  EXPECT_THAT(complete("setblock 0 0 0 lamp load=1 pri"), ElementsAre("priority"));
  EXPECT_THAT(complete("insert 0 0 0 1 s"), ElementsAre("simulate", "steam"));
  EXPECT_THAT(complete("world use "), ElementsAre("world"));
  EXPECT_THAT(complete("get 0 "), IsEmpty());
  EXPECT_THAT(complete("hash "), IsEmpty());
}

TEST_F(Console, AFailedCommandSaysWhyAndChangesNothing) {
  run({"setblock 0 0 0 wire stored=5", "setblock 1 0 0 lamp"});
  const std::vector<std::pair<std::string, std::string>> cases{
      {"setblock 99 0 0", "usage: setblock X Y Z TYPE"},
      {"hash now", "usage: hash"},
      {"tick", "usage: tick query|freeze"},
      {"setblock 99 32768 0 wire", "Y must be a whole number from -32768 to 32767"},
      {"setblock 30000001 0 0 wire", "X must be"},
      {"setblock 99 0 0 gold", "unknown block type 'gold'"},
      {"setblock 99 0 0 wire stored", "expected PROPERTY=VALUE"},
      {"setblock 99 0 0 wire stored=1000.001", "over the capacity of 1000.000"},
      {"setblock 99 0 0 wire east=open", "must be one of both, in, out, off"},
      {"setblock 99 0 0 wire load=1", "wire has no property load"},
      {"setblock 99 0 0 boiler stored=1", "name one"},
      {"fill 0 0 0 4096 0 4095 air", "over the limit of 16777216"},
      {"fill 0 0 0 64 0 0 air", "limit of 4 loaded chunks"},
      {"get 99 0 0 block", "chunk 6 0 is not loaded"},
      {"set 99 0 0 enabled false", "chunk 6 0 is not loaded"},
      {"set 0 0 0 size 2", "size cannot be set"},
      {"set 0 0 0 stored 0.0001", "up to three decimals"},
      {"set 1 0 0 load 1000.001", "at most 1000"},
      {"set 1 0 0 priority -1001", "from -1000 to 1000"},
      {"set 1 0 0 east open", "must be one of both, in, out, off, not 'open'"},
      {"insert 0 0 0 -1", "must not be negative"},
      {"insert 0 0 0 1 water", "wire does not handle water"},
      {"insert 0 0 0 1 energy energy", "unknown word"},
      {"extract 1 0 0 1", "neither a conduit nor a storage"},
      {"scale nosuch abc", "unknown block type 'nosuch'"},
      {"scale lamp abc", "the factor must be a number"},
      {"scale lamp 1.001", "within 0..1"},
      {"scale battery 0.5", "no pace to scale"},
      {"tick step -1", "N must be"},
      {"chunk reset 0 0", "not damaged"},
  };
  const auto state = [&] { return value("hash") + value("chunk list") + value("audit"); };
  const std::string before = state();
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(error(line), HasSubstr(cause)) << line;
    EXPECT_EQ(state(), before) << line;
  }
}

TEST_F(Console, PinsEveryChunkOfAnEditUpToTheLimit) {
  EXPECT_EQ(value("fill 0 0 0 63 0 0 air"), "0");
  EXPECT_EQ(value("chunk pin 3 0"), "4");
  EXPECT_THAT(error("chunk pin 4 0"), HasSubstr("limit of 4"));
  run({"chunk unpin 0 0", "chunk unpin 0 0", "chunk pin 4 0", "chunk unpin all"});
  EXPECT_EQ(value("chunk list"), "[]");
}

TEST_F(Console, KeepLoadedHoldsAllChunksThatHaveBlocks) {
  run({"fill 0 0 0 31 0 0 wire", "chunk unpin all", "save-all", "world option keep_loaded true"});
  EXPECT_EQ(value("world option keep_loaded"),
            R"({"keep_loaded":true,"backends_only":false,"restore_contents":false})");
  EXPECT_EQ(value("get 0 0 0 size"), "32");
  EXPECT_EQ(value("get 999 0 0 block"), R"("air")");
  run({"fill 16 0 0 31 0 0 air", "chunk unpin all"});
  EXPECT_EQ(value("chunk list"), R"([{"x":0,"z":0,"pinned":false,"viewers":0}])");
  run({"world option keep_loaded false"});
  EXPECT_EQ(value("chunk list"), "[]");
}

TEST_F(Console, WorldsAreApartAndOutlastAnUnload) {
  run({"world create Mars", "setblock 0 0 0 wire", "world use mars", "setblock 0 0 0 lamp",
       "tick step 3"});
  const std::string hash = value("hash");
  run({"world unload MARS"});
  EXPECT_EQ(error("hash"), "the world Mars is not loaded");
  EXPECT_EQ(value("world list"),
            R"([{"name":"Mars","loaded":false,"in_use":true,"available":true,"error":""},)"
            R"({"name":"world","loaded":true,"in_use":false,"available":true,"error":""}])");
  run({"world load mars"});
  EXPECT_EQ(value("hash"), hash);
  run({"world use world", "expect 0 0 0 block wire"});
  EXPECT_EQ(value("tick query"), "0");
}

TEST_F(Console, ADeletedWorldLeavesNothingForItsNamesake) {
  const std::string empty = value("hash");
  run({"world create mars", "world use mars", "setblock 0 0 0 lamp", "save-all"});
  EXPECT_THAT(error("world delete mars"), HasSubstr("in use"));
  EXPECT_THAT(error("world create MARS"), HasSubstr("exists already"));
  EXPECT_THAT(error("world create ../mars"), HasSubstr("must be 1 to 32 of"));
  run({"world use world", "world delete mars", "world create mars", "world use mars"});
  EXPECT_EQ(value("hash"), empty);
}

}  // namespace
}  // namespace busbar::console

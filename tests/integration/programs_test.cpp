// busbar-client and busbar-bot against a real server.

#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Process start(std::string_view name, const Server& server, std::vector<std::string> words = {}) {
  words.insert(words.begin(), {program(name), "--port", std::to_string(server.port())});
  return Process(words);
}

using Terminal = WithServer;

TEST_F(Terminal, PlaysAPipedSession) {
  Process client = start("busbar-client", server, {"--name", "alice"});
  client.write(
      "\xEF\xBB\xBF# Saved on Windows\r\n"
      "place 1 0 2 generator\r\n"
      "LINE 2 0 2 ~6 ~ 2 Wire\r\n"
      "\r\n"
      "place 7 0 2 lamp load=2\r\n"
      "map\r\n"
      "networks\r\n"
      "inspect 7 0 2 flow\r\n"
      "set 7 0 2 enabled false\r\n"
      "place 0 5 0 battery\r\n"
      "insert 0 5 0 12.5\r\n"
      "extract 0 5 0 99 energy simulate\r\n"
      "break 3 0 2 4 0 2\r\n"
      "say all done");
  client.close_input();
  ASSERT_EQ(client.await_exit(), 0) << client.log();
  EXPECT_THAT(client.output(), HasSubstr("placed 5 blocks\n"));
  EXPECT_THAT(client.output(), HasSubstr("G ───────── L "));
  EXPECT_THAT(client.output(), ContainsRegex("wire +. 0 2 +5 .* 100.000 +10.000 "));
  EXPECT_THAT(client.output(), HasSubstr("flow  -10.000\n"));
  EXPECT_THAT(client.output(), HasSubstr("moved 12.500\nwould move 12.500\nbroke 2 blocks\n"));
  EXPECT_THAT(client.output(), HasSubstr("<alice> all done\n"));
  EXPECT_THAT(client.output(), Not(HasSubstr("\x1b")));
}

TEST_F(Terminal, ReportsFailedCommandsAndGoesOn) {
  Process client = start("busbar-client", server);
  client.write("plase 0 0 0 wire\nplace 0 0\nline 0 0 0 3 0 3 wire on\nplace 0 0 0 wire\nquit\n");
  EXPECT_EQ(client.await_exit(), 1);
  EXPECT_THAT(client.log(), HasSubstr("line 1: unknown command 'plase'; did you mean 'place'?"));
  EXPECT_THAT(client.log(), HasSubstr("line 2: Z is missing; usage: place X Y Z"));
  EXPECT_THAT(client.log(), HasSubstr("line 3: expected PROPERTY=VALUE, with no spaces, not 'on'"));
  EXPECT_EQ(client.output(), "placed 1 block\n");
}

// What a script prints whose commands all succeed.
std::string play(const Server& server, const std::string& name, std::string_view script) {
  Process client = start("busbar-client", server, {"--name", name});
  client.write(script);
  client.close_input();
  EXPECT_EQ(client.await_exit(), 0) << client.log();
  return client.output();
}

TEST_F(Terminal, BuildsAreasAndTakesThemBack) {
  EXPECT_EQ(play(server, "alice", R"(
      preview box 0 0 0 2 1 2 wire
      inspect 0 0 0 block
      box 0 0 0 2 1 2 wire
      hollow 0 0 0 3 0 3 lamp load=2 replace
      undo
      redo
      line 10 0 0 13 0 3 wire
      route -1 0 1 4 0 1 wire
      break 10 0 0 13 0 3
      place 0 0 0 battery replace)"),
            "would change 18 blocks\nblock  air\nplaced 18 blocks\nplaced 12 blocks\n"
            "changed 12 blocks\nchanged 12 blocks\nplaced 7 blocks\nplaced 10 blocks\n"
            "broke 7 blocks\nplaced 1 block\n");
}

// The complaint about a line that must fail.
std::string refusal(const Server& server, const std::string& line) {
  Process client = start("busbar-client", server);
  client.write(line);
  client.close_input();
  EXPECT_EQ(client.await_exit(), 1) << line;
  return client.log();
}

TEST_F(Terminal, PlacesAirOverABlockOnlyIfToldToReplace) {
  play(server, "alice", "place 0 0 0 wire");
  for (const std::string place : {"place", "box 1 0 1", "line 1 0 0", "hollow 1 0 1"})
    EXPECT_THAT(refusal(server, place + " 0 0 0 air"), HasSubstr("0 0 0 is occupied by wire"));
  EXPECT_EQ(play(server, "alice", "place 0 0 0 air replace\ninspect 0 0 0 block"),
            "placed 1 block\nblock  air\n");
}

// A pack may call a type so.
TEST_F(Terminal, TakesANumberForTheNameOfAType) {
  EXPECT_THAT(refusal(server, "place 0 0 0 42"), HasSubstr("unknown block type '42'"));
}

TEST_F(Terminal, GivesTheUsageForTooFewWordsOrTooMany) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"break 1 2 3 4", "Y is missing; usage: break X Y Z [X Y Z]\n"},
      {"subscribe block 1", "Y is missing; usage: subscribe [block X Y Z|"},
      {"preview place 1 2", "Z is missing; usage: preview COMMAND\n"},
      {"undo it all", "'it all' is more than the command takes; usage: undo\n"},
      {"paste n 0 0 0 twice", "'twice' is more than the command takes; usage: paste NAME"}};
  for (const auto& [line, complaint] : cases)
    EXPECT_THAT(refusal(server, line), HasSubstr(complaint));
}

TEST_F(Terminal, PassesOverALoneSlashAndWordsAfterQuit) {
  EXPECT_EQ(play(server, "alice", "/\n  /  \n  # a comment\nquit now\nplace 0 0 0 wire"), "");
}

TEST_F(Terminal, TakesThePasteOptionsInAnyOrderAndTheLastOfEach) {
  play(server, "alice", "place 0 0 0 wire\nplace 1 0 0 lamp\ncopy 0 0 0 1 0 0 n");
  EXPECT_EQ(play(server, "alice", R"(
      paste n 0 0 5 rotate 90 rotate 180
      inspect 0 0 5 block
      paste n 0 0 5 replace mirror z rotate 180 mirror x replace
      inspect 0 0 5 block)"),
            "pasted 2 blocks\nblock  lamp\npasted 2 blocks\nblock  wire\n");
}

TEST_F(Terminal, EscapesWhatTheProtocolCannotCarry) {
  EXPECT_EQ(play(server, "alice", "say caf\xE9\nsay a café"), "<alice> caf\\xe9\n<alice> a café\n");
  EXPECT_THAT(refusal(server, "place 0 0 0 caf\xE9"), HasSubstr("unknown block type 'caf\\xe9'"));
}

TEST_F(Terminal, RefusesAnAmountThatTheProtocolCannotCarry) {
  play(server, "alice", "place 0 0 0 battery");
  EXPECT_THAT(refusal(server, "insert 0 0 0 99999999999999999999"), HasSubstr("too large"));
  EXPECT_EQ(play(server, "alice", "extract 0 0 0 9223372036854775.807"), "moved 0.000\n");
}

TEST_F(Terminal, FailsAPreviewThatWouldBeRefused) {
  Process client = start("busbar-client", server);
  client.write("place 1 0 0 lamp\npreview line 0 0 0 2 0 0 wire\npreview map\nblueprint\nquit\n");
  EXPECT_EQ(client.await_exit(), 1);
  EXPECT_THAT(client.log(), ContainsRegex("line 2: [^\n]*1 0 0"));
  EXPECT_THAT(client.log(), HasSubstr("line 3: unknown building command 'map'"));
  EXPECT_THAT(client.log(), HasSubstr("line 4: a word is missing; see help blueprint"));
}

TEST_F(Terminal, TellsWhoChangedABlockAndLeavesTheirWorkAlone) {
  play(server, "alice", "line 0 0 0 4 0 0 wire");
  play(server, "bob", "place 2 0 0 lamp replace\nplace 20 0 0 lamp");
  EXPECT_EQ(play(server, "alice", "undo"),
            "changed 4 blocks\nnot 1 block that others have changed since: 2 0 0\n");
  EXPECT_THAT(play(server, "carol", "history 2 0 0"),
              ContainsRegex("Z +bob +edit +wire +lamp .*Z +alice +edit +air +wire "));
  EXPECT_EQ(play(server, "carol", "rollback bob 3600 19 0 0 1\ninspect 2 0 0 block"),
            "changed 1 block\nblock  lamp\n");
}

TEST_F(Terminal, PassesABlueprintFromOnePlayerToAnother) {
  play(server, "alice", "line 0 0 0 1 0 0 wire\nplace 2 0 0 lamp\ncopy 0 0 0 2 0 0 spur");
  const std::string text = play(server, "alice", "blueprint export spur");
  EXPECT_EQ(play(server, "bob", "blueprint import gift " + text + R"(
      blueprint list
      paste gift 0 0 5 rotate 90
      inspect 0 0 7 block
      paste gift 0 0 5 mirror x replace
      inspect 0 0 5 block
      blueprint remove gift
      blueprint list)"),
            "imported 3 blocks\nblueprint  owner  size   blocks\ngift       bob    3 1 1       3\n"
            "pasted 3 blocks\nblock  lamp\npasted 3 blocks\nblock  lamp\nremoved gift\n"
            "You have no blueprints.\n");
}

TEST_F(Terminal, PrintsTheEventsThatItSubscribedTo) {
  server.command("tick freeze");
  const std::string output = play(server, "alice", R"(
      place 0 0 0 battery
      place 5 0 0 lamp enabled=false
      trigger add charged when 0 0 0 stored > 5 do set 5 0 0 enabled true
      subscribe charged
      subscribe block 7 0 0
      insert 0 0 0 10
      console tick step 3
      place 7 0 0 wire
      place 8 0 0 wire
      console tick step
      unsubscribe
      break 7 0 0
      console tick step
      inspect 5 0 0 enabled
      trigger list
      trigger remove charged
      trigger list)");
  EXPECT_THAT(output, ContainsRegex(R"(\[tick [0-9]+\] charged at 0 0 0)"));
  EXPECT_THAT(output, ContainsRegex("] block_placed at 7 0 0 [^\n]*player=alice"));
  EXPECT_THAT(output, Not(HasSubstr("at 8 0 0")));
  EXPECT_THAT(output, Not(HasSubstr("block_broken")));
  EXPECT_THAT(output, HasSubstr("enabled  true\n"));
  EXPECT_THAT(output, ContainsRegex("charged +fired +1 +when 0 0 0 stored > 5 do set"));
  EXPECT_THAT(output, testing::EndsWith("removed charged\nYou have no triggers.\n"));
}

TEST_F(Terminal, HearsTheServerWhileItWaitsForInput) {
  Process client = start("busbar-client", server, {"--name", "alice"});
  client.write("networks\n");
  client.await_output("No network");
  server.command("say closing time");
  client.await_output("[server] closing time");
  server.command("kick alice good night");
  EXPECT_EQ(client.await_exit(), 1);
  EXPECT_THAT(client.log(), ContainsRegex("disconnected: .*good night"));
}

nlohmann::json run_bots(Server& server, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"--bots", "9", "--seconds", "2", "--edit-rate", "20", "--json"});
  Process bots = start("busbar-bot", server, flags);
  EXPECT_EQ(bots.await_exit(), 0) << bots.log();
  nlohmann::json report = nlohmann::json::parse(bots.output());
  EXPECT_EQ(report.at("mismatches"), 0);
  EXPECT_EQ(report.at("disconnects"), 0);
  EXPECT_EQ(report.at("failed_edits"), 0) << bots.log();
  EXPECT_GT(report.at("edits"), 0);
  server.command("audit");
  return report;
}

using Bots = WithServer;

TEST_F(Bots, FindNoMismatchAndLeaveTheOriginAlone) {
  const nlohmann::json report = run_bots(server, {});
  EXPECT_GE(report.at("checks"), 9 * 25);
  EXPECT_TRUE(report.at("tps").is_number());
  EXPECT_TRUE(report.at("reply_p99_ms").is_number());
  EXPECT_THAT(Player(server, "bob").mirror().networks(), testing::IsEmpty());

  // Over the remains of the first run, and with chunks that load and unload as the bots move.
  run_bots(server, {"--view-radius", "0", "--seed", "2"});
}

TEST(BotsWithAnotherPack, FindNoMismatch) {
  const TemporaryFolder data;
  Server server(data, {"--content", BUSBAR_SOURCE_DIR "/tests/scenarios/content.toml"});
  run_bots(server, {});
  server.stop();
}

TEST(BotsWithoutAServer, CountTheirDisconnects) {
  const TemporaryFolder data;
  Server server(data);
  Process bots = start("busbar-bot", server, {"--bots", "3", "--seconds", "600", "--json"});
  bots.await_log("3 bots play");
  server.stop();
  EXPECT_EQ(bots.await_exit(), 1);
  EXPECT_EQ(nlohmann::json::parse(bots.output()).at("disconnects"), 3);
}

TEST_F(Bots, AndTheTerminalSayWhyTheyCannotStart) {
  for (const std::string_view name : {"busbar-bot", "busbar-client"}) {
    Process lost = start(name, server, {"--world", "nowhere"});
    EXPECT_EQ(lost.await_exit(), 1);
    EXPECT_THAT(lost.log(), HasSubstr("nowhere"));
    EXPECT_EQ(start(name, server, {"--no-such-flag"}).await_exit(), 2);
  }
}

}  // namespace
}  // namespace busbar::test

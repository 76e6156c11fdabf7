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
  client.write("plase 0 0 0 wire\nplace 0 0\nline 0 0 0 3 0 3 wire\nplace 0 0 0 wire\nquit\n");
  EXPECT_EQ(client.await_exit(), 1);
  EXPECT_THAT(client.log(), HasSubstr("line 1: unknown command 'plase'; did you mean 'place'?"));
  EXPECT_THAT(client.log(), HasSubstr("line 2: Z is missing; usage: place X Y Z"));
  EXPECT_THAT(client.log(), HasSubstr("line 3: a line is straight"));
  EXPECT_EQ(client.output(), "placed 1 block\n");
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

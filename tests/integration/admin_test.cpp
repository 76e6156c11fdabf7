// The console of a running server, and how the server stops.

#include <csignal>

#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace request = client::request;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

using Admin = WithServer;

std::vector<std::string> listed_players(Server& server) {
  std::vector<std::string> players;
  for (const nlohmann::json& player : server.command("list")) {
    players.push_back(player.value("name", "") + " in " + player.value("world", ""));
  }
  return players;
}

TEST_F(Admin, ListsAndKicksPlayers) {
  server.command("world create moon");
  Player alice(server, "alice");
  Player bob(server, "bob", "moon");
  EXPECT_THAT(listed_players(server), UnorderedElementsAre("alice in world", "bob in moon"));

  server.command("kick bob too many lamps");
  const Error reason = bob.await_disconnect();
  EXPECT_EQ(reason.code, ErrorCode::kicked);
  EXPECT_THAT(reason.message, HasSubstr("too many lamps"));
  EXPECT_THAT(listed_players(server), UnorderedElementsAre("alice in world"));
  alice.catch_up();
}

TEST_F(Admin, ChatReachesEveryWorld) {
  server.command("world create moon");
  Player alice(server, "alice");
  Player bob(server, "bob", "moon");
  server.command("say back in five");
  bob.await([&] { return bob.chats().size() == 1; });
  must(alice.client().call(request::say("see you")));
  bob.await([&] { return bob.chats().size() == 2; });
  EXPECT_EQ(bob.chats()[0].from(), "");
  EXPECT_EQ(bob.chats()[0].text(), "back in five");
  EXPECT_EQ(bob.chats()[1].from(), "alice");
  EXPECT_EQ(bob.chats()[1].text(), "see you");
}

TEST(Stopping, TheEndOfStandardInputDoesNotStopTheServer) {
  const TemporaryFolder data;
  Server server(data);
  // Without a newline, only the end of the input makes this a command.
  server.process().write("tick query");
  server.process().close_input();
  server.process().read_line();

  Player alice(server, "alice");
  alice.edit(power_line_to("lamp"));
  server.process().signal(SIGTERM);
  server.await_clean_exit();
}

// The parameter is the signal that stops the server, or 0 for the command.
using Restart = testing::TestWithParam<int>;

TEST_P(Restart, KeepsTheHashAndWhatPlayersSee) {
  const TemporaryFolder data;
  Server first(data);
  Player alice(first, "alice");
  alice.edit(power_line_to("battery"));
  first.command("fill 100 0 0 140 0 0 wire stored=3");
  first.command("tick freeze");
  first.command("tick step 7");
  const nlohmann::json hash = first.command("hash");
  const nlohmann::json charge = first.command("get 10 0 0 stored");
  if (GetParam() == 0) {
    first.process().write("stop\n");
  } else {
    first.process().signal(GetParam());
  }
  EXPECT_THAT(alice.await_disconnect().message, HasSubstr("stop"));
  first.await_clean_exit();

  Server second(data, {"--frozen"});
  EXPECT_EQ(second.command("hash"), hash);
  const Player bob(second, "bob");
  EXPECT_EQ(bob.mirror().blocks_in({0, 0}), alice.mirror().blocks_in({0, 0}));
  const client::Machine battery = bob.mirror().machine_at(far_machine).value();
  EXPECT_EQ(charge, format_amount(battery.ports.at(0).stored.at(bob.mirror().tick())));
  second.stop();
}

INSTANTIATE_TEST_SUITE_P(After, Restart, testing::Values(0, SIGINT, SIGTERM),
                         [](const testing::TestParamInfo<int>& way) {
                           return way.param == 0 ? "stop" : sigabbrev_np(way.param);
                         });

}  // namespace
}  // namespace busbar::test

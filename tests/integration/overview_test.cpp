// What a client asks to find its way: worlds, bottlenecks, and the past of networks and blocks.

#include "sdk/cpp/requests.hpp"
#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace request = client::request;

using Overview = WithServer;

TEST_F(Overview, TheWorldsAreListedBeforeAJoinButNotWithoutPause) {
  server.command("world create mars");
  server.command("world unload mars");
  client::Client guest = must(client::Client::connect({.port = server.port(), .name = "guest"}));
  const v1::Worlds listed = must(guest.call(request::worlds())).worlds();
  EXPECT_EQ(listed.default_world(), "world");
  ASSERT_EQ(listed.worlds_size(), 2);
  for (const v1::Worlds::World& world : listed.worlds())
    EXPECT_EQ(world.open(), world.name() != "mars");

  Result<v1::Reply> reply;
  for (int i = 0; i < 1000 && reply; ++i) reply = guest.call(request::worlds());
  EXPECT_EQ(refusal(reply).code, ErrorCode::busy);
}

TEST_F(Overview, AChangeOfRoleReachesAConnectedClient) {
  Player alice(server, "alice");
  server.command("account set alice spectator");
  alice.await([&] { return alice.client().connection().welcome()->role() == v1::ROLE_SPECTATOR; });
  EXPECT_GT(alice.client().connection().welcome()->max_waiting_requests(), 0);
}

TEST_F(Overview, AClientGetsTheBottlenecksOfItsViewAndTheConsoleAll) {
  Player alice(server, "alice");
  for (const char* line :
       {"setblock 0 0 0 generator", "setblock 1 0 0 crusher", "setblock 500 0 0 generator",
        "setblock 501 0 0 quarry", "tick freeze", "tick step"})
    server.command(line);
  const v1::Bottlenecks found = must(alice.client().call(request::bottlenecks())).bottlenecks();
  ASSERT_EQ(found.bottlenecks_size(), 1);
  EXPECT_EQ(found.bottlenecks(0).cause(), v1::Why::CAUSE_SHORTAGE);
  EXPECT_EQ(found.bottlenecks(0).position().x(), 1);
  EXPECT_EQ(found.bottlenecks(0).cost().low(), 20'000);
  EXPECT_EQ(refusal(alice.client().call(request::bottlenecks(257))).code, ErrorCode::too_large);

  EXPECT_EQ(server.command("bottlenecks").size(), 2);
  EXPECT_EQ(server.command("bottlenecks 1").at(0).at("cost"), "1900.000");
  EXPECT_EQ(server.command("bottlenecks 9 9 9 0 0 0").at(0).at("cost"), "20.000");
}

TEST_F(Overview, HistoriesTellOfStorageAndOfSettings) {
  Player alice(server, "alice");
  for (const char* line : {"tick freeze", "setblock 0 0 0 wire", "setblock 1 0 0 battery stored=70",
                           "set 1 0 0 priority 3", "tick step 50"})
    server.command(line);
  const v1::History history =
      must(alice.client().call(request::history({}, v1::HistoryQuery::STEP_SECOND))).history();
  EXPECT_EQ(history.samples().rbegin()->stored().low(), 70'000);
  EXPECT_EQ(history.storage_capacity().low(), 100'000'000);

  const v1::Changes changes = must(alice.client().call(request::changes({1, 0, 0}))).changes();
  ASSERT_EQ(changes.changes(0).settings_size(), 1);
  const v1::Changes::Setting& setting = changes.changes(0).settings(0);
  EXPECT_EQ(setting.name() + " " + setting.before() + " " + setting.after(), "priority 0 3");
}

}  // namespace
}  // namespace busbar::test

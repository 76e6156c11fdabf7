#include "server/app/config.hpp"

#include <gmock/gmock.h>

namespace busbar::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Config, AnEmptyFileLeavesTheDefaults) {
  const Config config = parse_config("", "busbar.toml").value();
  EXPECT_EQ(config.net.bind, "127.0.0.1");
  EXPECT_EQ(config.host.data, "data");
  EXPECT_EQ(config.host.max_loaded_chunks, 250'000);
  EXPECT_EQ(config.content, "");
}

TEST(Config, ReadsAFileFromWindowsInAnyLetterCase) {
  const Config config =
      parse_config("\xEF\xBB\xBFPort = 9\r\nfrozen = true\r\n[LIMITS]\r\nLoaded_Chunks = 12\r\n",
                   "busbar.toml")
          .value();
  EXPECT_EQ(config.net.port, 9);
  EXPECT_TRUE(config.host.frozen);
  EXPECT_EQ(config.host.max_loaded_chunks, 12);
}

TEST(Config, ReadsPortsHostsAndTheLimitsOfBuilders) {
  const Config config = parse_config(R"(
      http_port = 80
      rcon_port = 81
      allowed_hosts = ['a.example', 'b.example']
      log_format = 'JSON'
      [limits]
      blocks_per_tick = 1
      triggers_per_player = 2
      blueprints_per_player = 3
      history_days = 4
      history_entries = 5)",
                                     "busbar.toml")
                            .value();
  EXPECT_EQ(config.net.http_port, 80);
  EXPECT_EQ(config.net.rcon_port, 81);
  EXPECT_THAT(config.net.allowed_hosts, testing::ElementsAre("a.example", "b.example"));
  EXPECT_EQ(config.log_format, LogFormat::json);
  EXPECT_EQ(config.host.blocks_per_tick, 1);
  EXPECT_EQ(config.host.triggers_per_player, 2);
  EXPECT_EQ(config.host.blueprints_per_player, 3);
  EXPECT_EQ(config.host.history_days, 4);
  EXPECT_EQ(config.host.history_entries, 5);
}

TEST(Config, PathsStartFromItsFolder) {
  const Config config =
      parse_config("content = 'pack.toml'\ndata = '/srv/worlds'", "etc/busbar.toml").value();
  EXPECT_EQ(config.content, "etc/pack.toml");
  EXPECT_EQ(config.host.data, "/srv/worlds");
}

TEST(Config, NamesTheFileTheLineAndTheCauseOfAnError) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"port = ", "Error while parsing"},
      {"prot = 1", "unknown key 'prot'; did you mean 'port'?"},
      {"port = 65536", "port must be a whole number from 0 to 65535"},
      {"port = '80'", "port must be a whole number"},
      {"FROZEN = true", "'frozen' is given twice"},
      {"require_tokens = 1", "must be true or false"},
      {"data = ''", "data must not be empty"},
      {"bind = 'not an address'", "not an address"},
      {"guest_role = 'king'", "'king'"},
      {"log_format = 'jsno'", "did you mean 'json'?"},
      {"allowed_hosts = 'game.example'", "must be a list"},
      {"allowed_hosts = ['https://game.example']", "without a scheme or a port"},
      {"allowed_hosts = [3]", "a host name must be"},
      {"cluster.etcd = 'http://a:2379'", "must be a list, such as ['http://"},
      {"cluster.etcd = ['a:2379']", "'a:2379' is not a URL"},
      {"cluster.node = 'a/b'", "a node's name"},
      {"cluster.public_address = 'a:port'", "'a:port' is not an address"},
      {"cluster.lease_seconds = 1", "lease_seconds must be a whole number from 2 to 60"},
      {"limits = 3", "'limits' must be a table"},
      {"limits.player = 3", "did you mean 'players'?"},
      {"limits.players = 0", "players must be a whole number from 1"},
  };
  for (const auto& [line, cause] : cases) {
    const Result<Config> config = parse_config("frozen = true\r\n" + line, "busbar.toml");
    ASSERT_FALSE(config) << line;
    EXPECT_THAT(config.error().message, AllOf(StartsWith("busbar.toml:2: "), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace busbar::app

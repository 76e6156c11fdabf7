// Metrics, probes and the log, as an operator's tools read them.

#include <fmt/core.h>
#include <sys/resource.h>

#include <ranges>

#include "tests/integration/fixture.hpp"
#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

double metric(const Server& server, const std::string& series) {
  const std::string text = get(server, "/metrics").body;
  const size_t at = text.find(fmt::format("\n{} ", series));
  if (at == std::string::npos) throw std::runtime_error(fmt::format("no {} in\n{}", series, text));
  return std::stod(text.substr(at + series.size() + 2));
}

using Monitoring = WithServer;

TEST_F(Monitoring, PromtoolFindsNothingToSay) {
  server.command("world create moon");
  Player(server, "alice").edit(power_line_to("lamp"));
  const Response metrics = get(server, "/metrics");
  ASSERT_THAT(metrics.body, HasSubstr(R"({world="moon",phase="flow"})"));
  EXPECT_THAT(metrics.header, HasSubstr("text/plain; version=0.0.4"));

  Process promtool({"/usr/bin/env", "promtool", "check", "metrics"});
  promtool.write(metrics.body);
  promtool.close_input();
  EXPECT_EQ(promtool.await_exit(), 0);
  EXPECT_EQ(promtool.output() + promtool.log(), "");
}

TEST_F(Monitoring, MetricsFollowTheGame) {
  EXPECT_EQ(metric(server, "busbar_sent_bytes_total"), 0);
  Player alice(server, "alice");
  alice.edit(power_line_to("lamp"));
  server.command("save-all");
  alice.catch_up();
  alice.catch_up();

  EXPECT_EQ(metric(server, "busbar_players"), 1);
  EXPECT_GT(metric(server, "busbar_sent_bytes_total"), 0);
  const auto of_world = [&](std::string_view name) {
    return metric(server, fmt::format(R"(busbar_{}{{world="world"}})", name));
  };
  EXPECT_EQ(of_world("loaded_chunks"), 9);
  EXPECT_EQ(of_world("networks"), 1);
  EXPECT_EQ(of_world("paused"), 0);
  for (const auto* name : {"tick_seconds_count", "tick_seconds_sum", "ticks_per_second",
                           "save_seconds_count", "commit_seconds_count"})
    EXPECT_GT(of_world(name), 0) << name;

  server.command("world unload world");
  EXPECT_THAT(get(server, "/metrics").body, testing::Not(HasSubstr("{world=")));
}

TEST(Probes, AFullDiskMakesTheServerUnreadyButNotUnhealthy) {
  const TemporaryFolder data;
  Server server(data, configured(data, "limits.uncommitted_batches = 5"));
  Player alice(server, "alice");
  EXPECT_EQ(get(server, "/readyz").status, 200);

  rlimit usual{};
  ASSERT_EQ(prlimit(server.process().id(), RLIMIT_FSIZE, nullptr, &usual), 0);
  const rlimit full{0, usual.rlim_max};
  ASSERT_EQ(prlimit(server.process().id(), RLIMIT_FSIZE, &full, nullptr), 0);
  server.process().write("setblock 0 0 0 wire\n");
  server.process().await_log("paused");
  while (metric(server, R"(busbar_paused{world="world"})") == 0) {
  }
  EXPECT_EQ(get(server, "/readyz").status, 503);
  EXPECT_EQ(get(server, "/healthz").status, 200);

  ASSERT_EQ(prlimit(server.process().id(), RLIMIT_FSIZE, &usual, nullptr), 0);
  server.process().await_log("resumed");
  alice.catch_up();
  alice.catch_up();
  EXPECT_EQ(get(server, "/readyz").status, 200);
  server.stop();
}

TEST(JsonLog, HasOneObjectALineWhateverPlayersSay) {
  const TemporaryFolder data;
  Server server(data, {"--log-format", "json"});
  must(Player(server, "alice").client().call(client::request::say("\"}\n{é")));
  server.stop();

  std::vector<std::string> messages;
  for (const auto line : std::views::split(server.process().log(), '\n')) {
    if (line.empty()) continue;
    const auto entry = nlohmann::json::parse(line.begin(), line.end());
    EXPECT_THAT(entry.value("time", ""), testing::MatchesRegex("[0-9-]{10}T[0-9:.]{12}Z"));
    EXPECT_THAT(entry.value("level", ""), testing::AnyOf("info", "warning"));
    messages.push_back(entry.at("message"));
  }
  EXPECT_THAT(messages, testing::Contains(R"(<alice> "}\n{é)"));
}

TEST(JsonLog, TellsWhyTheServerCannotStart) {
  const TemporaryFolder data;
  Process server({program("busbar"), "serve", "--log-format", "json", "--data", data.path(),
                  "--content", data.path() / "missing.toml"});
  EXPECT_EQ(server.await_exit(), 2);
  EXPECT_EQ(nlohmann::json::parse(server.log()).at("level"), "error");
}

}  // namespace
}  // namespace busbar::test

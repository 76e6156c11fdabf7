// An etcd that is away, has lost its data, or asks who is calling.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "server/cluster/etcd/etcd.hpp"
#include "tests/cluster/scribe.hpp"
#include "tests/integration/player.hpp"
#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

void await_etcd(Cluster& cluster, bool reachable) {
  for (size_t node = 0; node < Cluster::size; ++node) {
    await_that("the node has noticed", [&] {
      nlohmann::json status = cluster[node].command("cluster status");
      return status["etcd_reachable"] == reachable && status["nodes"].size() == Cluster::size &&
             status["unavailable"].empty();
    });
  }
}

TEST(EtcdKeys, MoreThanAPageAreEachReadOnce) {
  using cluster::Etcd;
  const EtcdServer server({});
  const auto etcd = must(Etcd::create({.etcd = {server.urls()}}));
  std::vector<std::string> keys;
  while (keys.size() <= Etcd::page_keys) {
    std::vector<cluster::Entry> changes;
    while (changes.size() < Etcd::max_changes)
      changes.push_back({keys.emplace_back(std::to_string(keys.size())), "a value"});
    must(etcd->commit({}, changes));
  }
  std::ranges::sort(keys);
  EXPECT_TRUE(std::ranges::equal(must(etcd->get_all()).entries, keys, {}, &cluster::Entry::key));
}

TEST(EtcdAway, PlayersNoticeNothingAndTheClusterRecovers) {
  Cluster cluster;
  cluster.config().cluster = "lease_seconds = 2";
  cluster.start_all();
  Bots bots(cluster[1], 5);
  Scribe scribe(cluster);

  cluster.etcd().kill();
  await_etcd(cluster, false);
  for (const char* line : {"world move world n1", "world create a", "ban eve", "cluster drain"})
    EXPECT_THAT(cluster.refusal(0, line), HasSubstr("etcd at")) << line;
  scribe.await_more_edits(50);  // Longer than a lease.
  const Player newcomer(cluster[2], "ada");
  EXPECT_EQ(get(cluster[0], "/readyz").status, 200);

  cluster.etcd().start();
  await_etcd(cluster, true);
  cluster[2].command("world move world n1");
  scribe.await_more_edits();
  EXPECT_EQ(bots.await_report()["failed_edits"], 0);
  EXPECT_EQ(scribe.connections(), 1);
  scribe.expect_all_at(cluster[cluster.sole_owner()]);
  cluster.stop_all();
}

TEST(EtcdAway, ANodeThatStartsServesNothingUntilItIsBack) {
  Cluster cluster;
  cluster.start(0).command("setblock 0 0 0 lamp");
  cluster.etcd().kill();
  cluster.stop_all();
  cluster.launch(0).process().await_log("not in touch with the cluster");
  EXPECT_EQ(get(cluster[0], "/healthz").status, 200);
  EXPECT_THAT(get(cluster[0], "/readyz").body, HasSubstr("etcd at"));
  cluster.etcd().start();
  cluster[0].process().await_log("ready, with 1");
  EXPECT_EQ(cluster[0].command("get 0 0 0 block"), "lamp");
  cluster.stop_all();
}

struct EtcdAwayAtStep : testing::TestWithParam<std::string> {};

TEST_P(EtcdAwayAtStep, EndsTheMoveOneWayOrTheOther) {
  Cluster cluster;
  cluster.start_all({{{"BUSBAR_TEST_HALT_AT=" + GetParam()}}});
  Scribe scribe(cluster);
  Process& source = cluster[0].process();
  source.write("world move world n1\n");
  source.await_log("halting at the step");
  source.await_halt();
  cluster.etcd().kill();
  source.signal(SIGCONT);

  const bool goes_through = GetParam() == "given_up";
  if (!goes_through) scribe.await_more_edits();
  cluster.etcd().start();
  EXPECT_EQ(source.read_line().contains(R"("ok":true)"), goes_through);
  scribe.await_more_edits();
  EXPECT_EQ(scribe.connections(), 1);
  EXPECT_EQ(cluster.sole_owner(), goes_through ? 1 : 0);
  scribe.expect_all_at(cluster[2]);
}

INSTANTIATE_TEST_SUITE_P(Move, EtcdAwayAtStep, testing::Values("verified", "given_up"),
                         [](const auto& each) { return each.param; });

TEST(EtcdEmpty, TheNodesFillItAgain) {
  Cluster cluster;
  cluster.config().cluster = "lease_seconds = 2";
  cluster.start_all();
  cluster[0].command("ban eve");
  cluster[0].command("world move world n1");
  Scribe scribe(cluster, 1);

  cluster.etcd().kill();
  await_etcd(cluster, false);
  cluster.etcd().erase_data();
  cluster.etcd().start();
  await_etcd(cluster, true);
  EXPECT_EQ(cluster.sole_owner(), 1);
  EXPECT_EQ(cluster.listing(0)["epoch"], 2);
  await_that("the ban is back",
             [&] { return !cluster.etcd().control({"get", "/busbar/roster/bans/eve"}).empty(); });
  EXPECT_EQ(scribe.connections(), 1);
  scribe.expect_all_at(cluster[1]);
  cluster.stop_all();
}

TEST(EtcdFull, ShowsInTheStatus) {
  Cluster cluster({.quota_bytes = 1 << 20});
  cluster.start(0);
  EXPECT_EQ(cluster[0].command("cluster status")["etcd_alarms"], nlohmann::json::array());
  const auto fill = [&] {
    for (int i = 0; i < 1000; ++i)
      cluster.etcd().control({"put", "junk", std::string(100'000, 'x')});
  };
  EXPECT_THAT(fill, testing::ThrowsMessage<std::runtime_error>(HasSubstr("space exceeded")));
  await_that("the alarm shows", [&] {
    return cluster[0].command("cluster status")["etcd_alarms"] == nlohmann::json{"NOSPACE"};
  });
}

TEST(EtcdMembers, OneThatHangsIsPassedOver) {
  Cluster cluster({.members = 3});
  cluster.config().cluster = "lease_seconds = 10";
  cluster.start_all();
  cluster.etcd().process(0).signal(SIGSTOP);
  await_that("a move works", [&] {
    cluster[2].process().write("world move world n1\n");
    return cluster[2].process().read_line().contains(R"("ok":true)");
  });
  EXPECT_EQ(cluster.sole_owner(), 1);
  cluster.stop_all();
}

TEST(EtcdAccess, ByTlsAndAPassword) {
  Cluster cluster({.tls = true});
  const EtcdServer& etcd = cluster.etcd();
  etcd.control({"user", "add", "root:other"});
  etcd.control({"user", "add", "busbar:open sesame"});
  etcd.control({"role", "add", "busbar"});
  etcd.control({"role", "grant-permission", "busbar", "--prefix", "readwrite", "/busbar/"});
  etcd.control({"user", "grant-role", "busbar", "busbar"});
  etcd.control({"auth", "enable"});

  cluster.launch(0).process().await_log("certificate verify failed");
  cluster.config().cluster += fmt::format("\netcd_ca = '{}'", etcd.certificate());
  const auto fails_to_start = [&](const Cluster::Environment& environment, const char* cause) {
    EXPECT_THAT([&] { cluster.launch(0, environment); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  fails_to_start({}, "user name is empty");
  cluster.config().cluster += "\netcd_user = 'busbar'";
  fails_to_start({"BUSBAR_ETCD_PASSWORD=wrong"}, "invalid user ID or password");

  const Cluster::Environment right{"BUSBAR_ETCD_PASSWORD=open sesame"};
  cluster.start_all({right, right, right});
  cluster[2].command("world move world n1");

  // That ends each token.
  cluster.etcd().kill();
  await_etcd(cluster, false);
  cluster.etcd().start();
  await_etcd(cluster, true);
  cluster[2].command("world move world n2");
  EXPECT_EQ(cluster.sole_owner(), 2);
  EXPECT_THAT(cluster[2].process().log(), testing::Not(HasSubstr("sesame")));

  cluster.etcd().kill();
  await_etcd(cluster, false);
  cluster.etcd().erase_data();
  cluster.etcd().start();
  await_etcd(cluster, true);
  EXPECT_EQ(cluster.sole_owner(), 2);
  cluster.start(0, right);
  EXPECT_THAT(cluster[0].process().log(), HasSubstr("etcd has authentication off"));
  cluster.stop_all();
}

TEST(EtcdAccess, ByAClientCertificate) {
  Cluster cluster({.tls = true, .client_certificates = true});
  const EtcdServer& etcd = cluster.etcd();
  cluster.config().cluster += fmt::format("\netcd_ca = '{}'", etcd.certificate());
  cluster.launch(0).process().await_log("not in touch with the cluster");
  cluster.config().cluster +=
      fmt::format("\netcd_certificate = '{}'\netcd_key = '{}'", etcd.certificate(), etcd.key());
  cluster.start(0);
  EXPECT_EQ(cluster.sole_owner(), 0);
  cluster.stop_all();
}

}  // namespace
}  // namespace busbar::test

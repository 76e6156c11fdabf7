// A cluster in which nothing fails.

#include <gmock/gmock.h>

#include <fstream>

#include "tests/cluster/cluster.hpp"
#include "tests/integration/player.hpp"
#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

Result<client::Client> log_in(const Server& server, const std::string& token) {
  return client::Client::connect({.port = server.port(), .name = "ada", .token = token}, {},
                                 patience);
}

void run_on(const TemporaryFolder& data, const std::string& script) {
  Process run({program("busbar"), "run", "-", "--data", data.path()});
  run.write(script);
  run.close_input();
  ASSERT_EQ(run.await_exit(), 0) << run.log();
}

TEST(Worlds, NodesThatStartTogetherMakeOneDefaultWorld) {
  Cluster cluster;
  for (size_t node = 0; node < Cluster::size; ++node) cluster.launch(node);
  for (size_t node = 0; node < Cluster::size; ++node)
    cluster[node].process().await_log("ready, with");
  const size_t owner = cluster.sole_owner();
  for (size_t node = 0; node < Cluster::size; ++node) {
    EXPECT_EQ(cluster[node].command("world list").size(), 1);
    EXPECT_EQ(cluster.has_copy(node), node == owner);
    EXPECT_EQ(get(cluster[node], "/readyz").status, 200);
  }
  cluster.stop_all();
}

TEST(Worlds, ANewOneGoesToTheLeastLoadedNodeOrTheOneNamed) {
  Cluster cluster;
  cluster.start_all();
  cluster[0].command("world create a");
  cluster[0].command("world create b");
  cluster[1].command("world create C N2");
  EXPECT_EQ(cluster.sole_owner("a"), 1);
  EXPECT_EQ(cluster.sole_owner("b"), 2);
  EXPECT_EQ(cluster.sole_owner("C"), 2);
  EXPECT_EQ(cluster[0].command("cluster status")["nodes"][2]["worlds"], 2);
  EXPECT_THAT(cluster.refusal(0, "world create c n0"), HasSubstr("the world C exists already"));
  EXPECT_THAT(cluster.refusal(0, "world create d n9"), HasSubstr("these are: "));
  EXPECT_THAT(cluster.refusal(0, "world create ../d"), HasSubstr("a world's name"));

  cluster[0].command("world unload c");
  EXPECT_EQ(cluster.listing(0, "C")["loaded"], false);
  cluster[1].command("world load c");
  EXPECT_EQ(cluster.listing(1, "C")["loaded"], true);
  cluster[0].command("world delete c");
  EXPECT_EQ(cluster.listing(0, "C"), nullptr);
  EXPECT_FALSE(cluster.has_copy(2, "C"));
  cluster[0].command("world create c n0");
  EXPECT_EQ(cluster.sole_owner("c"), 0);
  cluster.stop_all();
}

TEST(Worlds, AreExportedByTheirOwnerAndImportedWhereTheFileIs) {
  Cluster cluster;
  cluster.start_all();
  const TemporaryFolder folder;
  const std::string file = folder.path() / "a.bin";
  cluster[0].command("world create a n1");
  cluster[0].command("world use a");
  cluster[0].command("setblock 0 0 0 lamp");
  EXPECT_THAT(cluster.refusal(0, "world export a " + file), HasSubstr("on the node n1"));
  cluster[1].command("world export a " + file);

  EXPECT_THAT(cluster.refusal(2, "world import A " + file), HasSubstr("exists already"));
  cluster[2].command("world import b " + file);
  EXPECT_EQ(cluster.sole_owner("b"), 2);
  cluster[2].command("world use b");
  EXPECT_EQ(cluster[2].command("get 0 0 0 block"), "lamp");
  cluster.stop_all();
}

TEST(Worlds, AClientOrAConsoleReachesEachFromAnyNode) {
  Cluster cluster;
  cluster.start_all();
  cluster[2].command("world create mine n1");
  cluster[2].command("setblock 0 0 0 lamp");
  cluster[2].command("world use mine");
  cluster[2].command("setblock 0 0 0 furnace");
  EXPECT_THAT(cluster.refusal(2, "get 0 0 0 colour"), HasSubstr("colour"));
  EXPECT_THAT(cluster.refusal(2, "watch 0 0 0"), HasSubstr("the world's own node"));
  cluster.sole_owner("mine");

  Player player(cluster[2], "ada");
  const auto type_at_origin = [&] {
    return must(player.client().call(client::request::block({0, 0, 0}, "block")))
        .block()
        .properties(0)
        .value();
  };
  EXPECT_EQ(type_at_origin(), "lamp");
  must(player.client().call(client::request::join("mine")));
  player.catch_up();
  EXPECT_EQ(type_at_origin(), "furnace");
  await_that("the player counts",
             [&] { return cluster[0].command("cluster status")["nodes"][1]["players"] == 1; });
  EXPECT_EQ(refusal(player.client().call(client::request::join("none"))).code,
            ErrorCode::not_found);
  cluster.stop_all();
}

TEST(Accounts, ATokenWorksAndABanHoldsOnEveryNode) {
  Cluster cluster;
  cluster.config().general = "require_tokens = true";
  cluster.start_all();
  const std::string token = cluster[1].command("token create ada")["token"];
  for (size_t node = 0; node < Cluster::size; ++node) {
    await_that("the token works", [&] { return log_in(cluster[node], token).has_value(); });
    EXPECT_EQ(refusal(log_in(cluster[node], "")).code, ErrorCode::not_allowed);
  }

  client::Client player = must(log_in(cluster[1], token));
  must(player.call(client::request::join()));
  cluster[2].command("ban ada griefing");
  EXPECT_THAT(refusal(player.wait(patience)).message, HasSubstr("griefing"));
  for (size_t node = 0; node < Cluster::size; ++node)
    await_that("the ban holds", [&] { return !log_in(cluster[node], token); });
  cluster.stop_all();
}

TEST(Accounts, ChangesOnSeveralNodesAtOnceAreAllKept) {
  Cluster cluster;
  cluster.start_all();
  constexpr int each = 5;
  for (size_t node = 0; node < Cluster::size; ++node) {
    for (int i = 0; i < each; ++i)
      cluster[node].process().write("ban p" + std::to_string(node * each + i) + "\n");
  }
  for (size_t node = 0; node < Cluster::size; ++node) {
    for (int i = 0; i < each; ++i)
      EXPECT_THAT(cluster[node].process().read_line(), HasSubstr(R"("ok":true)"));
  }
  await_that("all are banned",
             [&] { return cluster[0].command("banlist").size() == each * Cluster::size; });
}

TEST(Joining, AServerBringsItsWorldsAndTheFirstItsAccounts) {
  Cluster cluster;
  std::string bans;  // More than one transaction holds.
  for (int i = 0; i < 140; ++i) bans += "ban p" + std::to_string(i) + "\n";
  run_on(cluster.volume(0), "setblock 0 0 0 lamp\n" + bans);
  run_on(cluster.volume(1), "setblock 0 0 0 wire\nworld create mine\nban eve\n");
  cluster.start_all();

  EXPECT_EQ(cluster.sole_owner("mine"), 1);
  EXPECT_EQ(cluster.sole_owner(), 0);
  EXPECT_EQ(cluster[1].command("get 0 0 0 block"), "lamp");
  EXPECT_EQ(cluster[1].command("banlist").size(), 140);
  EXPECT_THAT(cluster[1].process().log(), HasSubstr("the copy of world on n1 is not served"));
  EXPECT_THAT(cluster[1].process().log(), HasSubstr("those are kept in"));
  EXPECT_TRUE(exists(cluster.volume(1).path() / "aside/world.1/save.db"));
  EXPECT_FALSE(cluster.has_copy(1));
  cluster.stop_all();
}

TEST(Joining, AServersWorldIsNotReplacedByANewDefaultWorld) {
  Cluster cluster;
  cluster.start(0).stop();
  cluster.start(2).command("cluster forget world");
  run_on(cluster.volume(1), "setblock 0 0 0 lamp\n");
  cluster.start(1).command("world load world");
  EXPECT_EQ(cluster[1].command("get 0 0 0 block"), "lamp");
}

TEST(Joining, AVolumeOfAClusterIsNotServedWithoutIt) {
  Cluster cluster;
  cluster.start(0).command("setblock 0 0 0 lamp");
  cluster.stop_all();
  Process alone({program("busbar"), "serve", "--port", "0", "--http-port", "0", "--data",
                 cluster.volume(0).path()});
  EXPECT_EQ(alone.await_exit(), 2);
  EXPECT_THAT(alone.log(), HasSubstr("belongs to a cluster"));

  std::filesystem::remove(cluster.volume(0).path() / "volume");
  Server server(cluster.volume(0));
  EXPECT_EQ(server.command("get 0 0 0 block"), "lamp");
  EXPECT_THAT([&] { server.command("cluster status"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("in no cluster")));
}

TEST(Joining, ASecondNodeOfTheSameNameWaits) {
  Cluster cluster;
  cluster.start(0);
  const TemporaryFolder other;
  Server twin(other, {"--etcd", cluster.etcd().urls(), "--node", "N0"});
  twin.process().await_log("another node is named N0");
  EXPECT_EQ(get(twin, "/readyz").status, 503);
  cluster.stop_all();
  twin.process().await_log("ready, with 0");
  twin.stop();
}

}  // namespace
}  // namespace busbar::test

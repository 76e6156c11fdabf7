#include <gmock/gmock.h>

#include <csignal>

#include "server/cluster/membership/peer.hpp"
#include "tests/cluster/scribe.hpp"
#include "tests/integration/player.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

TEST(Move, UnderLoadLosesNoEditAndNoClient) {
  Cluster cluster;
  cluster.start_all();
  Bots bots(cluster[1], 4);
  Scribe scribe(cluster);
  int epoch = 1;
  for (const size_t target : {1, 2, 0, 2}) {
    const nlohmann::json moved = cluster[1].command("world move world n" + std::to_string(target));
    EXPECT_EQ(moved["epoch"], ++epoch);
    EXPECT_EQ(cluster.sole_owner(), target);
    scribe.await_more_edits();
  }
  const nlohmann::json report = bots.await_report();
  EXPECT_GE(report["redirects"], 10);
  EXPECT_EQ(report["failed_edits"], 0);
  EXPECT_EQ(scribe.connections(), 1);
  scribe.expect_all_at(cluster[2]);
  cluster[2].command("audit");
  EXPECT_FALSE(cluster.has_copy(0));
  EXPECT_FALSE(cluster.has_copy(1));
  cluster.stop_all();
}

TEST(Move, KeepsTheHashTheClockAndWhatIsBesideTheBlocks) {
  Cluster cluster;
  cluster.start_all();
  for (const char* line :
       {"tick freeze", "setblock 0 0 0 generator", "fill 1 0 0 40 0 0 wire",
        "setblock 41 0 0 battery", "setblock 900 0 0 battery stored=77", "chunk unpin 56 0",
        "copy 0 0 0 3 0 0 plant", "tick step 25", "place 5 1 0 lamp"}) {
    cluster[0].command(line);
  }
  const nlohmann::json hash = cluster[0].command("hash");
  const nlohmann::json tick = cluster[0].command("tick query");
  EXPECT_EQ(cluster[0].command("world move world n1")["hash"], hash);
  EXPECT_EQ(cluster[1].command("hash"), hash);
  EXPECT_EQ(cluster[1].command("tick query"), tick);

  cluster.start(1);
  EXPECT_EQ(cluster[1].command("undo"), 1);
  EXPECT_EQ(cluster[1].command("paste plant 0 9 0"), 4);
  cluster[1].command("chunk pin 56 0");
  EXPECT_EQ(cluster[1].command("get 900 0 0 stored"), "77.000");
  cluster.stop_all();
}

TEST(Move, AClientsMirrorAndSubscriptionGoWithIt) {
  Cluster cluster;
  cluster.start_all();
  Player player(cluster[0], "ada");
  player.edit(power_line_to("furnace"));
  must(player.client().call(client::request::subscribe({client::filter::block(far_machine)})));
  // The client's own command, which must be answered and not run twice.
  const v1::Reply moved =
      must(player.client().call(client::request::command("world move world n2")));
  EXPECT_THAT(moved.command().text(), HasSubstr("world is on n2, after"));
  player.edit({client::edit::remove(middle_wire), client::edit::remove(far_machine)});
  player.await_event("block_broken");
  EXPECT_THAT(player.mismatches(), testing::IsEmpty());
  EXPECT_EQ(cluster.listing(2)["epoch"], 2);
  cluster.stop_all();
}

TEST(Move, ThatCannotBeLeavesTheWorldWhereItIs) {
  Cluster cluster;
  cluster.start_all();
  EXPECT_THAT(cluster.refusal(1, "world move wrld n1"), HasSubstr("did you mean 'world'?"));
  EXPECT_THAT(cluster.refusal(1, "world move world n9"), HasSubstr("no node named 'n9'"));
  EXPECT_EQ(cluster[1].command("world move world n0")["epoch"], 1);
  for (const size_t node : {0, 1}) {
    cluster[node].command("save-off");
    EXPECT_THAT(cluster.refusal(2, "world move world n1"), HasSubstr("'save-on'"));
    cluster[node].command("save-on");
  }
  EXPECT_EQ(cluster.sole_owner(), 0);
  cluster[0].command("setblock 0 0 0 lamp");
  cluster.stop_all();
}

TEST(Move, DrainingEmptiesANode) {
  Cluster cluster;
  cluster.start_all();
  cluster[0].command("world create a n0");
  cluster[0].command("world create idle n0");
  cluster[0].command("world unload idle");
  Scribe scribe(cluster);
  EXPECT_EQ(cluster[2].command("cluster drain n0").size(), 3);

  const nlohmann::json nodes = cluster[2].command("cluster status")["nodes"];
  EXPECT_EQ(nodes[0]["state"], "draining");
  EXPECT_EQ(nodes[0]["worlds"], 0);
  EXPECT_GE(nodes[1]["worlds"], 1);
  EXPECT_GE(nodes[2]["worlds"], 1);
  EXPECT_TRUE(is_empty(cluster.volume(0).path() / "worlds"));
  EXPECT_EQ(cluster.listing(2, "idle")["loaded"], false);
  scribe.await_more_edits();
  scribe.expect_all_at(cluster[cluster.sole_owner()]);

  EXPECT_THAT(cluster.refusal(2, "world move a n0"), HasSubstr("draining"));
  cluster[2].command("world create b");
  EXPECT_NE(cluster.sole_owner("b"), 0);
  cluster[2].command("cluster resume n0");
  cluster[2].command("world create c");
  EXPECT_EQ(cluster.sole_owner("c"), 0);
  cluster.stop_all();
}

TEST(Move, DrainingPassesOverANodeThatRefuses) {
  Cluster cluster;
  cluster.start_all();
  cluster[1].command("save-off");
  cluster[0].command("cluster drain");
  EXPECT_EQ(cluster.sole_owner(), 2);
}

TEST(Move, ANodeCanDrainAsItStops) {
  Cluster cluster;
  cluster.config().cluster += "\nstop_drain_seconds = 600";
  cluster.start_all();
  Scribe scribe(cluster);
  for (const size_t node : {0, 1}) {
    cluster[node].process().signal(SIGTERM);
    cluster[node].await_clean_exit();
    cluster.kill(node);
    scribe.await_more_edits();
  }
  EXPECT_EQ(scribe.connections(), 1);
  scribe.expect_all_at(cluster[cluster.sole_owner()]);
  cluster.stop_all();  // The last has nowhere to go, and saves.
  EXPECT_TRUE(cluster.has_copy(2));
}

TEST(Move, AStopThatDrainsWaitsForNodesThatAreBusy) {
  Cluster cluster;
  cluster.config().cluster += "\nstop_drain_seconds = 600";
  cluster.start(0);
  cluster.start(1).command("save-off");
  await_that("n0 knows n1",
             [&] { return cluster[0].command("cluster status")["nodes"].size() == 2; });
  cluster[0].process().signal(SIGTERM);
  cluster[0].process().await_log("still has world");
  cluster[1].command("save-on");
  cluster[0].await_clean_exit();
  EXPECT_FALSE(cluster.has_copy(0));
}

TEST(Peers, ANodeHearsOnlyThoseWhoKnowItsSecret) {
  using namespace busbar::cluster;
  namespace peer = busbar::peer::v1;
  test::Cluster nodes;
  nodes.start(0);
  const NodeRecord node_record =
      must(parse_node_record({.value = nodes.etcd().control(
                                  {"get", "--prefix", "/busbar/volumes/", "--print-value-only"})}));
  const auto operation = [&](peer::Operation::Kind kind, const std::string& world,
                             const Tls& tls) -> Result<peer::Response> {
    PeerConnection connection(TRY(Channel::connect(node_record.peer_address, tls, {patience})),
                              "n0", {});
    peer::Call call;
    call.mutable_operation()->set_kind(kind);
    call.mutable_operation()->set_world(world);
    return connection.call(call);
  };
  const auto create = std::bind_front(operation, peer::Operation::KIND_CREATE);
  EXPECT_FALSE(create("plain", nullptr));
  EXPECT_FALSE(create("guessed", tls_by_secret(host::random_hex(32))));
  EXPECT_FALSE(create("certified", must(tls_by_certificate("", "", ""))));
  EXPECT_TRUE(create("known", tls_by_secret(node_record.secret)));
  EXPECT_FALSE(operation(peer::Operation::KIND_LOAD, "", tls_by_secret(node_record.secret)));
  EXPECT_EQ(nodes[0].command("world list").size(), 2);
  nodes.stop_all();
}

}  // namespace
}  // namespace busbar::test

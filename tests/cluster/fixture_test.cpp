// The cluster of tests/fixtures, which every later version must carry on with. If this fails, the
// code has broken old clusters: the fixture and the values here never change.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>

#include "tests/cluster/cluster.hpp"

namespace busbar::test {
namespace {

TEST(Fixture, AClusterThatStoppedInAMoveFinishesIt) {
  const std::filesystem::path fixtures = BUSBAR_FIXTURES_DIR;
  Cluster cluster;
  cluster.config().general =
      fmt::format("frozen = true\ncontent = '{}'", (fixtures / "pack.toml").string());
  std::ifstream keys(fixtures / "cluster/etcd.txt");
  for (std::string key, value; std::getline(keys, key) && std::getline(keys, value);)
    cluster.etcd().control({"put", key, value});
  for (const size_t node : {0, 1}) {
    copy(fixtures / "cluster" / fmt::format("n{}", node), cluster.volume(node).path(),
         std::filesystem::copy_options::recursive);
  }
  cluster.start_all();

  EXPECT_EQ(cluster.sole_owner(), 1);
  EXPECT_EQ(cluster.listing(2)["epoch"], 2);
  EXPECT_EQ(cluster[2].command("hash"), "487f1468fcc96f7d");
  EXPECT_EQ(cluster[2].command("get 21 0 0 stored"), "600.000");
  cluster[2].command("world use mine");
  EXPECT_EQ(cluster[2].command("get 0 0 0 stored"), "12.000");

  EXPECT_EQ(cluster[2].command("banlist").dump(), R"([{"name":"eve","reason":"griefing"}])");
  EXPECT_EQ(cluster[2].command("account list").dump(), R"([{"name":"ada","role":"builder"}])");
  EXPECT_EQ(cluster[2].command("whitelist list")["names"], nlohmann::json{"ada"});
  EXPECT_THAT(cluster[2].command("token list").dump(), testing::HasSubstr("096a9dd73664"));
  cluster.stop_all();
}

}  // namespace
}  // namespace busbar::test

// The parts that need no etcd.

#include <gmock/gmock.h>

#include <random>

#include "server/cluster/roster_keys.hpp"
#include "server/cluster/verdict.hpp"
#include "server/cluster/view.hpp"

namespace busbar::cluster {
namespace {

using enum storage::Custody::State;

TEST(Verdict, FollowsAMoveStepByStep) {
  const Ownership before{.volume = "a", .epoch = 4, .last_epoch = 4};
  const Ownership during{.volume = "a", .epoch = 4, .last_epoch = 5, .next_volume = "b"};
  const Ownership after = handed_over(during);
  EXPECT_EQ(judge({4, held}, before, "a"), Verdict::serve);
  EXPECT_EQ(judge({4, held}, during, "a"), Verdict::serve);
  EXPECT_EQ(judge({5, arriving}, during, "b"), Verdict::discard);
  EXPECT_EQ(judge({5, complete}, during, "b"), Verdict::keep);
  EXPECT_EQ(judge({4, given_up}, during, "a"), Verdict::hand_over);
  EXPECT_EQ(judge({5, complete}, after, "b"), Verdict::serve);
  EXPECT_EQ(judge({4, given_up}, after, "a"), Verdict::discard);

  EXPECT_EQ(judge({5, complete}, without_move(during), "b"), Verdict::discard);
  EXPECT_EQ(judge({4, held}, after, "a"), Verdict::keep);
}

TEST(Verdict, ADeletedWorldStaysDeletedAndAnUnknownOneIsClaimed) {
  const Ownership gone = deleted({.volume = "a", .epoch = 4, .last_epoch = 4});
  EXPECT_EQ(judge({4, held}, gone, "a"), Verdict::keep);
  EXPECT_EQ(judge({0, held}, gone, "a"), Verdict::claim);
  EXPECT_EQ(judge({4, held}, {}, "a"), Verdict::claim);
  EXPECT_EQ(judge({4, given_up}, {}, "a"), Verdict::keep);
}

void expect_safe(storage::Custody copy, const Ownership& record, const std::string& volume) {
  const Verdict verdict = judge(copy, record, volume);
  if (verdict == Verdict::serve) {
    EXPECT_TRUE(volume == record.volume && copy.epoch == record.epoch);
    EXPECT_THAT(copy.state, testing::AnyOf(held, complete));
  }
  EXPECT_FALSE(verdict == Verdict::discard && copy.state == held);
  EXPECT_FALSE(verdict == Verdict::claim && record.exists());
}

TEST(Verdict, ServesOnlyTheCopyOnRecordAndNeverDiscardsOneThatIsHeld) {
  std::mt19937 random(1);
  const std::array<std::string, 3> volumes{"", "a", "b"};
  const auto epoch = [&] { return static_cast<int64_t>(random() % 4); };
  for (int round = 0; round < 10'000; ++round) {
    Ownership record{
        .volume = volumes[random() % 3], .epoch = epoch(), .next_volume = volumes[random() % 3]};
    record.last_epoch = record.epoch + epoch();
    expect_safe({epoch(), static_cast<storage::Custody::State>(random() % 4)}, record, "a");
  }
}

TEST(Address, ReadsWhatOperatorsType) {
  const auto endpoint = [](std::string_view text) {
    return to_string(parse_endpoint(text).value());
  };
  EXPECT_EQ(endpoint("Game.Example"), "game.example:0");
  EXPECT_EQ(endpoint("10.0.0.1:7420"), "10.0.0.1:7420");
  EXPECT_EQ(endpoint("[::1]:7420"), "[::1]:7420");
  EXPECT_EQ(endpoint("fd00::7"), "[fd00::7]:0");
  for (const char* text : {"", "a:", "a:0", "a:65536", "a b", "http://a", "a\r\nb"})
    EXPECT_FALSE(parse_endpoint(text)) << text;

  const auto url = [](std::string_view text) { return to_string(parse_url(text).value()); };
  EXPECT_EQ(url(" HTTPS://Game.Example:443/ "), "https://game.example");
  EXPECT_EQ(url("http://[::1]:2379"), "http://[::1]:2379");
  for (const char* text : {"a:2379", "http://", "ftp://a", "http://a/v3", "http://user@a"})
    EXPECT_FALSE(parse_url(text)) << text;
}

TEST(RosterKeys, TheChangesBetweenTwoRostersTurnOneIntoTheOther) {
  std::mt19937 random(1);
  const auto any_roster = [&] {
    host::Roster roster;
    for (const std::string name : {"ada", "bo", "roster", "whitelist_on"}) {
      if (random() % 2 == 0) roster.accounts[name] = static_cast<host::Role>(random() % 4);
      if (random() % 2 == 0) roster.tokens[std::to_string(random() % 3)] = name;
      if (random() % 2 == 0) roster.bans[name] = random() % 2 == 0 ? "" : "a/reason";
      if (random() % 2 == 0) roster.whitelist.insert(name);
    }
    roster.whitelist_on = random() % 2 == 0;
    return roster;
  };
  host::Roster roster;
  for (int round = 0; round < 500; ++round) {
    const host::Roster next = any_roster();
    for (const Entry& change : changes_between(roster, next)) apply(change, roster);
    ASSERT_EQ(roster, next);
  }
}

TEST(View, TheLeastLoadedNodeCountsPlayersAndWorldsAndIsNotDraining) {
  View view;
  view.nodes["a"] = {.volume = "a", .address = {"n0"}, .players = 5};
  view.nodes["b"] = {.volume = "b", .address = {"n1"}};
  view.nodes["c"] = {.volume = "c", .address = {"n2"}, .draining = true};
  EXPECT_EQ(least_loaded(view).value().volume, "b");
  view.worlds["mine"] = {.volume = "b"};
  EXPECT_EQ(least_loaded(view).value().volume, "a");
  EXPECT_EQ(least_loaded(view, "a").value().volume, "b");
  view.nodes.erase("b");
  EXPECT_FALSE(least_loaded(view, "a"));
}

}  // namespace
}  // namespace busbar::cluster

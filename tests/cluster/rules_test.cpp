// The parts that need no etcd.

#include <gmock/gmock.h>

#include <random>

#include "server/cluster/membership/records.hpp"
#include "server/cluster/membership/view.hpp"
#include "server/cluster/ownership/copy_action.hpp"

namespace busbar::cluster {
namespace {

using enum storage::CopyStatus::State;

constexpr bool owner_up = true;
constexpr bool owner_down = false;

TEST(CopyAction, FollowsAMoveStepByStep) {
  const Ownership before{.volume = "a", .epoch = 4, .last_epoch = 4};
  const Ownership during{.volume = "a", .epoch = 4, .last_epoch = 5, .next_volume = "b"};
  const Ownership after = handed_over(during);
  EXPECT_EQ(action_for({4, held}, before, "a", owner_down), CopyAction::serve);
  EXPECT_EQ(action_for({4, held}, during, "a", owner_down), CopyAction::serve);
  EXPECT_EQ(action_for({5, arriving}, during, "b", owner_up), CopyAction::discard);
  EXPECT_EQ(action_for({5, complete}, during, "b", owner_up), CopyAction::keep);
  EXPECT_EQ(action_for({4, given_up}, during, "a", owner_down), CopyAction::hand_over);
  EXPECT_EQ(action_for({5, complete}, after, "b", owner_down), CopyAction::serve);
  EXPECT_EQ(action_for({4, given_up}, after, "a", owner_down), CopyAction::keep);
  EXPECT_EQ(action_for({4, given_up}, after, "a", owner_up), CopyAction::discard);

  EXPECT_EQ(action_for({5, complete}, without_move(during), "b", owner_up), CopyAction::discard);
  EXPECT_EQ(action_for({4, held}, after, "a", owner_down), CopyAction::keep);
  EXPECT_EQ(action_for({4, held}, after, "a", owner_up), CopyAction::set_aside);
}

TEST(CopyAction, ADeletedWorldStaysDeletedAndAnUnknownOneIsClaimed) {
  const Ownership gone = deleted({.volume = "a", .epoch = 4, .last_epoch = 4});
  EXPECT_EQ(action_for({4, held}, gone, "a", owner_down), CopyAction::keep);
  EXPECT_EQ(action_for({0, held}, gone, "a", owner_down), CopyAction::keep);
  EXPECT_EQ(action_for({0, held}, {}, "a", owner_down), CopyAction::claim);
  EXPECT_EQ(action_for({4, held}, {}, "a", owner_down), CopyAction::claim);
  EXPECT_EQ(action_for({4, given_up}, {}, "a", owner_down), CopyAction::keep);
}

TEST(CopyAction, CopiesThatAnEmptiedEtcdNeverKnewAreSetAside) {
  const Ownership other{.volume = "c", .epoch = 1, .last_epoch = 1, .first_epoch = 1};
  EXPECT_EQ(action_for({4, given_up}, other, "a", owner_up), CopyAction::set_aside);
  EXPECT_EQ(action_for({5, complete}, other, "b", owner_up), CopyAction::set_aside);
}

void expect_safe(storage::CopyStatus copy, const Ownership& record, bool is_owner_up) {
  const CopyAction action = action_for(copy, record, "a", is_owner_up);
  if (action == CopyAction::serve) {
    EXPECT_TRUE(record.volume == "a" && copy.epoch == record.epoch);
    EXPECT_THAT(copy.state, testing::AnyOf(held, complete));
  }
  if (action == CopyAction::discard && copy.state != arriving) {
    EXPECT_TRUE(copy.state != held && is_owner_up && copy.epoch >= record.first_epoch);
  }
  EXPECT_FALSE(action == CopyAction::claim && record.exists());
}

TEST(CopyAction, ServesOnlyTheCopyOnRecordAndDiscardsOnlyWhatTheOwnerHas) {
  std::mt19937 random(1);
  const std::array<std::string, 3> volumes{"", "a", "b"};
  const auto epoch = [&] { return static_cast<int64_t>(random() % 4); };
  for (int round = 0; round < 10'000; ++round) {
    Ownership record{.volume = volumes[random() % 3],
                     .epoch = epoch(),
                     .next_volume = volumes[random() % 3],
                     .first_epoch = epoch()};
    record.last_epoch = record.epoch + epoch();
    const storage::CopyStatus copy{epoch(), static_cast<storage::CopyStatus::State>(random() % 4)};
    expect_safe(copy, record, random() % 2 == 0);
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

TEST(ClusterView, TheLeastLoadedNodeCountsPlayersAndWorldsAndIsNotDraining) {
  ClusterView view;
  view.nodes["a"] = {.volume = "a", .address = {"n0"}, .players = 5};
  view.nodes["b"] = {.volume = "b", .address = {"n1"}};
  view.nodes["c"] = {.volume = "c", .address = {"n2"}, .draining = true};
  EXPECT_EQ(takers(view).value().front().volume, "b");
  view.worlds["mine"] = {.volume = "b"};
  EXPECT_EQ(takers(view).value().front().volume, "a");
  EXPECT_EQ(takers(view, "a").value().front().volume, "b");
  view.nodes.erase("b");
  EXPECT_FALSE(takers(view, "a"));
}

}  // namespace
}  // namespace busbar::cluster

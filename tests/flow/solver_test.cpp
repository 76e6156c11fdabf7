#include "server/simulation/flow/solver.hpp"

#include <gmock/gmock.h>

namespace busbar::flow {
namespace {

using testing::ElementsAre;

Party party(PartyRole role, Amount pace, NodeIndex node = 0, int16_t priority = 0) {
  return {.limit = pace, .weight = pace, .node = node, .priority = priority, .role = role};
}
Party producer(Amount pace, NodeIndex node = 0, int16_t priority = 0) {
  return party(PartyRole::producer, pace, node, priority);
}
Party consumer(Amount pace, NodeIndex node = 0, int16_t priority = 0) {
  return party(PartyRole::consumer, pace, node, priority);
}

Solution solve(const Problem& problem) {
  Solution solution;
  Solver().solve(problem, solution);
  return solution;
}

TEST(OneNode, SharesAShortageByWeight) {
  const Solution solution = solve({{{}}, {producer(60), consumer(30), consumer(90)}});
  EXPECT_THAT(solution.parties, ElementsAre(60, 15, 45));
}

TEST(OneNode, PassesOnWhatALimitLeaves) {
  const Party nearly_done{.limit = 5, .weight = 100};
  const Solution solution = solve({{{}}, {producer(65), nearly_done, consumer(50), consumer(100)}});
  EXPECT_THAT(solution.parties, ElementsAre(65, 5, 20, 40));
}

TEST(OneNode, ServesHigherPrioritiesFirst) {
  EXPECT_THAT(
      solve({{{}}, {consumer(40, 0, -1), consumer(40), consumer(40, 0, 7), producer(50)}}).parties,
      ElementsAre(0, 10, 40, 50));
  EXPECT_THAT(solve({{{}}, {producer(40), producer(40, 0, 1), consumer(50)}}).parties,
              ElementsAre(10, 40, 50));
}

TEST(OneNode, GivesOddThousandthsToTheFirstThatWereRoundedDown) {
  const Solution solution =
      solve({{{}}, {consumer(30), consumer(10), consumer(10), consumer(10), producer(10)}});
  EXPECT_THAT(solution.parties, ElementsAre(5, 2, 2, 1, 10));
}

TEST(OneNode, DrainsThePoolBeforeStorageAndFillsItAfter) {
  const auto with_supply = [](Amount supply) {
    const Solution solution =
        solve({{{.capacity = 20, .level = 10}},
               {producer(supply), consumer(50), party(PartyRole::charging, 30),
                party(PartyRole::discharging, 30)}});
    std::vector<Wide> amounts = solution.parties;
    amounts.push_back(solution.pools[0]);
    return amounts;
  };
  EXPECT_THAT(with_supply(0), ElementsAre(0, 40, 0, 30, -10));
  EXPECT_THAT(with_supply(25), ElementsAre(25, 50, 0, 15, -10));
  EXPECT_THAT(with_supply(50), ElementsAre(50, 50, 10, 0, -10));
  EXPECT_THAT(with_supply(75), ElementsAre(75, 50, 30, 0, -5));
  EXPECT_THAT(with_supply(85), ElementsAre(85, 50, 30, 0, 5));
  EXPECT_THAT(with_supply(99), ElementsAre(90, 50, 30, 0, 10));
}

TEST(ManyNodes, AFullContactStopsOneAndTheOthersGoOn) {
  const Solution solution = solve({.nodes = {{}, {}},
                                   .parties = {producer(90), consumer(100), consumer(100, 1)},
                                   .contacts = {{.from = 0, .to = 1, .rate = 20}}});
  EXPECT_THAT(solution.parties, ElementsAre(90, 70, 20));
  EXPECT_THAT(solution.contacts, ElementsAre(20));
}

TEST(ManyNodes, AOneWayContactCarriesNothingBack) {
  Problem problem{.nodes = {{}, {}},
                  .parties = {producer(10, 1), consumer(10, 0)},
                  .contacts = {{.from = 0, .to = 1, .rate = 20}}};
  EXPECT_THAT(solve(problem).parties, ElementsAre(0, 0));
  problem.contacts[0].both_ways = true;
  EXPECT_THAT(solve(problem).contacts, ElementsAre(-10));
}

// The first producer could feed either consumer, but only it can feed the second.
TEST(ManyNodes, AHigherPriorityMakesWayWhereItHasAnotherSource) {
  const Solution solution =
      solve({.nodes = {{}, {}, {}},
             .parties = {producer(10, 0), producer(10, 1), consumer(10, 1, 5), consumer(10, 2)},
             .contacts = {{0, 1, max_rate}, {0, 2, max_rate}}});
  EXPECT_THAT(solution.parties, ElementsAre(10, 10, 10, 10));
}

TEST(ManyNodes, PoolsShareByCapacityAndNeverFeedEachOther) {
  Problem problem{.nodes = {{.capacity = 300, .level = 200}, {.capacity = 100, .level = 0}},
                  .contacts = {{0, 1, 50, true}}};
  EXPECT_THAT(solve(problem).pools, ElementsAre(0, 0));
  problem.parties = {producer(40)};
  EXPECT_THAT(solve(problem).pools, ElementsAre(30, 10));
}

// Each is due 0.4 thousandths. The contact carries that for two, but not a whole one each.
TEST(ManyNodes, AnOddThousandthSkipsThoseBehindAFullContact) {
  const Solution solution = solve({.nodes = {{}, {}},
                                   .parties = {consumer(9, 1), consumer(9, 1), consumer(9),
                                               consumer(9), consumer(9), producer(2)},
                                   .contacts = {{.from = 0, .to = 1, .rate = 1}}});
  EXPECT_THAT(solution.parties, ElementsAre(1, 0, 1, 0, 0, 2));
}

// A comb makes the router work through one tap after another.
TEST(ManyNodes, FillsEveryTapOfALongTrunk) {
  constexpr NodeIndex taps = 300;
  Problem problem{.nodes = std::vector<Node>(taps + 1),
                  .parties = {consumer(max_rate, 0), producer(max_rate, 1)}};
  for (NodeIndex node = 1; node <= taps; ++node) {
    problem.contacts.push_back({node, 0, 7});
    if (node < taps) problem.contacts.push_back({node, node + 1, max_rate, true});
  }
  EXPECT_THAT(solve(problem).parties, ElementsAre(7 * taps, 7 * taps));
}

TEST(ManyNodes, SolvesAnEmptyProblem) { EXPECT_THAT(solve({}).parties, ElementsAre()); }

}  // namespace
}  // namespace busbar::flow

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "server/simulation/flow/solver.hpp"
#include "tests/flow/exact_solver.hpp"
#include "tests/flow/random_problem.hpp"

namespace busbar::flow {
namespace {

constexpr Wide max_capacity = Wide{10'000'000} * unit << 31;

void expect_feasible(const Problem& problem, const Solution& solution) {
  std::vector<Wide> kept(problem.nodes.size());
  for (size_t index = 0; index < problem.parties.size(); ++index) {
    const Party& party = problem.parties[index];
    const Wide amount = solution.parties[index];
    EXPECT_TRUE(0 <= amount && amount <= party.limit) << "party " << index;
    kept[party.node] += gives(party.role) ? amount : -amount;
  }
  for (size_t index = 0; index < problem.contacts.size(); ++index) {
    const auto& [from, to, rate, both_ways] = problem.contacts[index];
    const Wide amount = solution.contacts[index];
    EXPECT_TRUE((both_ways ? -rate : 0) <= amount && amount <= rate) << "contact " << index;
    kept[from] -= amount;
    kept[to] += amount;
  }
  EXPECT_EQ(kept, solution.pools);
  for (size_t index = 0; index < problem.nodes.size(); ++index) {
    const Wide level = problem.nodes[index].level + solution.pools[index];
    EXPECT_TRUE(0 <= level && level <= problem.nodes[index].capacity) << "pool " << index;
  }
}

// By node, whether any of what the marked nodes send can have got there.
std::vector<bool> downstream(const Problem& problem, const Solution& solution,
                             std::vector<bool> marked) {
  for (std::vector<bool> before; before != marked;) {
    before = marked;
    for (size_t index = 0; index < problem.contacts.size(); ++index) {
      const Contact& contact = problem.contacts[index];
      if (solution.contacts[index] > 0 && marked[contact.from]) marked[contact.to] = true;
      if (solution.contacts[index] < 0 && marked[contact.to]) marked[contact.from] = true;
    }
  }
  return marked;
}

// "Storage gives only to consumers, and a pool never to a pool." Neither gives to a vent.
void expect_bans_obeyed(const Problem& problem, const Solution& solution) {
  const auto nodes_with = [&](PartyRole role) {
    std::vector<bool> nodes(problem.nodes.size());
    for (size_t index = 0; index < problem.parties.size(); ++index) {
      const Party& party = problem.parties[index];
      if (party.role == role && solution.parties[index] > 0) nodes[party.node] = true;
    }
    return nodes;
  };
  std::vector<bool> draining(problem.nodes.size());
  for (size_t node = 0; node < draining.size(); ++node) draining[node] = solution.pools[node] < 0;

  const std::vector charging = nodes_with(PartyRole::charging);
  const std::vector venting = nodes_with(PartyRole::venting);
  const std::vector fed_by_storage =
      downstream(problem, solution, nodes_with(PartyRole::discharging));
  const std::vector fed_by_pool = downstream(problem, solution, draining);
  for (size_t node = 0; node < problem.nodes.size(); ++node) {
    const bool filling = solution.pools[node] > 0;
    EXPECT_FALSE(fed_by_storage[node] && (charging[node] || filling)) << "node " << node;
    EXPECT_FALSE(fed_by_pool[node] && filling) << "node " << node;
    EXPECT_FALSE((fed_by_storage[node] || fed_by_pool[node]) && venting[node]) << "node " << node;
  }
}

void expect_no_loop(const Problem& problem, const Solution& solution) {
  for (size_t index = 0; index < problem.contacts.size(); ++index) {
    const Wide amount = solution.contacts[index];
    if (amount == 0) continue;
    const Contact& contact = problem.contacts[index];
    std::vector<bool> receiver(problem.nodes.size());
    receiver[amount > 0 ? contact.to : contact.from] = true;
    EXPECT_FALSE(downstream(problem, solution, receiver)[amount > 0 ? contact.from : contact.to])
        << "contact " << index;
  }
}

// The rules allow two thousandths; the solver is off by less than one.
template <class Integer>
void expect_rounded_from(const std::vector<Fraction>& exact, const std::vector<Integer>& amounts) {
  ASSERT_EQ(exact.size(), amounts.size());
  for (size_t index = 0; index < exact.size(); ++index) {
    const Fraction amount(amounts[index]);
    EXPECT_TRUE(abs(amount - exact[index]) < Fraction(1))
        << "at " << index << ": " << amount << " for " << exact[index];
  }
}

// Anything from `least` to `most` if `value` is in that range, and often one of the two.
Wide move_within(Random& random, Wide value, Wide least, Wide most) {
  if (value < least || value > most) return value;
  if (random() % 2 == 0) return between(random, least, most);
  return random() % 2 == 0 ? least : most;
}

void change_slack_limits(Random& random, Problem& problem, const Solution& solution) {
  for (size_t index = 0; index < problem.parties.size(); ++index) {
    Party& party = problem.parties[index];
    party.limit = static_cast<Amount>(
        move_within(random, party.limit, solution.parties[index] + 1, party.weight));
  }
  // A pool's level is its limit to give, and its room the one to take. If it moves at all, only the
  // limit in that direction counts.
  for (size_t index = 0; index < problem.nodes.size(); ++index) {
    auto& [capacity, level] = problem.nodes[index];
    const Wide taken = solution.pools[index];
    level = move_within(random, level, taken > 0 ? 0 : 1 - taken,
                        taken < 0 ? capacity : capacity - taken - 1);
  }
}

// Shuffles the contacts, and the nodes without a pool. The pools keep their places.
void reorder(Random& random, Problem& problem) {
  std::vector<NodeIndex> moved_to(problem.nodes.size());
  std::iota(moved_to.begin(), moved_to.end(), 0);
  for (NodeIndex node = 0; node < moved_to.size(); ++node) {
    const size_t other = random() % moved_to.size();
    if (problem.nodes[node].capacity + problem.nodes[other].capacity > 0) continue;
    std::swap(moved_to[node], moved_to[other]);
  }
  for (Party& party : problem.parties) party.node = moved_to[party.node];
  for (Contact& contact : problem.contacts) {
    contact.from = moved_to[contact.from];
    contact.to = moved_to[contact.to];
    if (contact.both_ways && random() % 2 == 0) std::swap(contact.from, contact.to);
  }
  std::ranges::shuffle(problem.contacts, random);
}

struct Family {
  std::string name;
  Bounds bounds;
  int exact_cases = 0;  // The exact solver is slow, so only the first few seeds go to it.
};

void PrintTo(const Family& family, std::ostream* out) { *out << family.name; }

class RandomIslands : public testing::TestWithParam<Family> {
 protected:
  // One solver does all cases, so that anything which it keeps between them shows.
  void for_each_case(int count, const auto& check) {
    for (int seed = 0; seed < count && !HasFailure(); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      random_.seed(seed);
      Problem problem = random_problem(random_, GetParam().bounds);
      Solution solution;
      solver_.solve(problem, solution);
      check(problem, solution);
    }
  }

  void expect_same_amounts_after(const auto& change) {
    for_each_case(cases, [&](Problem& problem, const Solution& before) {
      change(problem, before);
      Solution after;
      solver_.solve(problem, after);
      after.pools.resize(before.pools.size());
      EXPECT_EQ(after.parties, before.parties);
      EXPECT_EQ(after.pools, before.pools);
    });
  }

  Random& random() { return random_; }

  static constexpr int cases = 500;

 private:
  Random random_;
  Solver solver_;
};

TEST_P(RandomIslands, MatchTheExactSolver) {
  for_each_case(GetParam().exact_cases, [](const Problem& problem, const Solution& solution) {
    const ExactSolution exact = solve_exactly(problem);
    expect_rounded_from(exact.parties, solution.parties);
    expect_rounded_from(exact.pools, solution.pools);
  });
}

TEST_P(RandomIslands, BalanceWithinEveryLimit) { for_each_case(cases, expect_feasible); }

TEST_P(RandomIslands, ObeyTheBans) { for_each_case(cases, expect_bans_obeyed); }

TEST_P(RandomIslands, SendNothingRoundALoop) { for_each_case(cases, expect_no_loop); }

TEST_P(RandomIslands, IgnoreLimitsThatDoNotBind) {
  expect_same_amounts_after([this](Problem& problem, const Solution& solution) {
    change_slack_limits(random(), problem, solution);
  });
}

TEST_P(RandomIslands, IgnoreTheOrderOfContactsAndPlainNodes) {
  expect_same_amounts_after(
      [this](Problem& problem, const Solution&) { reorder(random(), problem); });
}

TEST_P(RandomIslands, LoseNothingButTheirSurplusToVents) {
  int vents_that_took = 0;
  for_each_case(cases, [&](Problem& problem, const Solution& open) {
    for (Party& party : problem.parties) {
      if (party.role == PartyRole::venting) party.limit = 0;
    }
    Solution shut;
    Solver().solve(problem, shut);
    EXPECT_EQ(shut.pools, open.pools);
    for (size_t index = 0; index < problem.parties.size(); ++index) {
      const PartyRole role = problem.parties[index].role;
      vents_that_took += role == PartyRole::venting && open.parties[index] > 0;
      if (role == PartyRole::venting || role == PartyRole::producer) continue;
      EXPECT_EQ(shut.parties[index], open.parties[index]) << "party " << index;
    }
  });
  EXPECT_GT(vents_that_took, cases / 20);
}

// This takes one node out of the closed form, and any problem into the widest arithmetic.
TEST_P(RandomIslands, IgnoreAnUnconnectedPool) {
  expect_same_amounts_after(
      [](Problem& problem, const Solution&) { problem.nodes.push_back({max_capacity, 1}); });
}

const std::vector<Family> families{
    // Name, {nodes, parties, weight, capacity, rate, priority}, exact cases.
    {"OneNode", {1, 20, 9000, 9000, 0, 1}, 100},
    {"OneNodeAtTheBounds", {1, 20, max_rate, max_capacity, 0, 1}, 50},
    {"Small", {6, 14, 9000, 9000, 6000, 0}, 200},
    {"Large", {60, 120, 9000, 5000, 9000, 0}, 6},
    {"FewPriorities", {8, 20, 9000, 3000, 6000, 1}, 80},
    {"AllPriorities", {8, 20, 9000, 3000, 6000, 1000}, 40},
    {"Tiny", {8, 30, 3, 3, 2, 0}, 150},
    {"Starved", {10, 30, 50, 2, 3, 0}, 60},
    {"HugePools", {6, 14, max_rate, max_capacity, max_rate, 0}, 60},
    {"HugeRates", {6, 14, max_rate, max_rate, Wide{max_rate} << 40, 0}, 60},
    {"AroundTheEndOf64Bits", {6, 14, max_rate, Wide{1} << 60, max_rate, 0}, 60},
};

INSTANTIATE_TEST_SUITE_P(Flow, RandomIslands, testing::ValuesIn(families),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace busbar::flow

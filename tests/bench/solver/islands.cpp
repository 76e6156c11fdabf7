#include "tests/bench/solver/islands.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace busbar::flow {
namespace {

using Random = std::mt19937_64;

// Of 20 machines.
constexpr int consumers = 15;
constexpr int producers = 4;

constexpr Amount consumer_pace = 40 * unit;

Amount around(Random& random, Amount mean) {
  return std::uniform_int_distribution<Amount>(mean / 10, mean * 19 / 10)(random);
}

void add_machine(Problem& problem, const Island& island, Random& random) {
  const size_t networks = problem.nodes.size();
  const auto add = [&](PartyRole role, Amount pace, uint64_t node) {
    const auto priority = static_cast<int>(random() % island.priorities) - island.priorities / 2;
    // Now and then a tank or a budget holds a machine below its pace.
    const Amount limit = random() % 20 == 0 ? around(random, pace / 2) : pace;
    problem.parties.push_back(
        {limit, pace, static_cast<NodeIndex>(node), static_cast<int16_t>(priority), role});
  };

  const uint64_t node = random() % networks;
  const uint64_t kind = random() % 20;
  if (kind < consumers) {
    add(PartyRole::consumer, around(random, consumer_pace), node);
  } else if (kind < consumers + producers) {
    const Amount pace = consumer_pace * consumers / producers * island.supply_percent / 100;
    add(PartyRole::producer, around(random, pace),
        island.supply == Supply::central ? node / 100 : node);
  } else {
    const Amount rate = around(random, consumer_pace);
    add(PartyRole::charging, rate, node);
    add(PartyRole::discharging, rate, node);
  }
}

// Joins a network to some of those before it.
void add_contacts(Problem& problem, const Island& island, NodeIndex node, Random& random) {
  const Amount demand = consumer_pace * island.machines_per_network * consumers / 20;
  const auto join = [&](uint64_t back) {
    problem.contacts.push_back({static_cast<NodeIndex>(node - back), node,
                                around(random, demand * island.rate_percent / 100), true});
  };
  const auto join_within = [&](NodeIndex reach) {
    join(1 + random() % reach);
    if (random() % 2 == 0) join(1 + random() % reach);
  };
  const auto side = static_cast<NodeIndex>(std::sqrt(problem.nodes.size()));

  switch (island.shape) {
    case Shape::apart: return;
    case Shape::mesh: return join_within(std::min(node, side));
    case Shape::tangle: return join_within(node);
    case Shape::chain: return join(1);
    case Shape::star: return join(node);
    case Shape::comb:
      if (node + 1 < problem.nodes.size()) {
        problem.contacts.push_back({node - 1, node, max_rate, true});
      } else {
        for (NodeIndex back = 1; back <= node; ++back) join(back);
        problem.parties.push_back({.limit = max_rate, .weight = max_rate, .node = node});
      }
      return;
    case Shape::grid:
      if (node % side != 0) join(1);
      if (node >= side) join(side);
  }
}

}  // namespace

Problem make_problem(const Island& island, uint32_t networks, uint64_t seed) {
  Random random(seed);
  Problem problem;
  for (uint32_t node = 0; node < networks; ++node) {
    const Amount capacity = around(random, consumer_pace);
    problem.nodes.push_back({capacity, around(random, capacity / 2)});
  }
  for (uint32_t left = networks * island.machines_per_network; left > 0; --left) {
    add_machine(problem, island, random);
  }
  for (NodeIndex node = 1; node < networks; ++node) add_contacts(problem, island, node, random);
  return problem;
}

}  // namespace busbar::flow

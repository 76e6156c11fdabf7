#include "tests/flow/exact_solver.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

// The island is a circulation in which each edge has a least and a most. A step narrows those
// bounds for its own edges, as far as a circulation still exists, until they meet.
//
// It does not know who may give to whom. If the best flow without those bans obeys them, it is also
// the best flow with them; the property tests check that it does.

namespace busbar::flow {
namespace {

struct Edge {
  size_t from = 0;
  size_t to = 0;
  Fraction least;
  Fraction most;
  Fraction weight;
};

struct Circulation {
  size_t vertex_count = 0;
  std::vector<Edge> edges;
};

// By vertex, whether it is inside.
using Cut = std::vector<bool>;

bool enters(const Edge& edge, const Cut& cut) { return !cut[edge.from] && cut[edge.to]; }
bool leaves(const Edge& edge, const Cut& cut) { return cut[edge.from] && !cut[edge.to]; }

// By vertex, how much more can go to each neighbour.
using Residuals = std::vector<std::map<size_t, Fraction>>;

// Edmonds and Karp. Returns what the source still reaches after a maximum flow.
Cut minimum_cut(Residuals residuals, size_t source, size_t sink) {
  while (true) {
    Cut reached(residuals.size());
    std::vector<size_t> previous(residuals.size());
    std::vector<size_t> queue{source};
    reached[source] = true;
    for (size_t head = 0; head < queue.size(); ++head) {
      for (const auto& [next, room] : residuals[queue[head]]) {
        if (reached[next] || room.is_zero()) continue;
        reached[next] = true;
        previous[next] = queue[head];
        queue.push_back(next);
      }
    }
    if (!reached[sink]) return reached;

    Fraction amount = residuals[previous[sink]][sink];
    for (size_t at = sink; at != source; at = previous[at]) {
      amount = std::min(amount, residuals[previous[at]][at]);
    }
    for (size_t at = sink; at != source; at = previous[at]) {
      residuals[previous[at]][at] -= amount;
      residuals[at][previous[at]] += amount;
    }
  }
}

// How much more can leave the cut than must enter it.
Fraction slack(const Circulation& circulation, const Cut& cut) {
  Fraction total;
  for (const Edge& edge : circulation.edges) {
    if (leaves(edge, cut)) total += edge.most;
    if (enters(edge, cut)) total -= edge.least;
  }
  return total;
}

// By Hoffman's theorem, a circulation exists unless there is a cut with a negative slack.
std::optional<Cut> find_overloaded_cut(const Circulation& circulation) {
  const size_t source = circulation.vertex_count;
  const size_t sink = source + 1;
  Residuals residuals(sink + 1);
  std::vector<Fraction> forced_in(circulation.vertex_count);
  for (const Edge& edge : circulation.edges) {
    residuals[edge.from][edge.to] += edge.most - edge.least;
    forced_in[edge.to] += edge.least;
    forced_in[edge.from] -= edge.least;
  }
  for (size_t vertex = 0; vertex < forced_in.size(); ++vertex) {
    if (forced_in[vertex].sign() > 0) residuals[source][vertex] = forced_in[vertex];
    if (forced_in[vertex].sign() < 0) residuals[vertex][sink] = -forced_in[vertex];
  }
  Cut cut = minimum_cut(std::move(residuals), source, sink);
  if (slack(circulation, cut).sign() >= 0) return std::nullopt;
  return cut;
}

// Raises the edges in proportion to their weights, until one meets its limit or something is in its
// way. Returns the cut that is in the way, or an empty one.
Cut rise_until_one_stops(Circulation& circulation, const std::vector<size_t>& rising) {
  std::optional<Fraction> rise;
  for (const size_t index : rising) {
    const Edge& edge = circulation.edges[index];
    const Fraction to_limit = (edge.most - edge.least) / edge.weight;
    rise = std::min(rise.value_or(to_limit), to_limit);
  }

  Cut in_the_way(circulation.vertex_count);
  while (true) {
    Circulation risen = circulation;
    for (const size_t index : rising) risen.edges[index].least += risen.edges[index].weight * *rise;
    const std::optional<Cut> overloaded = find_overloaded_cut(risen);
    if (!overloaded) {
      circulation = std::move(risen);
      return in_the_way;
    }
    in_the_way = *overloaded;
    Fraction weight;
    for (const size_t index : rising) {
      if (enters(risen.edges[index], in_the_way)) weight += risen.edges[index].weight;
    }
    rise = slack(circulation, in_the_way) / weight;
  }
}

// "All rise in proportion to their weights; one stops, and the others go on."
void rise_and_fix(Circulation& circulation, std::vector<size_t> rising) {
  Cut in_the_way(circulation.vertex_count);
  while (true) {
    std::erase_if(rising, [&](size_t index) {
      Edge& edge = circulation.edges[index];
      if (enters(edge, in_the_way)) edge.most = edge.least;
      return edge.least == edge.most;
    });
    if (rising.empty()) return;
    in_the_way = rise_until_one_stops(circulation, rising);
  }
}

enum class Verb : uint8_t { take_the_most, give_the_least };

// The edges of those who take or give in one step. They all pass through a vertex of their own, so
// that one more edge carries their total.
struct Step {
  Verb verb = Verb::take_the_most;
  size_t vertex = 0;
  size_t total = 0;
  std::map<int, std::vector<size_t>, std::greater<>> by_priority;
};

class Island {
 public:
  explicit Island(const Problem& problem)
      : circulation_{.vertex_count = problem.nodes.size() + 1}, outside_(problem.nodes.size()) {
    for (const Contact& contact : problem.contacts) {
      const Fraction rate(contact.rate);
      add({contact.from, contact.to, contact.both_ways ? -rate : Fraction(), rate});
    }
  }

  // What is taken leaves the island. What is given counts as a negative amount that leaves, so
  // either way the step raises its total as far as it can.
  Step add_step(Verb verb) {
    const size_t vertex = circulation_.vertex_count++;
    return {verb, vertex, add({.from = vertex, .to = outside_, .weight = 1})};
  }

  size_t join(Step& step, NodeIndex node, int priority, Wide limit, Wide weight) {
    Edge edge{node, step.vertex, 0, Fraction(limit), Fraction(weight)};
    if (step.verb == Verb::take_the_most) {
      circulation_.edges[step.total].most += edge.most;
    } else {
      circulation_.edges[step.total].least -= edge.most;
      std::swap(edge.from, edge.to);
    }
    return step.by_priority[priority].emplace_back(add(edge));
  }

  void settle(const Step& step) {
    rise_and_fix(circulation_, {step.total});
    for (const auto& [priority, edges] : step.by_priority) rise_and_fix(circulation_, edges);
  }

  [[nodiscard]] const Fraction& amount(size_t edge) const { return circulation_.edges[edge].least; }

 private:
  size_t add(const Edge& edge) {
    circulation_.edges.push_back(edge);
    return circulation_.edges.size() - 1;
  }

  Circulation circulation_;
  size_t outside_;
};

}  // namespace

ExactSolution solve_exactly(const Problem& problem) {
  Island island(problem);
  std::map<PartyRole, Step> machines{
      {PartyRole::consumer, island.add_step(Verb::take_the_most)},
      {PartyRole::discharging, island.add_step(Verb::give_the_least)},
      {PartyRole::charging, island.add_step(Verb::take_the_most)},
      {PartyRole::venting, island.add_step(Verb::take_the_most)},
      {PartyRole::producer, island.add_step(Verb::give_the_least)}};
  Step pools_give = island.add_step(Verb::give_the_least);
  Step pools_take = island.add_step(Verb::take_the_most);

  std::vector<size_t> parties;
  parties.reserve(problem.parties.size());
  for (const Party& party : problem.parties) {
    parties.push_back(
        island.join(machines[party.role], party.node, party.priority, party.limit, party.weight));
  }
  std::vector<std::pair<size_t, size_t>> pools;
  for (NodeIndex node = 0; node < problem.nodes.size(); ++node) {
    const auto [capacity, level] = problem.nodes[node];
    const size_t taking = island.join(pools_take, node, 0, capacity - level, capacity);
    pools.emplace_back(taking, island.join(pools_give, node, 0, level, capacity));
  }

  island.settle(machines[PartyRole::consumer]);
  island.settle(machines[PartyRole::discharging]);
  island.settle(machines[PartyRole::charging]);
  island.settle(pools_give);
  island.settle(pools_take);
  island.settle(machines[PartyRole::venting]);
  island.settle(machines[PartyRole::producer]);

  ExactSolution solution;
  for (const size_t edge : parties) solution.parties.push_back(island.amount(edge));
  for (const auto& [taking, giving] : pools) {
    solution.pools.push_back(island.amount(taking) - island.amount(giving));
  }
  return solution;
}

}  // namespace busbar::flow

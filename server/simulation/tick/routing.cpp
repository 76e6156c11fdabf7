#include "server/simulation/tick/routing.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "server/simulation/flow/loops.hpp"
#include "server/simulation/flow/router.hpp"

namespace busbar {
using flow::NodeIndex;

void route_by_amounts(const flow::Problem& problem, flow::Solution& solution) {
  flow::Graph<Wide> graph;
  graph.reset(problem, std::ranges::max(problem.contacts, {}, &flow::Contact::rate).rate);
  std::vector<NodeIndex> nodes(problem.nodes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  for (const NodeIndex node : nodes) graph.excess(node) = -solution.pools[node];
  for (size_t i = 0; i < problem.parties.size(); ++i) {
    const flow::Party& party = problem.parties[i];
    graph.excess(party.node) += gives(party.role) ? solution.parties[i] : -solution.parties[i];
  }
  flow::Router<Wide>(graph).route(nodes);
  for (size_t i = 0; i < solution.contacts.size(); ++i) solution.contacts[i] = graph.flow(i);
  flow::LoopRemover().remove_loops(problem, solution.contacts);
}

}  // namespace busbar

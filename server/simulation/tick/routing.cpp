#include "server/simulation/tick/routing.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "server/simulation/flow/loops.hpp"
#include "server/simulation/flow/router.hpp"

namespace busbar {
namespace {

using flow::NodeIndex;

std::vector<NodeIndex> all_nodes(const flow::Problem& problem) {
  std::vector<NodeIndex> nodes(problem.nodes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

// Whether some contact joins two nodes that the contacts before it have joined already.
bool has_ring(const flow::Problem& problem) {
  if (problem.contacts.size() < 2) return false;
  std::vector<NodeIndex> parents = all_nodes(problem);
  const auto root_of = [&](NodeIndex node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  for (const flow::Contact& contact : problem.contacts) {
    const NodeIndex from = root_of(contact.from);
    const NodeIndex to = root_of(contact.to);
    if (from == to) return true;
    parents[from] = to;
  }
  return false;
}

}  // namespace

void route_by_amounts(const flow::Problem& problem, flow::Solution& solution) {
  if (!has_ring(problem)) return;
  flow::Graph<Wide> graph;
  graph.reset(problem, std::ranges::max(problem.contacts, {}, &flow::Contact::rate).rate);
  std::vector<NodeIndex> nodes = all_nodes(problem);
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

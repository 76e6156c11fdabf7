#include "server/simulation/flow/solver.hpp"

#include <algorithm>

#include "server/simulation/flow/closed_form.hpp"
#include "server/simulation/flow/loops.hpp"
#include "server/simulation/flow/market.hpp"

namespace busbar::flow {

namespace {

// Pools never trade with each other, so all that moves is given or taken by a party.
Wide most_that_can_move(const Problem& problem) {
  Wide total = 0;
  for (const Party& party : problem.parties) total += party.weight;
  return total;
}

// A bound on every sum of weights, limits and flows.
Wide magnitude(const Problem& problem, Wide movable) {
  Wide total = movable;
  for (const Node& node : problem.nodes) total += node.capacity;
  for (const Contact& contact : problem.contacts) total += 2 * std::min(contact.rate, movable);
  return total;
}

}  // namespace

struct Solver::Scratch {
  ClosedForm closed_form;
  Market<Amount> market;
  Market<Wide> vast_market;
  LoopRemover loop_remover;
};

Solver::Solver() : scratch_(std::make_unique<Scratch>()) {}
Solver::~Solver() = default;

void Solver::solve(const Problem& problem, Solution& solution) {
  solution.pools.resize(problem.nodes.size());
  solution.parties.resize(problem.parties.size());
  solution.contacts.resize(problem.contacts.size());

  const Wide movable = most_that_can_move(problem);
  if (problem.nodes.size() == 1 && problem.contacts.empty() && movable < sum_bound<Amount>) {
    solution.pools[0] =
        scratch_->closed_form.solve(problem.nodes[0], problem.parties, solution.parties);
    return;
  }

  if (magnitude(problem, movable) < sum_bound<Amount>) {
    scratch_->market.solve(problem, movable, solution);
  } else {
    scratch_->vast_market.solve(problem, movable, solution);
  }
  scratch_->loop_remover.remove_loops(problem, solution.contacts);
}

}  // namespace busbar::flow

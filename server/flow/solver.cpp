#include "server/flow/solver.hpp"

#include "server/flow/closed_form.hpp"

namespace busbar::flow {

struct Solver::Scratch {
  ClosedForm closed_form;
};

Solver::Solver() : scratch_(std::make_unique<Scratch>()) {}
Solver::~Solver() = default;

void Solver::solve(const Problem& problem, Solution& solution) {
  solution.pools.assign(problem.nodes.size(), 0);
  solution.parties.assign(problem.parties.size(), 0);
  solution.contacts.assign(problem.contacts.size(), 0);
  if (problem.nodes.size() != 1) return;
  solution.pools[0] =
      scratch_->closed_form.solve(problem.nodes[0], problem.parties, solution.parties);
}

}  // namespace busbar::flow

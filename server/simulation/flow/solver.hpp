#pragma once

#include <memory>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

// Finds the one fair flow of docs/rules.md. A solver holds only scratch memory.
//
// Sleep rests on this promise: the amounts of parties and pools stay the same when any limits (a
// party's, or a pool's level or room) change that exceed their amount both before and after. Nor do
// they depend on the order of contacts, or of nodes without a pool.
class Solver {
 public:
  Solver();
  ~Solver();

  void solve(const Problem& problem, Solution& solution);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace busbar::flow

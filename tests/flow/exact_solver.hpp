#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <vector>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

using Fraction = boost::multiprecision::number<boost::multiprecision::cpp_rational_backend,
                                               boost::multiprecision::et_off>;

// As in `Solution`, but not rounded.
struct ExactSolution {
  std::vector<Fraction> pools;
  std::vector<Fraction> parties;
};

// The oracle for `Solver`: it takes the steps of docs/rules.md one by one, and is slow.
ExactSolution solve_exactly(const Problem& problem);

}  // namespace busbar::flow

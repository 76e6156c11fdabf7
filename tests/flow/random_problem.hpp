#pragma once

#include <random>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

using Random = std::mt19937_64;

// The most of everything in a random problem.
struct Bounds {
  int nodes = 0;
  int parties = 0;
  Amount weight = 0;
  Wide capacity = 0;
  Wide rate = 0;
  int priority = 0;
};

// From `least` to `most`, both included.
Wide between(Random& random, Wide least, Wide most);

// With loops, one-way contacts, nodes without a pool, and often more than one component.
Problem random_problem(Random& random, const Bounds& bounds);

}  // namespace busbar::flow

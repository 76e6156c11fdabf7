#pragma once

#include <cstdint>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

// How the networks of an island are joined.
enum class Shape : uint8_t {
  apart,  // Not at all, like the layers of a converter.
  mesh,   // A random tree of near neighbours, and half as many contacts again that close loops.
  chain,
  grid,
  star,
  comb,    // A thick chain, with a thin tap from each network to the last.
  tangle,  // Like a mesh, but between any two networks.
};

// Where the producers are.
enum class Supply : uint8_t {
  scattered,
  central,  // In the first hundredth of the networks.
};

struct Island {
  Shape shape = Shape::mesh;
  Supply supply = Supply::scattered;
  int machines_per_network = 20;
  int supply_percent = 80;  // Of what the consumers ask for.
  int rate_percent = 50;    // A contact's mean rate, of what a network's consumers ask for.
  int priorities = 3;
};

Problem make_problem(const Island& island, uint32_t networks, uint64_t seed);

}  // namespace busbar::flow

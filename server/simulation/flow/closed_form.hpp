#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/simulation/flow/problem.hpp"
#include "server/simulation/flow/water_level.hpp"

namespace busbar::flow {

// Solves a problem of one node in a few passes over its parties.
class ClosedForm {
 public:
  // So many limits or weights can be added up in 64 bits.
  static constexpr size_t max_parties = sum_bound<Amount> / max_rate;

  // Writes what each party moves, and returns what the pool takes.
  Wide solve(const Node& node, std::span<const Party> parties, std::span<Amount> amounts);

 private:
  std::vector<uint32_t> marginal_;
  std::vector<uint32_t> limited_;
};

}  // namespace busbar::flow

#pragma once

#include <span>
#include <vector>

#include "server/simulation/flow/members.hpp"
#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

// Solves a problem of one node in a few passes over its parties.
class ClosedForm {
 public:
  // Writes what each party moves, and returns what the pool takes. All weights together must be
  // below `sum_bound<Amount>`.
  Wide solve(const Node& node, std::span<const Party> parties, std::span<Wide> amounts);

 private:
  Amount narrow_to_one_priority(std::span<const Party> parties, std::span<Wide> amounts,
                                Amount total);
  void share(std::span<const Party> parties, std::span<Wide> amounts, Amount total);

  std::vector<uint32_t> marginal_;  // The parties whose amounts are still open.
  std::vector<Fractions> fractions_;
  OddThousandths odd_thousandths_;
};

}  // namespace busbar::flow

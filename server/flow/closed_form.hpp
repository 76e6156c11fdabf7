#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/flow/problem.hpp"

namespace busbar::flow {

// Solves a problem of one node in a few passes over its parties.
class ClosedForm {
 public:
  // So many limits or weights can be added up in 64 bits.
  static constexpr size_t max_parties = std::numeric_limits<Amount>::max() / max_rate;

  // Writes what each party moves, and returns what the pool takes.
  Wide solve(const Node& node, std::span<const Party> parties, std::span<Amount> amounts);

 private:
  struct Claim {
    Amount limit = 0;
    Amount weight = 0;
    uint32_t party = 0;
    int32_t priority = 0;
  };

  static std::span<Claim> serve_by_priority(std::span<Claim> claims, Amount& total,
                                            std::span<Amount> amounts);
  static void share_fairly(std::span<Claim> claims, Amount total, std::span<Amount> amounts);

  std::vector<Claim> claims_;
};

}  // namespace busbar::flow

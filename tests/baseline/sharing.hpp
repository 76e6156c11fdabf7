#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/amount.hpp"

namespace busbar::baseline {

// Shares the total exactly in proportion to the weights, and adds each share to `moved`. The odd
// thousandths go to the first whose shares have a fraction.
class Sharing {
 public:
  void share(Amount total, std::span<const Amount> weights, std::span<Amount> moved);

 private:
  std::vector<uint32_t> fractions_;
};

}  // namespace busbar::baseline

#include "tests/baseline/sharing.hpp"

#include <numeric>

namespace busbar::baseline {

void Sharing::share(Amount total, std::span<const Amount> weights, std::span<Amount> moved) {
  const Amount sum = std::reduce(weights.begin(), weights.end());
  fractions_.resize(weights.size());
  size_t count = 0;
  Amount odd = total;
  for (uint32_t index = 0; index < weights.size(); ++index) {
    const Wide product = Wide{weights[index]} * total;
    const auto whole = static_cast<Amount>(product / sum);
    moved[index] += whole;
    odd -= whole;
    fractions_[count] = index;
    count += Wide{whole} * sum != product;
  }
  for (const uint32_t index : std::span(fractions_).first(odd)) ++moved[index];
}

}  // namespace busbar::baseline

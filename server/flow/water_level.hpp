#pragma once

#include <algorithm>
#include <cassert>
#include <span>

#include "common/amount.hpp"

namespace busbar::flow {

// Names a type that holds the product of two `Sum`s.
template <class Sum>
struct ProductOf;
template <>
struct ProductOf<Amount> {
  using Type = Wide;
};
template <class Sum>
using Product = typename ProductOf<Sum>::Type;

// A weighted max-min fair division: each claim gets min(limit, weight × amount ÷ this weight).
template <class Sum>
struct WaterLevel {
  Sum amount = 0;  // What is left for the claims that do not reach their limits.
  Sum weight = 0;  // Of those claims.

  struct Share {
    Sum whole = 0;
    bool has_fraction = false;
  };

  [[nodiscard]] bool exceeds_limit(const auto& claim) const {
    return Product<Sum>{claim.weight} * amount > Product<Sum>{claim.limit} * weight;
  }

  // The claim's exact share, times `weight`.
  [[nodiscard]] Product<Sum> scaled_share(const auto& claim) const {
    return std::min<Product<Sum>>(Product<Sum>{claim.weight} * amount,
                                  Product<Sum>{claim.limit} * weight);
  }

  [[nodiscard]] Share share(const auto& claim) const {
    const Product<Sum> scaled = scaled_share(claim);
    const auto whole = static_cast<Sum>(scaled / weight);
    return {whole, Product<Sum>{whole} * weight != scaled};
  }
};

// The level at which the shares add up to `total`, which must not exceed the sum of the limits.
//
// This is Newton's method on a concave, piecewise linear function. It ends on the exact answer,
// mostly at the first or second guess.
template <class Sum, class Claim>
WaterLevel<Sum> find_water_level(std::span<Claim> claims, Sum total) {
  WaterLevel<Sum> level{.amount = total};
  for (const Claim& claim : claims) level.weight += claim.weight;
  while (true) {
    assert(level.weight > 0);
    WaterLevel<Sum> next = {.amount = total};
    for (const Claim& claim : claims) {
      const bool capped = level.exceeds_limit(claim);
      next.amount -= claim.limit * capped;
      next.weight += claim.weight * !capped;
    }
    if (next.weight == level.weight) return level;
    level = next;
  }
}

}  // namespace busbar::flow

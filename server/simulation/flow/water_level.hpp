#pragma once

#include <algorithm>
#include <cassert>

#include <boost/multiprecision/cpp_int.hpp>

#include "common/amount.hpp"

namespace busbar::flow {

// Sums stay below this bound, so that four times as much still fits their type.
template <class Sum>
inline constexpr Sum sum_bound = Sum{1} << (sizeof(Sum) * 8 - 3);

// Names a type that holds the product of two `Sum`s.
template <class Sum>
struct ProductOf;
template <>
struct ProductOf<Amount> {
  using Type = Wide;
};
template <>
struct ProductOf<Wide> {
  using Type = boost::multiprecision::int256_t;
};

template <class Sum>
using Product = typename ProductOf<Sum>::Type;

// A weighted max-min fair division: each claim gets min(limit, weight × amount ÷ this weight).
// No limit exceeds its weight, so the level is at most 1.
template <class Sum>
struct WaterLevel {
  Sum amount = 0;  // What is left for the claims that do not reach their limits.
  Sum weight = 0;  // Of those claims.

  [[nodiscard]] bool exceeds_limit(const auto& claim) const {
    return Product<Sum>{claim.weight} * amount > Product<Sum>{claim.limit} * weight;
  }

  // The claim's exact share, times `weight`.
  [[nodiscard]] Product<Sum> scaled_share(const auto& claim) const {
    return std::min<Product<Sum>>(Product<Sum>{claim.weight} * amount,
                                  Product<Sum>{claim.limit} * weight);
  }
};

// Rounds shares down. It divides once and then multiplies, which is several times faster.
template <class Sum>
class ShareRounder {
 public:
  struct Share {
    Sum whole = 0;
    bool has_fraction = false;
  };

  explicit ShareRounder(const WaterLevel<Sum>& level)
      : level_(level),
        just_above_(static_cast<Sum>((Product<Sum>{level.amount} << point) / level.weight) + 1) {
    assert(level.amount <= level.weight && level.weight < sum_bound<Sum>);
  }

  [[nodiscard]] Share operator()(const auto& claim) const {
    // No weight reaches 2^point, so the guess is at most 1 too high, and only for a fraction.
    const auto guess =
        static_cast<Sum>(Product<Sum>{Sum{claim.weight} << (bits - point)} * just_above_ >> bits);
    const auto rest = static_cast<Sum>(Product<Sum>{claim.weight} * level_.amount -
                                       Product<Sum>{guess} * level_.weight);
    const Sum whole = guess - (rest < 0);
    return {std::min<Sum>(whole, claim.limit),
            static_cast<bool>((rest != 0) & (whole < claim.limit))};
  }

 private:
  static constexpr int bits = sizeof(Sum) * 8;
  static constexpr int point = bits - 2;

  WaterLevel<Sum> level_;
  Sum just_above_;  // The level, in fixed point.
};

// The level at which the shares add up to `uncapped.amount`, which must not exceed the sum of the
// limits. `uncapped.weight` is that of all claims; `claims` may leave out those whose limit is
// their weight, as no level passes them.
//
// This is Newton's method on a concave, piecewise linear function. It ends on the exact answer,
// mostly at the first or second guess.
template <class Sum>
WaterLevel<Sum> find_water_level(const WaterLevel<Sum>& uncapped, auto&& claims) {
  for (WaterLevel<Sum> level = uncapped;;) {
    assert(level.weight > 0);
    WaterLevel<Sum> next = uncapped;
    for (const auto& claim : claims) {
      const bool capped = level.exceeds_limit(claim);
      next.amount -= claim.limit * capped;
      next.weight -= claim.weight * capped;
    }
    if (next.weight == level.weight) return level;
    level = next;
  }
}

// The part of a party that the functions above read.
template <class Sum>
struct Claim {
  Sum limit = 0;
  Sum weight = 0;
};

}  // namespace busbar::flow

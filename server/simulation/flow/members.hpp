#pragma once

#include <span>
#include <vector>

#include "common/position.hpp"
#include "server/simulation/flow/water_level.hpp"

namespace busbar::flow {

// The machines that one party stands for, in the order of their positions. Each has the same ratio
// of limit to weight, so their exact shares add up to the party's. Only the rounding needs them.
class Members {
 public:
  struct Rounded {
    Wide whole = 0;        // The sum of the shares, each rounded down.
    size_t fractions = 0;  // How many of them lost something by that.
  };

  virtual ~Members() = default;

  // A solve calls it at most once. If the party then moves n more than `whole`, the first n of
  // those with a fraction get a thousandth each.
  virtual Rounded round_down(const WaterLevel<Wide>& level) = 0;

  [[nodiscard]] virtual Position fraction_at(size_t index) const = 0;
  [[nodiscard]] virtual size_t fractions_before(Position position) const = 0;
};

// Calls `work(round_down)`, with a function from a limit and a weight to their `Share`.
auto with_rounder(const WaterLevel<Wide>& level, auto&& work) {
  const auto run = [&]<class Sum>(WaterLevel<Sum> narrow) {
    const ShareRounder<Sum> rounder(narrow);
    return work([&](Amount limit, Amount weight) {
      const auto [whole, has_fraction] = rounder(Claim<Sum>{limit, weight});
      return std::pair(static_cast<Amount>(whole), has_fraction);
    });
  };
  if (level.weight >= sum_bound<Amount>) return run(level);
  return run(
      WaterLevel<Amount>{static_cast<Amount>(level.amount), static_cast<Amount>(level.weight)});
}

// The shares of one party that have a fraction.
struct Fractions {
  const Members* members = nullptr;  // If null, there is one, at `position`.
  Position position;
  size_t count = 0;
  uint32_t party = 0;
  size_t picked = 0;

  [[nodiscard]] Position at(size_t index) const {
    return members != nullptr ? members->fraction_at(index) : position;
  }
};

// Hands out odd thousandths to the first fractions by position, without listing them.
class OddThousandths {
 public:
  // Sets each party's `picked`, so that they add up to `odd`.
  void pick(std::span<Fractions> parties, size_t odd);

 private:
  // A party of which it is known that `picked` to `most` get one.
  struct Undecided {
    Fractions* party = nullptr;
    size_t most = 0;
    size_t before_pivot = 0;
  };

  std::vector<Undecided> undecided_;
};

}  // namespace busbar::flow

#pragma once

#include <cassert>
#include <optional>

#include "common/amount.hpp"

namespace busbar {

// An amount that is not negative, or none, in half the bytes of a std::optional.
class OptionalAmount {
 public:
  constexpr OptionalAmount() = default;
  constexpr OptionalAmount(std::nullopt_t /*none*/) {}
  constexpr OptionalAmount(Amount amount) : amount_(amount) { assert(amount >= 0); }

  constexpr explicit operator bool() const { return amount_ != none; }
  constexpr Amount operator*() const {
    assert(amount_ != none);
    return amount_;
  }
  [[nodiscard]] constexpr Amount value_or(Amount other) const { return *this ? amount_ : other; }

  friend constexpr bool operator==(OptionalAmount, OptionalAmount) = default;

 private:
  static constexpr Amount none = -1;

  Amount amount_ = none;
};

}  // namespace busbar

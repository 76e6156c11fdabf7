#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace busbar {

// A count of thousandths. Factors such as load and efficiency are thousandths too.
using Amount = int64_t;
// A sum or product of amounts.
using Wide = __int128;
// The number of ticks that a world has completed.
using Tick = int64_t;

inline constexpr Amount unit = 1000;
inline constexpr int ticks_per_second = 20;

// An amount that changes at a steady rate, so that nobody has to update it each tick.
struct Level {
  Wide amount = 0;
  Wide rate = 0;
  Tick since = 0;

  [[nodiscard]] constexpr Wide at(Tick tick) const { return amount + rate * (tick - since); }

  constexpr void set(Tick now, Wide value) {
    amount = value;
    since = now;
  }
  constexpr void add(Tick now, Wide change) { set(now, at(now) + change); }
  constexpr void set_rate(Tick now, Wide per_tick) {
    set(now, at(now));
    rate = per_tick;
  }
};

// Always with three decimals: "2.500".
std::string format_amount(Wide amount);

// Reads "2", "-2.5" or ".25". Anything finer than a thousandth is refused, never rounded.
std::optional<Wide> parse_amount(std::string_view text);

}  // namespace busbar

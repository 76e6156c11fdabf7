#include "common/amount.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace busbar {

std::string format_amount(Wide amount) {
  const Wide size = amount < 0 ? -amount : amount;
  return fmt::format("{}{}.{:03}", amount < 0 ? "-" : "", size / unit,
                     static_cast<int>(size % unit));
}

std::optional<Wide> parse_amount(std::string_view text) {
  constexpr size_t max_whole_digits = 33;  // With three decimals, still inside 128 bits.
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);

  const std::string_view whole = text.substr(0, text.find('.'));
  std::string_view decimals = text.substr(std::min(text.size(), whole.size() + 1));
  if (whole.empty() && decimals.empty()) return std::nullopt;
  while (decimals.ends_with('0')) decimals.remove_suffix(1);
  if (whole.size() > max_whole_digits || decimals.size() > 3) return std::nullopt;

  Wide amount = 0;
  for (const char digit : fmt::format("{}{:0<3}", whole, decimals)) {
    if (digit < '0' || digit > '9') return std::nullopt;
    amount = amount * 10 + (digit - '0');
  }
  return negative ? -amount : amount;
}

}  // namespace busbar

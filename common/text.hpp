#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/amount.hpp"
#include "common/error.hpp"

namespace busbar {

// Reads a whole number in min..max. `what` names it in the error.
Result<int64_t> parse_integer(std::string_view text, std::string_view what, int64_t min,
                              int64_t max);

// One of a few words, in any letter case. It gives its index.
Result<size_t> parse_word(std::string_view text, std::string_view what,
                          std::span<const std::string_view> words);
Result<bool> parse_flag(std::string_view text, std::string_view what);
// A number with up to three decimals.
Result<Wide> parse_decimal(std::string_view text, std::string_view what);

// Names of players and worlds: 1 to 32 of A-Z, a-z, 0-9, _ and -. They are safe in paths and logs.
Result<> check_name(std::string_view name, std::string_view what);
// Names of block types and resources have up to 64, and may hold a colon too.
Result<> check_content_name(std::string_view name, std::string_view what);

// Someone's text with its control characters and bad UTF-8 escaped: safe in a log or a terminal.
std::string printable(std::string_view text);

// Printable, cut to a length that suits a message, and in quotes.
std::string quote(std::string_view text);

// "unknown WHAT 'word'", with a "did you mean" if one of `known` is a slip of the hand away.
std::unexpected<Error> unknown(std::string_view what, std::string_view word,
                               const std::vector<std::string_view>& known);

// "1 block", "2 blocks".
std::string count_of_blocks(uint64_t count);

bool same_word(std::string_view a, std::string_view b);
std::string lower_case(std::string_view text);

// The index of the item that `word` names, in any letter case.
template <typename Items, typename NameOf = std::identity>
Result<size_t> find_name(std::string_view what, std::string_view word, const Items& items,
                         NameOf name_of = {}) {
  for (size_t i = 0; i < items.size(); ++i) {
    if (same_word(std::invoke(name_of, items[i]), word)) return i;
  }
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const auto& item : items) known.emplace_back(std::invoke(name_of, item));
  return unknown(what, word, known);
}

// Reads a whole file of up to `max_bytes`.
Result<std::string> read_file(const std::string& path, size_t max_bytes);

}  // namespace busbar

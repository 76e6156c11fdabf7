#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "common/position.hpp"

namespace busbar {

using Words = std::vector<std::string_view>;

Words split_words(std::string_view text);

// The words of one line that have yet to be read.
class Arguments {
 public:
  // Only the terminal client has an origin. A coordinate may then be ~ or ~N, and count from there.
  explicit Arguments(std::span<const std::string_view> words, std::optional<Position> origin = {})
      : words_(words), origin_(origin) {}

  [[nodiscard]] bool at_terminal() const { return origin_.has_value(); }
  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] size_t size() const { return words_.size(); }
  // Both are empty if there is none left.
  [[nodiscard]] std::string_view peek() const { return empty() ? std::string_view() : words_[0]; }
  std::string_view word();
  // Takes the next word if it is this one, in any letter case.
  bool take(std::string_view expected);
  // All that is left, with its spacing.
  std::string_view rest();

  Result<int64_t> integer(std::string_view what, int64_t min, int64_t max);
  Result<Position> position();
  Result<ChunkPos> chunk();

  // The errors for too few words, and for those that are left. The terminal adds the usage to them.
  std::unexpected<Error> missing(std::string_view what);
  std::unexpected<Error> too_many();
  [[nodiscard]] bool misused() const { return misused_; }

 private:
  Result<int32_t> coordinate(std::string_view what, int32_t Position::* axis, int32_t min,
                             int32_t max);

  std::span<const std::string_view> words_;
  std::optional<Position> origin_;
  bool misused_ = false;
};

// In a usage, [brackets] may be left out, and "..." takes any number of words.
bool fits_usage(std::string_view usage, size_t words);

}  // namespace busbar

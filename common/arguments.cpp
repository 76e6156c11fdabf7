#include "common/arguments.hpp"

#include "common/text.hpp"

namespace busbar {

Words split_words(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\v\f";
  Words words;
  for (size_t at = text.find_first_not_of(blanks); at != std::string_view::npos;) {
    const size_t end = text.find_first_of(blanks, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(blanks, end);
  }
  return words;
}

std::string_view Arguments::word() {
  if (words_.empty()) return {};
  const std::string_view first = words_.front();
  words_ = words_.subspan(1);
  return first;
}

bool Arguments::take(std::string_view expected) {
  if (!same_word(peek(), expected)) return false;
  word();
  return true;
}

std::string_view Arguments::rest() {
  const auto words = std::exchange(words_, {});
  return words.empty() ? std::string_view()
                       : std::string_view(words.front().begin(), words.back().end());
}

Result<int64_t> Arguments::integer(std::string_view what, int64_t min, int64_t max) {
  if (empty() && at_terminal()) return missing(what);
  return parse_integer(word(), what, min, max);
}

Result<int32_t> Arguments::coordinate(std::string_view what, int32_t Position::* axis, int32_t min,
                                      int32_t max) {
  if (!origin_ || !peek().starts_with('~'))
    return static_cast<int32_t>(TRY(integer(what, min, max)));
  const int32_t here = (*origin_).*axis;
  const std::string_view offset = word().substr(1);
  if (offset.empty()) return here;
  return here + static_cast<int32_t>(TRY(parse_integer(offset, what, min - here, max - here)));
}

Result<Position> Arguments::position() {
  const int32_t x = TRY(coordinate("X", &Position::x, -max_horizontal, max_horizontal));
  const int32_t y = TRY(coordinate("Y", &Position::y, min_y, max_y));
  return Position{x, y, TRY(coordinate("Z", &Position::z, -max_horizontal, max_horizontal))};
}

Result<ChunkPos> Arguments::chunk() {
  constexpr int32_t reach = max_horizontal >> 4;
  const auto x = static_cast<int32_t>(TRY(integer("CX", -reach, reach)));
  const auto z = static_cast<int32_t>(TRY(integer("CZ", -reach, reach)));
  return ChunkPos{x, z};
}

std::unexpected<Error> Arguments::missing(std::string_view what) {
  misused_ = true;
  return invalid(std::string(what) + " is missing");
}

std::unexpected<Error> Arguments::too_many() {
  misused_ = true;
  return invalid(quote(rest()) + " is more than the command takes");
}

bool fits_usage(std::string_view usage, size_t words) {
  const size_t least = split_words(usage.substr(0, usage.find('['))).size();
  return words >= least && (usage.contains("...") || words <= split_words(usage).size());
}

}  // namespace busbar

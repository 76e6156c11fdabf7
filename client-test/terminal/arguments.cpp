#include "client-test/terminal/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text.hpp"

namespace busbar::terminal {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace

Arguments::Arguments(std::string_view line) : rest_(trim(line)) {
  if (rest_.starts_with('#')) rest_ = {};
  if (rest_.starts_with('/')) rest_.remove_prefix(1);
}

bool Arguments::take(std::string_view wanted) {
  if (!same_word(rest_.substr(0, rest_.find_first_of(blanks)), wanted)) return false;
  rest_ = trim(rest_.substr(wanted.size()));
  return true;
}

Result<std::string> Arguments::word(std::string_view what) {
  if (empty()) return misuse(fmt::format("{} is missing", what));
  const std::string_view first = rest_.substr(0, rest_.find_first_of(blanks));
  rest_ = trim(rest_.substr(first.size()));
  return printable(first);
}

Result<std::string> Arguments::name(std::string_view what) { return lower_case(TRY(word(what))); }

Result<int64_t> Arguments::integer(std::string_view what, int64_t min, int64_t max) {
  const std::string digits = TRY(word(what));
  return parse_integer(digits, what, min, max);
}

Result<int32_t> Arguments::coordinate(std::string_view what, int32_t here, int32_t min,
                                      int32_t max) {
  if (!rest_.starts_with('~')) return static_cast<int32_t>(TRY(integer(what, min, max)));
  const std::string offset = TRY(word(what)).substr(1);
  if (offset.empty()) return here;
  return here + static_cast<int32_t>(TRY(parse_integer(offset, what, min - here, max - here)));
}

Result<Position> Arguments::position(Position here) {
  Position at;
  at.x = TRY(coordinate("X", here.x, -max_horizontal, max_horizontal));
  at.y = TRY(coordinate("Y", here.y, min_y, max_y));
  at.z = TRY(coordinate("Z", here.z, -max_horizontal, max_horizontal));
  return at;
}

Result<std::string> Arguments::text(std::string_view what) {
  if (empty()) return misuse(fmt::format("{} is missing", what));
  return printable(std::exchange(rest_, {}));
}

Result<> Arguments::finish() {
  if (empty()) return {};
  return misuse(fmt::format("{} is more than the command takes", quote(rest_)));
}

std::unexpected<Error> Arguments::misuse(std::string message) {
  misused_ = true;
  return invalid(std::move(message));
}

}  // namespace busbar::terminal

#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <system_error>

namespace busbar {
namespace {

constexpr size_t max_quoted_length = 60;

// A game may have set a locale, and that must have no say.
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

bool is_name(std::string_view name, size_t max_length, std::string_view signs) {
  const auto allowed = [&](char c) {
    return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || (c >= '0' && c <= '9') ||
           signs.contains(c);
  };
  return !name.empty() && name.size() <= max_length && std::ranges::all_of(name, allowed);
}

// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector d(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        d[i][j] = i + j;
        continue;
      }
      d[i][j] = std::min(
          {d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d[a.size()][b.size()];
}

// Control characters, line separators, and those that override the direction of the text.
bool steers_output(uint32_t character) {
  return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

// fmt gets only good UTF-8: Debian's libspdlog exports a copy of it that aborts on the rest.
std::string escape_if(std::string_view text, bool (*is_escaped)(uint32_t)) {
  namespace utf = boost::locale::utf;
  std::string out;
  while (!text.empty()) {
    std::string_view::iterator end = text.begin();
    const uint32_t character = utf::utf_traits<char>::decode(end, text.end());
    if (!utf::is_valid_codepoint(character)) {
      end = text.begin() + 1;
      out += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    } else if (is_escaped(character)) {
      const std::string quoted = fmt::format("{:?}", std::string_view(text.begin(), end));
      out += std::string_view(quoted).substr(1, quoted.size() - 2);
    } else {
      out.append(text.begin(), end);
    }
    text = {end, text.end()};
  }
  return out;
}

}  // namespace

Result<int64_t> parse_integer(std::string_view text, std::string_view what, int64_t min,
                              int64_t max) {
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const char* const last = text.data() + text.size();
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + (has_plus ? 1 : 0), last, value);
  if (error != std::errc{} || end != last || value < min || value > max) {
    return invalid(fmt::format("{} must be a whole number from {} to {}, not {}", what, min, max,
                               quote(text)));
  }
  return value;
}

Result<> check_name(std::string_view name, std::string_view what) {
  if (is_name(name, 32, "_-")) return {};
  return invalid(
      fmt::format("{} must be 1 to 32 of A-Z, a-z, 0-9, _ and -, not {}", what, quote(name)));
}

Result<> check_content_name(std::string_view name, std::string_view what) {
  if (is_name(name, 64, "_-:")) return {};
  return invalid(
      fmt::format("{} must be 1 to 64 of A-Z, a-z, 0-9, _, - and :, not {}", what, quote(name)));
}

std::string printable(std::string_view text) { return escape_if(text, steers_output); }

// It shows all that is invisible, since that is often what is wrong with the text.
std::string quote(std::string_view text) {
  const auto may_be_invisible = [](uint32_t character) {
    return character < ' ' || character > '~';
  };
  return fmt::format("'{}{}'", escape_if(text.substr(0, max_quoted_length), may_be_invisible),
                     text.size() > max_quoted_length ? "..." : "");
}

std::unexpected<Error> unknown(std::string_view what, std::string_view word,
                               const std::vector<std::string_view>& known) {
  const std::string typed = lower_case(word.substr(0, max_quoted_length));
  std::string_view nearest;
  size_t least = typed.size() <= 4 ? 2 : 3;
  for (const std::string_view candidate : known) {
    if (const size_t distance = edit_distance(typed, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  std::string message = fmt::format("unknown {} {}", what, quote(word));
  if (!nearest.empty()) message += fmt::format("; did you mean '{}'?", nearest);
  return invalid(std::move(message));
}

std::string count_of_blocks(uint64_t count) {
  return std::to_string(count) + (count == 1 ? " block" : " blocks");
}

std::string to_string(Position p) { return fmt::format("{} {} {}", p.x, p.y, p.z); }

std::string to_string(ChunkPos c) { return fmt::format("{} {}", c.x, c.z); }

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), ascii_lower);
  return lower;
}

Result<size_t> parse_word(std::string_view text, std::string_view what,
                          std::span<const std::string_view> words) {
  if (const auto index = find_name(what, text, words)) return index;
  return invalid(
      fmt::format("{} must be one of {}, not {}", what, fmt::join(words, ", "), quote(text)));
}

Result<bool> parse_flag(std::string_view text, std::string_view what) {
  constexpr std::array<std::string_view, 2> flags{"true", "false"};
  return TRY(parse_word(text, what, flags)) == 0;
}

Result<Wide> parse_decimal(std::string_view text, std::string_view what) {
  if (const std::optional<Wide> value = parse_amount(text)) return *value;
  return invalid(fmt::format("{} must be a number with up to three decimals, such as 2.5, not {}",
                             what, quote(text)));
}

}  // namespace busbar

// The library that games link may need no other, so toml++ is compiled here.
#define TOML_IMPLEMENTATION
// Its exceptions, and its reader of strings, end the process if they cannot allocate. A game must
// get an error then, so it gives its errors as values and reads from a stream.
#define TOML_EXCEPTIONS 0
// Bad input breaks some of its assertions, though it goes on to refuse that. Under NDEBUG they
// would become assumptions of the compiler.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "common/toml_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "common/hash_map.hpp"
#include "common/text.hpp"

namespace busbar {
namespace {

// toml++ bounds the nesting of values but not of dotted keys, which it walks by recursion.
constexpr ptrdiff_t max_dots_a_line = 1000;

std::unexpected<Error> refuse_at(std::string_view file, size_t line, std::string_view why) {
  return invalid(fmt::format("{}:{}: {}", file, line, why));
}

}  // namespace

Result<toml::table> parse_toml(std::string_view text, std::string_view file) {
  size_t line = 1;
  ptrdiff_t dots = 0;
  for (const char c : text) {
    if (c == '\n') ++line, dots = 0;
    if (c == '.' && ++dots > max_dots_a_line) return refuse_at(file, line, "nested too deeply");
  }
  std::istringstream stream{std::string(text)};
  toml::parse_result parsed = toml::parse(stream, file);
  if (parsed) return std::move(parsed).table();
  const toml::parse_error& error = parsed.error();
  return refuse_at(file, error.source().begin.line, printable(error.description()));
}

std::unexpected<Error> TomlField::refuse(std::string_view why) const {
  return refuse_at(*node->source().path, node->source().begin.line, why);
}

Result<std::vector<TomlField>> TomlField::fields(const std::vector<std::string_view>& known) const {
  if (!node->is_table()) return refuse(fmt::format("{} must be a table", quote(key)));
  std::vector<TomlField> all;
  for (const auto& [name, value] : *node->as_table()) all.push_back({lower_case(name), &value});
  std::ranges::sort(all, [](const TomlField& a, const TomlField& b) {
    return a.node->source().begin < b.node->source().begin;
  });

  HashSet<std::string_view> seen;
  for (const TomlField& field : all) {
    if (!known.empty()) TRY(field.locate(find_name("key", field.key, known)));
    if (!seen.insert(field.key).second) {
      return field.refuse(
          fmt::format("{} is given twice, in different letter case", quote(field.key)));
    }
  }
  return all;
}

Result<std::string> TomlField::text() const {
  if (const auto value = node->value_exact<std::string>()) return *value;
  return refuse(fmt::format("{} must be text in quotes", key));
}

Result<bool> TomlField::flag() const {
  if (const auto value = node->value_exact<bool>()) return *value;
  return refuse(fmt::format("{} must be true or false", key));
}

Result<int64_t> TomlField::integer(int64_t min, int64_t max) const {
  const auto value = node->value_exact<int64_t>();
  if (value && *value >= min && *value <= max) return *value;
  return refuse(fmt::format("{} must be a whole number from {} to {}", key, min, max));
}

Result<Amount> TomlField::amount(Amount max) const {
  // The shortest text that gives a double back is the decimal number that was written.
  std::optional<Wide> value;
  if (const auto whole = node->value_exact<int64_t>()) value = Wide{*whole} * unit;
  if (const auto real = node->value_exact<double>()) value = parse_amount(fmt::format("{}", *real));
  if (value && *value >= 0 && *value <= max) return static_cast<Amount>(*value);
  return refuse(
      fmt::format("{} must be a number from 0 to {}, with up to three decimals", key, max / unit));
}

}  // namespace busbar

#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/amount.hpp"
#include "common/error.hpp"

namespace busbar {

inline constexpr size_t max_toml_bytes = size_t{1} << 20;

// Errors here start with "FILE:LINE: ".
Result<toml::table> parse_toml(std::string_view text, std::string_view file);

// One key of a TOML file and its value, read with errors that say where it stands.
struct TomlField {
  std::string key;  // In lower case.
  const toml::node* node = nullptr;

  [[nodiscard]] std::unexpected<Error> refuse(std::string_view why) const;

  template <typename T>
  [[nodiscard]] Result<T> locate(Result<T> result) const {
    if (!result) return refuse(result.error().message);
    return result;
  }

  // A table's fields, in the order of the file. With `known`, other keys are refused.
  [[nodiscard]] Result<std::vector<TomlField>> fields(
      const std::vector<std::string_view>& known = {}) const;
  [[nodiscard]] Result<std::string> text() const;
  [[nodiscard]] Result<bool> flag() const;
  [[nodiscard]] Result<int64_t> integer(int64_t min, int64_t max) const;
  [[nodiscard]] Result<Amount> amount(Amount max) const;
};

}  // namespace busbar

#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "common/amount.hpp"
#include "common/position.hpp"

namespace busbar {

struct Decimal {
  Wide thousandths = 0;
};

// An amount or a factor, a count, a flag, a word, or a place.
using Value = std::variant<Decimal, int64_t, bool, std::string, Position>;

using Properties = std::vector<std::pair<std::string, Value>>;

std::string to_string(const Value& value);

struct PropertyHelp {
  std::string_view name;
  std::string_view help;
};

std::vector<PropertyHelp> property_help();

}  // namespace busbar

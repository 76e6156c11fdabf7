#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "common/amount.hpp"
#include "common/position.hpp"

namespace busbar {

struct Decimal {
  Wide thousandths = 0;
};

// An amount or a factor, a count, a flag, a word, or a place.
using Value = std::variant<Decimal, int64_t, bool, std::string, Position>;

std::string to_string(const Value& value);

}  // namespace busbar

#pragma once

// The one typed table of properties, behind get, set, inspect and placement.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/error.hpp"
#include "server/world/edits.hpp"

namespace busbar::world {

struct Decimal {
  Wide thousandths = 0;
};

// An amount or a factor, a count, a flag, a word, or a place.
using Value = std::variant<Decimal, int64_t, bool, std::string, Position>;

std::string to_string(const Value& value);

// A name may end in a resource: "stored.water".
Result<Value> get_property(const World& world, Position position, std::string_view name);

// Every property that the block has. Where it handles several resources, the names say which.
Result<std::vector<std::pair<std::string, Value>>> inspect(const World& world, Position position);

Result<> set_property(const Content& content, Design& design, std::string_view name,
                      std::string_view text);
Result<> set_property(World& world, Position position, std::string_view name,
                      std::string_view text);

std::vector<std::string_view> property_names();

// Whether setting it can make resources from nothing.
bool makes_resources(std::string_view property);

Result<bool> parse_flag(std::string_view text, std::string_view what);

// A number with up to three decimals. `what` names it in the error.
Result<Wide> parse_decimal(std::string_view text, std::string_view what);

}  // namespace busbar::world

#pragma once

// The one typed table of properties, behind get, set, inspect and placement.

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "server/simulation/edits/adjusting.hpp"

namespace busbar {

// A name may end in a resource: "stored.water".
Result<Value> get_property(const World& world, Position position, std::string_view name);

// The same, at any later tick, for as long as nothing but time changes the block or its network.
// Its value moves one way only.
using Gauge = std::function<Value(Tick)>;
Result<Gauge> gauge(const World& world, Position position, std::string_view name);

// Every property that the block has. Where it handles several resources, the names say which.
Result<std::vector<std::pair<std::string, Value>>> inspect(const World& world, Position position);

Result<> set_property(const Content& content, BlockState& state, std::string_view name,
                      std::string_view text);
Result<> set_property(World& world, Position position, std::string_view name, std::string_view text,
                      Purpose purpose = Purpose::edit);

std::vector<std::string_view> property_names();

// Whether setting it can make resources from nothing.
bool makes_resources(std::string_view property);

Result<bool> parse_flag(std::string_view text, std::string_view what);

// A number with up to three decimals. `what` names it in the error.
Result<Wide> parse_decimal(std::string_view text, std::string_view what);

}  // namespace busbar

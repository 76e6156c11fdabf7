#pragma once

// Orders in the console's words, which triggers use too.

#include <span>
#include <string_view>

#include "common/arguments.hpp"
#include "server/simulation/edit.hpp"

namespace busbar::editing {

struct OrderSyntax {
  std::string_view name;
  std::string_view usage;
  std::string_view help;
  Result<Order> (*read)(Arguments&);  // They must fit the usage.
};

std::span<const OrderSyntax> order_syntaxes();

// From a whole command.
Result<Order> parse_order(std::string_view line);

}  // namespace busbar::editing

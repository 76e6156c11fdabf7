#pragma once

// Orders in the console's words, which triggers use too.

#include <span>
#include <string_view>

#include "common/arguments.hpp"
#include "server/simulation/edit.hpp"

namespace busbar {

struct EditSyntax {
  std::string_view name;
  std::string_view usage;
  std::string_view help;
  Result<Edit> (*read)(Arguments&);  // They must fit the usage.
};

std::span<const EditSyntax> edit_syntaxes();

// From a whole command.
Result<Edit> parse_edit(std::string_view line);

}  // namespace busbar

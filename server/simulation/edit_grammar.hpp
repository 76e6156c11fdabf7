#pragma once

// Edits as text, for the console, triggers and the terminal client.

#include <optional>
#include <span>

#include "common/arguments.hpp"
#include "server/simulation/edit.hpp"

namespace busbar {

struct EditSyntax {
  std::string_view name;
  std::string_view usage;
  std::string_view help;
  Result<Edit> (*read)(Arguments&);  // They must fit the usage.
};

// Those that work on blocks.
std::span<const EditSyntax> block_edit_syntaxes();
// One of those, or of an edit of a blueprint or a trigger. It must exist.
const EditSyntax& edit_syntax(std::string_view name);

// From a whole command that works on blocks.
Result<Edit> parse_edit(std::string_view line);

// The text of a `say`, if the command is one.
std::optional<std::string_view> said_in(std::string_view command);
// For what a trigger, a player or the console says.
Result<> check_chat(std::string_view text);

}  // namespace busbar

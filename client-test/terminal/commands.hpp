#pragma once

#include <span>
#include <string>
#include <string_view>

#include "client-test/terminal/arguments.hpp"
#include "client-test/terminal/session.hpp"

namespace busbar::terminal {

struct Command {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  Result<std::string> (*run)(Session&, Arguments&);  // Gives the lines to print.
};

std::span<const Command> look_commands();
std::span<const Command> build_commands();

// A blank line or a comment does nothing.
Result<std::string> run_command(Session& session, std::string_view line);

}  // namespace busbar::terminal

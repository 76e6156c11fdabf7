#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "client-test/terminal/arguments.hpp"
#include "client-test/terminal/session.hpp"

namespace busbar::terminal {

struct Command {
  std::string_view name;  // One word, or two for those of a family: "trigger add".
  std::string_view usage;
  std::string_view summary;
  std::function<Result<std::string>(Session&, Arguments&)> run;  // Gives the lines to print.
};

std::vector<Command> look_commands();
std::vector<Command> build_commands();
std::vector<Command> machine_commands();
std::vector<Command> blueprint_commands();
std::vector<Command> event_commands();

// A blank line or a comment does nothing.
Result<std::string> run_command(Session& session, std::string_view line);

}  // namespace busbar::terminal

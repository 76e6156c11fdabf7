#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "client-test/terminal/session.hpp"
#include "common/arguments.hpp"

namespace busbar::terminal {

inline constexpr bool open_ended = true;

struct Command {
  std::string_view name;  // One word, or two for those of a family: "trigger add".
  std::string_view usage;
  std::string_view summary;
  std::function<Result<std::string>(Session&, Arguments&)> run;  // Gives the lines to print.
  bool open_ended = false;  // It may have more words than its usage.
};

std::vector<Command> look_commands();
std::vector<Command> edit_commands();
std::vector<Command> event_commands();

// Fails, and names the word that is missing or too many, unless the arguments fit the usage.
Result<> check_usage(const Command& command, Arguments& arguments);

// A blank line or a comment does nothing.
Result<std::string> run_command(Session& session, std::string_view line);

}  // namespace busbar::terminal

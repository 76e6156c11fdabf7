#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "client-test/terminal/input.hpp"
#include "common/arguments.hpp"
#include "sdk/cpp/client.hpp"

namespace busbar::terminal {

// A player's state. Commands act on it.
struct Session {
  client::Client client;
  Input& input;
  bool colour = false;
  Position you;
  std::vector<v1::Subscribe::Filter> filters;
  bool has_quit = false;
};

// Joins a world, and stands at the height where there is most to see.
Result<> enter_world(Session& session, const std::string& world);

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

// Fails, and names the word that is missing or too many, unless the arguments fit the usage.
Result<> check_usage(const Command& command, Arguments& arguments);

// A blank line or a comment does nothing.
Result<std::string> run_command(Session& session, std::string_view line);

// Runs commands from standard input until it ends or says quit. Fails if the connection does, or,
// once it is through, if a command from a pipe or a file did.
Result<> play(const client::Login& login, const std::string& world);

}  // namespace busbar::terminal

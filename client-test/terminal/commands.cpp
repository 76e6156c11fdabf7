#include "client-test/terminal/commands.hpp"

#include <fmt/core.h>

#include <array>
#include <vector>

namespace busbar::terminal {
namespace {

std::vector<Command> all_commands();

Result<Command> find_command(Arguments& arguments) {
  const std::vector<Command> commands = all_commands();
  const size_t index = TRY(arguments.choice("command", commands, &Command::name));
  return commands[index];
}

std::string synopsis(const Command& command) {
  return fmt::format("{}{}{}", command.name, command.usage.empty() ? "" : " ", command.usage);
}

std::string help_line(const Command& command) {
  constexpr size_t column = 36;
  const std::string left = synopsis(command);
  if (left.size() < column) return fmt::format("{:{}}{}\n", left, column, command.summary);
  return fmt::format("{}\n{:{}}{}\n", left, "", column, command.summary);
}

Result<std::string> help(Session& /*session*/, Arguments& arguments) {
  if (!arguments.empty()) return help_line(TRY(find_command(arguments)));
  std::string text;
  for (const Command& command : all_commands()) text += help_line(command);
  return text + "In a position, ~ is where you stand and ~3 is three further: place ~3 ~ ~ TYPE\n";
}

Result<std::string> say(Session& session, Arguments& arguments) {
  const std::string text = TRY(arguments.text("TEXT"));
  TRY(session.client.call(client::request::say(text)));
  return "";
}

Result<std::string> quit(Session& session, Arguments& /*arguments*/) {
  session.has_quit = true;
  return "";
}

std::vector<Command> all_commands() {
  constexpr std::array general{
      Command{"say", "TEXT", "talk to everyone on the server", say},
      Command{"help", "[COMMAND]", "list the commands, or show one", help},
      Command{"quit", "", "leave", quit},
  };
  std::vector<Command> all;
  for (const auto group : {look_commands(), build_commands(), std::span<const Command>(general)}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace

Result<std::string> run_command(Session& session, std::string_view line) {
  Arguments arguments(line);
  if (arguments.empty()) return "";
  const Command command = TRY(find_command(arguments));
  Result<std::string> output = command.run(session, arguments);
  if (!output && arguments.misused()) output.error().message += "; usage: " + synopsis(command);
  return output;
}

}  // namespace busbar::terminal

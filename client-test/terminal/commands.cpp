#include "client-test/terminal/commands.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "common/text.hpp"

namespace busbar::terminal {
namespace {

std::vector<Command> all_commands();

std::string_view first_word(const Command& command) {
  return command.name.substr(0, command.name.find(' '));
}

std::string_view second_word(const Command& command) {
  return command.name.substr(command.name.find(' ') + 1);
}

// Those that begin with the next word.
Result<std::vector<Command>> find_family(Arguments& arguments) {
  std::vector<Command> commands = all_commands();
  const size_t index = TRY(find_name("command", arguments.word(), commands, first_word));
  const std::string_view word = first_word(commands[index]);
  std::erase_if(commands, [&](const Command& command) { return first_word(command) != word; });
  return commands;
}

// Of two commands with one name, one begins with a position and the other with a word.
Command pick_form(const Command& one, const Command& other, std::string_view next_word) {
  const bool is_coordinate = next_word.find_first_of("~+-0123456789") == 0;
  return one.usage.starts_with("X ") == is_coordinate ? one : other;
}

Result<Command> find_command(Arguments& arguments) {
  const std::vector<Command> family = TRY(find_family(arguments));
  if (family.size() == 1) return family.front();
  if (family[0].name == family[1].name) return pick_form(family[0], family[1], arguments.peek());
  if (arguments.empty())
    return invalid(fmt::format("a word is missing; see help {}", first_word(family.front())));
  const size_t index = TRY(find_name("word", arguments.word(), family, second_word));
  return family[index];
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
  const bool wants_all = arguments.empty();
  std::string text;
  for (const Command& command : wants_all ? all_commands() : TRY(find_family(arguments)))
    text += help_line(command);
  if (!wants_all) return text;
  return text + "In a position, ~ is where you stand and ~3 is three further: place ~3 ~ ~ TYPE\n";
}

Result<v1::Subscribe::Filter> read_filter(Arguments& arguments) {
  v1::Subscribe::Filter filter;
  if (arguments.take("block")) {
    filter = client::filter::block(TRY(arguments.position()));
  } else if (arguments.take("network")) {
    filter = client::filter::network(TRY(arguments.position()));
  }
  while (!arguments.empty()) filter.add_names(lower_case(printable(arguments.word())));
  return filter;
}

Result<std::string> subscribe(Session& session, Arguments& arguments) {
  std::vector<v1::Subscribe::Filter> filters = session.filters;
  filters.push_back(TRY(read_filter(arguments)));
  TRY(session.client.call(client::request::subscribe(filters)));
  session.filters = std::move(filters);
  return "subscribed\n";
}

Result<std::string> unsubscribe(Session& session, Arguments& /*none*/) {
  TRY(session.client.call(client::request::subscribe({})));
  session.filters.clear();
  return "unsubscribed\n";
}

Result<std::string> say(Session& session, Arguments& arguments) {
  const std::string text = printable(arguments.rest());
  TRY(session.client.call(client::request::say(text)));
  return "";
}

Result<std::string> console(Session& session, Arguments& arguments) {
  const std::string line = printable(arguments.rest());
  const v1::Reply reply = TRY(session.client.call(client::request::command(line)));
  std::string text;
  for (const absl::string_view each : absl::StrSplit(reply.command().text(), '\n'))
    text += printable({each.data(), each.size()}) + '\n';
  return text;
}

Result<std::string> quit(Session& session, Arguments& /*arguments*/) {
  session.has_quit = true;
  return "";
}

std::vector<Command> all_commands() {
  const std::vector<Command> general{
      {"subscribe", "[block X Y Z|network X Y Z] [EVENT ...]", "print events as they happen",
       subscribe},
      {"unsubscribe", "", "end every subscription", unsubscribe},
      {"say", "TEXT", "talk to everyone on the server", say, open_ended},
      {"console", "COMMAND", "run a command of the server's console, as an admin", console,
       open_ended},
      {"help", "[COMMAND]", "list the commands, or show one", help, open_ended},
      {"quit", "", "leave", quit, open_ended},
  };
  std::vector<Command> all;
  for (const auto& group : {look_commands(), edit_commands(), general}) {
    std::ranges::copy(group, std::back_inserter(all));
  }
  return all;
}

}  // namespace

Result<> check_usage(const Command& command, Arguments& arguments) {
  const Words usage = split_words(command.usage);
  if (arguments.size() < split_words(command.usage.substr(0, command.usage.find('['))).size())
    return arguments.missing(usage[arguments.size()]);
  if (command.open_ended || fits_usage(command.usage, arguments.size())) return {};
  for (size_t i = 0; i < usage.size(); ++i) arguments.word();
  return arguments.too_many();
}

Result<std::string> run_command(Session& session, std::string_view line) {
  Words words = split_words(line);
  if (words.empty() || words[0].starts_with('#') || words == Words{"/"}) return "";
  if (words[0].starts_with('/')) words[0].remove_prefix(1);
  Arguments arguments(words, session.you);
  const Command command = TRY(find_command(arguments));
  const Result<> fits = check_usage(command, arguments);
  Result<std::string> output =
      fits ? command.run(session, arguments) : std::unexpected(fits.error());
  if (!output && arguments.misused()) output.error().message += "; usage: " + synopsis(command);
  return output;
}

}  // namespace busbar::terminal

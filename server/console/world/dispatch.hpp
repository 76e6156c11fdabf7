#pragma once

// From a line of text to the command that it names.

#include <fmt/format.h>

#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {

// Without its comment, and without the slash that Minecraft's players put in front.
inline Words words_of(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const size_t first = line.find_first_not_of(" \t");
  if (first != std::string_view::npos && line[first] == '/') line.remove_prefix(first + 1);
  return split_words(line);
}

std::string synopsis(const auto& command) {
  return command.usage.empty() ? std::string(command.name)
                               : fmt::format("{} {}", command.name, command.usage);
}

inline std::string_view first_word(std::string_view name) { return name.substr(0, name.find(' ')); }

// It lists the commands that the table has at the time, so the table must not move.
template <typename Access>
CommandOn<Access> help_command(const std::vector<CommandOn<Access>>& commands) {
  const auto run = [&commands](Access& /*access*/, Arguments& arguments) -> Result<Answer> {
    const std::string_view topic = arguments.word();
    Answer answer{Json::array()};
    Words known;
    for (const CommandOn<Access>& command : commands) {
      known.push_back(first_word(command.name));
      if (!topic.empty() && !same_word(topic, known.back())) continue;
      answer.value.push_back({{"command", synopsis(command)}, {"does", command.help}});
    }
    if (answer.value.empty()) return unknown("command", topic, known);
    return answer;
  };
  return {"help", "[COMMAND...]", "lists the commands, or those that start so", run};
}

// The longest name that matches: "chunk unpin all" before "chunk unpin".
template <typename Command>
Result<const Command*> find_command(const std::vector<Command>& commands,
                                    std::span<const std::string_view> words) {
  const Command* found = nullptr;
  Words first_words;
  Words second_words;
  for (const Command& command : commands) {
    const Words name = split_words(command.name);
    first_words.push_back(name[0]);
    if (!same_word(name[0], words[0])) continue;
    if (name.size() == 2) second_words.push_back(name[1]);
    if (name.size() <= words.size() &&
        std::ranges::equal(name, words.first(name.size()), same_word) &&
        (found == nullptr || command.name.size() > found->name.size())) {
      found = &command;
    }
  }
  if (found != nullptr) return found;
  if (second_words.empty()) return unknown("command", words[0], first_words);
  const std::string group = lower_case(words[0]);
  if (words.size() > 1) return unknown(group + " command", words[1], second_words);
  return invalid(fmt::format("usage: {} {}", group, fmt::join(second_words, "|")));
}

// There must be a word.
template <typename Access>
Result<Answer> dispatch(const std::vector<CommandOn<Access>>& commands, Access& access,
                        const Words& words) {
  const CommandOn<Access>& command = *TRY(find_command(commands, words));
  const auto given = std::span(words).subspan(split_words(command.name).size());
  if (!fits_usage(command.usage, given.size())) return invalid("usage: " + synopsis(command));
  Arguments arguments(given);
  return command.run(access, arguments);
}

}  // namespace busbar::console

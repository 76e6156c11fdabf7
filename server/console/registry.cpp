#include "server/console/registry.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "server/console/world/dispatch.hpp"

namespace busbar::console {
namespace {

// What can stand for a word of a usage.
std::vector<std::string> choices_for(const Session& session, std::string_view slot) {
  slot = slot.substr(slot.starts_with('[') ? 1 : 0);
  slot = slot.substr(0, slot.find_first_of("].="));
  std::vector<std::string> choices;
  const Content& content = session.host.content();
  if (slot == "TYPE") {
    for (const BlockType& type : content.types) choices.push_back(type.name);
  } else if (slot == "RESOURCE") {
    for (const Resource& resource : content.resources) choices.push_back(resource.name);
    choices.emplace_back("simulate");
  } else if (slot == "PROPERTY") {
    for (const PropertyHelp& property : property_help()) choices.emplace_back(property.name);
  } else if (slot == "EVENT") {
    choices.assign(event_names.begin(), event_names.end());
  } else if (slot == "WORLD") {
    for (const host::Listing& each : session.host.directory().list()) choices.push_back(each.name);
  } else if (slot == "NODE") {
    for (const host::NodeAddress& each : session.host.directory().nodes())
      choices.push_back(each.name);
  } else if (slot == "ROLE") {
    choices.assign(storage::role_names.begin(), storage::role_names.end());
  } else if (slot == lower_case(slot)) {
    std::string alternatives(slot);
    std::ranges::replace(alternatives, '|', ' ');
    for (const std::string_view word : split_words(alternatives)) choices.emplace_back(word);
  }
  return choices;
}

}  // namespace

Registry::Registry() {
  add(help_command(commands_));
  const auto add_all = [this](const WorldCommands& group) {
    for (const auto& [name, usage, help, run] : group) add({name, usage, help, run});
  };
  add_all(block_commands());
  add_all(library_commands());
  add_all(watch_commands());
  add_all(chunk_commands());
  add_clock_commands(*this);
  add_all(network_commands());
  add_all(bottleneck_commands());
  add_host_commands(*this);
  add_account_commands(*this);
}

std::optional<Result<Answer>> Registry::execute(Session& session, std::string_view line) const {
  const Words words = words_of(line);
  if (words.empty()) return std::nullopt;
  Result<Answer> answer = dispatch(commands_, session, words);
  if (!std::exchange(session.missed_world, false) || session.forwarded) return answer;
  const Result<host::WorldLocation> place = session.host.directory().locate(session.world);
  return place && place->elsewhere ? forward_(*place, line) : answer;
}

std::vector<std::string> Registry::complete(const Session& session, std::string_view line) const {
  Words words = words_of(line);
  if (words.empty() || line.ends_with(' ')) words.emplace_back();
  const std::string typed = lower_case(words.back());
  words.pop_back();

  std::vector<std::string> choices;
  for (const Command& command : commands_) {
    const Words name = split_words(command.name);
    const size_t shared = std::min(name.size(), words.size());
    if (!std::ranges::equal(std::span(name).first(shared), std::span(words).first(shared),
                            same_word))
      continue;
    const Words usage = split_words(command.usage);
    if (words.size() < name.size()) {
      choices.emplace_back(name[words.size()]);
    } else if (command.name == "help") {
      for (const Command& topic : commands_) choices.emplace_back(first_word(topic.name));
    } else if (const size_t slot = words.size() - name.size();
               slot < usage.size() || command.usage.contains("...")) {
      std::ranges::move(choices_for(session, usage[std::min(slot, usage.size() - 1)]),
                        std::back_inserter(choices));
    }
  }
  std::erase_if(choices,
                [&](const std::string& choice) { return !lower_case(choice).starts_with(typed); });
  std::ranges::sort(choices);
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  return choices;
}

}  // namespace busbar::console

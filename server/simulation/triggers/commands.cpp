#include "server/simulation/triggers/commands.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/edits/apply.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/plan.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/triggers/rule.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {
namespace {

// The text of a `say`, if the command is one.
std::optional<std::string_view> said_in(std::string_view command) {
  const Words words = split_words(command);
  Arguments arguments(words);
  if (arguments.take("say") || arguments.take("/say")) return arguments.rest();
  return std::nullopt;
}

// Which type will be there when it runs cannot be known.
Result<> check_setting(const Content& content, const Editor& editor, const SetProperty& set) {
  const std::string_view property = set.property;
  TRY(find_name("property", property.substr(0, property.find('.')), property_names()));
  if (makes_resources(property)) TRY(check_trusted(editor, property));
  for (size_t type = 0; type < content.types.size(); ++type) {
    BlockState state = default_state(content, static_cast<TypeId>(type));
    if (set_property(content, state, property, set.value)) return check_reach(editor, set.position);
  }
  return invalid(fmt::format("no block's {} can be set to {}", quote(property), quote(set.value)));
}

// What can be told before it runs.
Result<> check_command(const World& world, const Editor& editor, std::string_view command) {
  if (const auto text = said_in(command)) return check_chat(*text);

  constexpr std::string_view choice =
      "a trigger can do setblock, fill, place, paste, set, insert, extract or say";
  const Result<Edit> edit = parse_edit(command);
  if (!edit) return invalid(fmt::format("{} ({})", edit.error().message, choice));
  if (const auto* set = std::get_if<SetProperty>(&*edit))
    return check_setting(*world.content, editor, *set);
  if (const auto* move = std::get_if<Move>(&*edit)) {
    TRY(check_move(*world.content, editor, *move));
    return check_reach(editor, move->position);
  }
  const auto* build = std::get_if<Build>(&*edit);
  if (const auto* place = std::get_if<Place>(build)) {
    TRY(state_of(world, editor, *place));
    return check_reach(editor, Box{place->from, place->to});
  }
  if (const auto* paste = std::get_if<Paste>(build)) return check_reach(editor, paste->at);
  return invalid(std::string(choice));
}

}  // namespace

Result<> check_chat(std::string_view text) {
  constexpr size_t max_bytes = 256;
  if (text.empty()) return invalid("there is nothing to say");
  if (text.size() <= max_bytes) return {};
  return fail(ErrorCode::too_large, fmt::format("a chat message has up to {} bytes", max_bytes));
}

Result<> add_trigger(World& world, const Editor& editor, Authority authority, std::string_view name,
                     std::string_view text) {
  TRY(check_name(name, "a trigger's name"));
  const OwnedName key = name_for(editor, name);
  if (std::ranges::count(event_names, key.name) > 0) {
    return invalid(fmt::format("{} is the name of a built-in event", key.name));
  }
  if (const size_t most = world.limits.triggers_per_player;
      !editor.is_console &&
      std::cmp_greater_equal(std::ranges::distance(owned_by(world.triggers.by_name, key.owner)),
                             most)) {
    return fail(ErrorCode::too_large,
                fmt::format("a player may have {} triggers; remove one first", most));
  }

  const Rule rule = TRY(parse_rule(text));
  TRY(check_names(*world.content, rule));
  for (const Comparison* comparison : comparisons_of(rule)) {
    TRY(check_reach(editor, comparison->position));
  }
  if (!rule.command.empty()) TRY(check_command(world, editor, rule.command));

  const Words words = split_words(text);
  authority.trusted = editor.trusted;
  authority.reach = editor.reach;
  const TriggerImage image{key, printable(fmt::format("{}", fmt::join(words, " "))),
                           std::move(authority)};
  TRY(check_saved_bytes(world, saved_bytes(image)));
  return add_trigger(world, image);
}

Editor editor_of(const FiredCommand& command) {
  return {.player = command.trigger.owner,
          .trusted = command.authority.trusted,
          .reach = command.authority.reach,
          .purpose = Purpose::trigger};
}

std::vector<ChunkPos> needs_of(const World& world, const FiredCommand& command) {
  const Result<Edit> edit = parse_edit(command.text);
  return edit ? needs_of(world, editor_of(command), *edit) : std::vector<ChunkPos>();
}

Result<> run_command(World& world, Editor& editor, std::string_view text, const Say& say) {
  if (const auto said = said_in(text)) return say(*said);
  const Edit edit = TRY(parse_edit(text));
  TRY(apply_edit(world, editor, edit));
  return {};
}

void finish_command(World& world, const CommandRan& outcome) {
  Triggers& triggers = world.triggers;
  if (triggers.commands.empty()) return;
  const OwnedName key = std::move(triggers.commands.front().trigger);
  triggers.commands.pop_front();
  world.record(outcome);
  if (const auto found = triggers.by_name.find(key); found != triggers.by_name.end()) {
    triggers.all[found->second].image.error = outcome.error;
  }
  if (outcome.error.empty()) return;
  world.raise([&] {
    return Event{EventType::trigger_failed,
                 {},
                 {{"trigger", key.name}, {"error", outcome.error}},
                 key.name,
                 key.owner};
  });
}

}  // namespace busbar

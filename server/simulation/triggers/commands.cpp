#include "server/simulation/triggers/commands.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/edits/block_edits.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/plan.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/triggers/rule.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {
namespace {

constexpr uint64_t work_of_adding = 32;

// Which type will be there when it runs cannot be known.
Result<> check_setting(const Content& content, const Editor& editor, const SetProperty& set) {
  const std::string_view property = set.property;
  TRY(value_type_of(property));
  TRY(check_may_set(editor, property));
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
      "a trigger can do setblock, fill, place, paste, move, link, unlink, set, insert, extract or "
      "say";
  const Result<Edit> edit = parse_edit(command);
  if (!edit) return invalid(fmt::format("{} ({})", edit.error().message, choice));
  if (const auto* set = std::get_if<SetProperty>(&*edit))
    return check_setting(*world.content, editor, *set);
  if (const auto* transfer = std::get_if<Transfer>(&*edit)) {
    TRY(check_transfer(*world.content, editor, *transfer));
    return check_reach(editor, transfer->position);
  }
  const auto* build = std::get_if<Build>(&*edit);
  if (const auto* place = std::get_if<Place>(build)) {
    TRY(state_of(world, editor, *place));
    return check_reach(editor, Box{place->from, place->to});
  }
  if (const auto* paste = std::get_if<Paste>(build)) return check_reach(editor, paste->at);
  if (const auto* link = std::get_if<SetLink>(build))
    return check_reach(editor, Box{link->from, link->to});
  if (const auto* move = std::get_if<Move>(build)) {
    TRY(check_reach(editor, Box{move->from, move->to}));
    return check_reach(editor, move->destination);
  }
  return invalid(std::string(choice));
}

}  // namespace

Result<Outcome> run(World& world, Editor& editor, const AddTrigger& add) {
  const auto& [name, text, account, guest] = add;
  TRY(charge(editor, work_of_adding));
  TRY(check_name(name, "a trigger's name"));
  const OwnedName key = name_for(editor, name);
  if (std::ranges::count(event_names, key.name) > 0) {
    return invalid(fmt::format("{} is the name of a built-in event", key.name));
  }
  if (const size_t most = editor.limits.triggers_per_player;
      !editor.is_host() &&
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

  const TriggerImage image{key,
                           printable(fmt::format("{}", fmt::join(words, " "))),
                           {account, guest, editor.is_trusted(), editor.reach}};
  TRY(check_saved_bytes(world, editor, saved_bytes(image)));
  TRY(add_trigger(world, image));
  return {};
}

Editor editor_of(const FiredCommand& command) {
  return {.name = command.trigger.owner,
          .trust = command.authority.trusted ? Trust::backend : Trust::builder,
          .reach = command.authority.reach,
          .purpose = Purpose::trigger};
}

void finish_command(World& world, const CommandRan& outcome) {
  Triggers& triggers = world.triggers;
  if (outcome.index >= triggers.commands.size()) return;
  const OwnedName key = std::move(triggers.commands[outcome.index].trigger);
  triggers.commands.erase(triggers.commands.begin() + outcome.index);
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

// Commands that change blocks, and those that tell what would change, or has.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "common/text.hpp"
#include "server/console/commands.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/edits/apply.hpp"
#include "server/simulation/edits/reversal.hpp"
#include "server/simulation/grid/properties.hpp"

namespace busbar::console {
namespace {

Answer count_answer(const Outcome& outcome, std::string_view verb) {
  Answer answer{outcome.blocks, fmt::format("{} {}", count_of_blocks(outcome.blocks), verb)};
  if (outcome.skipped == 0) return answer;
  std::vector<std::string> places;
  places.reserve(outcome.skipped_at.size() + 1);
  for (const Position position : outcome.skipped_at) places.push_back(to_string(position));
  if (outcome.skipped > places.size()) places.emplace_back("and more");
  answer.note = fmt::format("{} left alone, as they were changed since or their type is gone: {}",
                            count_of_blocks(outcome.skipped), fmt::join(places, "; "));
  return answer;
}

auto needs_for(const Edit& change) {
  return [&change](const World& world) { return needs_of(world, console_editor, change); };
}

Result<Answer> run_edit(Session& session, const Edit& change) {
  return edit(session, needs_for(change), [&](World& world) -> Result<Answer> {
    Editor editor = console_editor;
    const Outcome outcome = TRY(apply_edit(world, editor, change));
    if (const auto* set = std::get_if<SetProperty>(&change)) {
      return Answer{to_json(TRY(get_property(world, set->position, set->property)))};
    }
    if (std::holds_alternative<Move>(change)) return Answer{format_amount(outcome.moved)};
    return count_answer(outcome, std::holds_alternative<Copy>(change) ? "copied" : "changed");
  });
}

Result<Answer> preview_command(Session& session, Arguments& arguments) {
  const Edit change = TRY(parse_edit(arguments.rest()));
  const auto* build = std::get_if<Build>(&change);
  if (build == nullptr)
    return invalid("only setblock, fill, place, paste, undo, redo and rollback have a preview");
  return edit(session, needs_for(change), [&](World& world) -> Result<Answer> {
    Editor editor = console_editor;
    const Preview seen = preview(world, editor, *build);
    if (!seen.outcome) return std::unexpected(seen.outcome.error());
    return count_answer(*seen.outcome, "would change");
  });
}

Result<Answer> history_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return look(session, [&](World& world) {
    Json changes = Json::array();
    for (const auto& [entry, before, after] : changes_at(world, position)) {
      changes.push_back({{"time", fmt::format("{:%FT%TZ}", fmt::gmtime(entry->unix_seconds))},
                         {"tick", entry->tick},
                         {"player", player_name(entry->player)},
                         {"cause", name_of(entry->purpose)},
                         {"before", world.type(before).name},
                         {"after", world.type(after).name}});
    }
    return Answer{std::move(changes)};
  });
}

}  // namespace

void add_edit_commands(Registry& registry) {
  for (const EditSyntax& syntax : edit_syntaxes()) {
    registry.add({syntax.name, syntax.usage, syntax.help,
                  [&syntax](Session& session, Arguments& arguments) -> Result<Answer> {
                    return run_edit(session, TRY(syntax.read(arguments)));
                  }});
  }
  registry.add({"preview", "COMMAND...", "tells what an edit would change, or why it cannot",
                preview_command});
  registry.add({"history", "X Y Z", "tells who changed a block, and when", history_command});
}

}  // namespace busbar::console

// Commands that change blocks, and those that tell what would change, or has.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "server/console/world/command.hpp"
#include "server/simulation/edit_grammar.hpp"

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

Result<Answer> report_edit(const Simulation& world, const Edit& edit, const Outcome& outcome) {
  if (const auto* set = std::get_if<SetProperty>(&edit))
    return Answer{to_json(TRY(world.property(set->position, set->property)))};
  if (std::holds_alternative<Transfer>(edit)) return Answer{format_amount(outcome.moved)};
  return count_answer(outcome, std::holds_alternative<Copy>(edit) ? "copied" : "changed");
}

Result<Answer> preview_command(WorldAccess& access, Arguments& arguments) {
  const Edit edit = TRY(parse_edit(arguments.rest()));
  const auto* build = std::get_if<Build>(&edit);
  if (build == nullptr)
    return invalid("only setblock, fill, place, paste, undo, redo and rollback have a preview");
  return access.change(edit, [&](Simulation& world) -> Result<Answer> {
    Editor editor = access.editor();
    const Preview seen = world.preview(editor, *build);
    if (!seen.outcome) return std::unexpected(seen.outcome.error());
    return count_answer(*seen.outcome, "would change");
  });
}

Result<Answer> history_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) {
    Json changes = Json::array();
    for (const auto& [entry, before, after] : world.changes_at(position)) {
      changes.push_back({{"time", fmt::format("{:%FT%TZ}", fmt::gmtime(entry->unix_seconds))},
                         {"tick", entry->tick},
                         {"player", player_name(entry->player)},
                         {"cause", name_of(entry->purpose)},
                         {"before", world.content().types[before].name},
                         {"after", world.content().types[after].name}});
    }
    return Answer{std::move(changes)};
  });
}

}  // namespace

WorldCommands edit_commands() {
  WorldCommands commands;
  for (const EditSyntax& syntax : block_edit_syntaxes())
    commands.push_back(edit_command(syntax.name, report_edit));
  commands.push_back({"preview", "COMMAND...", "tells what an edit would change, or why it cannot",
                      preview_command});
  commands.push_back({"history", "X Y Z", "tells who changed a block, and when", history_command});
  return commands;
}

}  // namespace busbar::console

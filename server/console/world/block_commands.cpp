// Commands that read and change blocks.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "common/text.hpp"
#include "server/console/world/command.hpp"
#include "server/simulation/edit_grammar.hpp"

namespace busbar::console {
namespace {

Result<Answer> get_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) -> Result<Answer> {
    return Answer{to_json(TRY(world.property(position, arguments.word())))};
  });
}

bool matches(const Value& value, std::string_view expected, Wide tolerance) {
  const std::string actual = to_string(value);
  const std::optional<Wide> ours = parse_amount(actual);
  const std::optional<Wide> theirs = parse_amount(expected);
  if (!ours || !theirs) return same_word(actual, expected);
  return *ours - *theirs <= tolerance && *theirs - *ours <= tolerance;
}

Result<Answer> expect_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  const std::string_view property = arguments.word();
  const std::string_view expected = arguments.word();
  const Wide tolerance =
      arguments.empty() ? 0 : TRY(parse_decimal(arguments.word(), "the tolerance"));
  if (tolerance < 0) return invalid("the tolerance must not be negative");
  return access.look([&](Simulation& world) -> Result<Answer> {
    const Value value = TRY(world.property(position, property));
    if (matches(value, expected, tolerance)) return Answer{to_json(value)};
    return invalid(fmt::format("{} at {} is {}, not {}", lower_case(property), to_string(position),
                               to_string(value), quote(expected)));
  });
}

Result<Answer> inspect_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) -> Result<Answer> {
    Json values = Json::object();
    for (const auto& [name, value] : TRY(world.properties(position))) values[name] = to_json(value);
    return Answer{values};
  });
}

Result<Answer> scale_command(WorldAccess& access, Arguments& arguments) {
  return access.change(Scale(), [&](Simulation& world) -> Result<Answer> {
    const std::string type(arguments.word());
    TRY(find_type(world.content(), type));  // A bad type is named before a bad factor.
    const Wide factor = TRY(parse_decimal(arguments.word(), "the factor"));
    Editor editor = access.editor();
    TRY(world.apply(editor, Scale{type, factor}));
    return Answer{format_amount(factor)};
  });
}

std::string count_of_links(uint64_t count) {
  return fmt::format("{} link{}", count, count == 1 ? "" : "s");
}

template <typename Kind>
bool is_build(const Edit& edit) {
  return std::get_if<Kind>(std::get_if<Build>(&edit)) != nullptr;
}

// The value is the number of blocks, but for `link` and `unlink`.
Answer count_answer(const Edit& edit, const Outcome& outcome, std::string_view verb) {
  if (is_build<SetLink>(edit))
    return {outcome.links, fmt::format("{} {}", count_of_links(outcome.links), verb)};
  std::string counts = count_of_blocks(outcome.blocks);
  if (outcome.links > 0 && !is_build<Move>(edit))
    counts = (outcome.blocks > 0 ? counts + " and " : "") + count_of_links(outcome.links);
  Answer answer{outcome.blocks, fmt::format("{} {}", counts, verb)};
  if (outcome.incomplete)
    answer.note = "the history does not have all of that time, so some changes may remain";
  if (outcome.skipped == 0) return answer;
  std::vector<std::string> places;
  places.reserve(outcome.skipped_at.size() + 1);
  for (const Position position : outcome.skipped_at) places.push_back(to_string(position));
  if (outcome.skipped > places.size()) places.emplace_back("and more");
  if (outcome.incomplete) answer.note += "; ";
  answer.note += fmt::format("{} left alone, as they were changed since or their type is gone: {}",
                             count_of_blocks(outcome.skipped), fmt::join(places, "; "));
  return answer;
}

Result<Answer> report_edit(const Simulation& world, const Edit& edit, const Outcome& outcome) {
  if (const auto* set = std::get_if<SetProperty>(&edit))
    return Answer{to_json(TRY(world.property(set->position, set->property)))};
  if (std::holds_alternative<Transfer>(edit)) return Answer{format_amount(outcome.moved)};
  if (std::holds_alternative<Copy>(edit)) return count_answer(edit, outcome, "copied");
  return count_answer(edit, outcome, is_build<Move>(edit) ? "moved" : "changed");
}

Result<Answer> preview_command(WorldAccess& access, Arguments& arguments) {
  const Edit edit = TRY(parse_edit(arguments.rest()));
  const auto* build = std::get_if<Build>(&edit);
  if (build == nullptr)
    return invalid(
        "only setblock, fill, place, paste, move, link, unlink, undo, redo and rollback have a "
        "preview");
  return access.change(edit, [&](Simulation& world) -> Result<Answer> {
    Editor editor = access.editor();
    const Preview seen = world.preview(editor, *build);
    if (!seen.outcome) return std::unexpected(seen.outcome.error());
    return count_answer(edit, *seen.outcome, is_build<Move>(edit) ? "would move" : "would change");
  });
}

Result<Answer> history_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) {
    Json changes = Json::array();
    const auto list = [](const std::vector<Position>& positions) {
      Json items = Json::array();
      for (const Position each : positions) items.push_back(to_json(each));
      return items;
    };
    for (const auto& [entry, before, after, linked, unlinked, settings] :
         world.changes_at(position)) {
      changes.push_back({{"time", fmt::format("{:%FT%TZ}", fmt::gmtime(entry->unix_seconds))},
                         {"tick", entry->tick},
                         {"player", player_name(entry->player)},
                         {"cause", name_of(entry->purpose)},
                         {"before", world.content().types[before].name},
                         {"after", world.content().types[after].name},
                         {"linked", list(linked)},
                         {"unlinked", list(unlinked)}});
    }
    return Answer{std::move(changes)};
  });
}

}  // namespace

WorldCommands block_commands() {
  WorldCommands commands{
      {"preview", "COMMAND...", "tells what an edit would change, or why it cannot",
       preview_command},
      {"history", "X Y Z", "tells who changed a block, and when", history_command},
      {"get", "X Y Z PROPERTY", "reads a property", get_command},
      {"expect", "X Y Z PROPERTY VALUE [TOLERANCE]", "fails unless a property has that value",
       expect_command},
      {"inspect", "X Y Z", "shows every property of a block", inspect_command},
      {"scale", "TYPE FACTOR", "slows all machines of a type, by 0 to 1", scale_command},
  };
  std::ranges::transform(
      block_edit_syntaxes(), std::inserter(commands, commands.begin()),
      [](const EditSyntax& syntax) { return edit_command(syntax.name, report_edit); });
  return commands;
}

}  // namespace busbar::console

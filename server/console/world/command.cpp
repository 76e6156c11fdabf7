#include "server/console/world/command.hpp"

#include "server/simulation/edit_grammar.hpp"

namespace busbar::console {

Result<Answer> apply_edit(WorldAccess& access, const Edit& edit, const Report& report) {
  return access.change(edit, [&](Simulation& world) -> Result<Answer> {
    Editor editor = access.editor();
    return report(world, edit, TRY(world.apply(editor, edit)));
  });
}

WorldCommand edit_command(std::string_view name, Report report) {
  const EditSyntax& syntax = edit_syntax(name);
  return {syntax.name, syntax.usage, syntax.help,
          [&syntax, report = std::move(report)](WorldAccess& access,
                                                Arguments& arguments) -> Result<Answer> {
            return apply_edit(access, TRY(syntax.read(arguments)), report);
          }};
}

Json to_json(Position position) { return Json::array({position.x, position.y, position.z}); }

Json to_json(const Value& value) {
  if (const auto* count = std::get_if<int64_t>(&value)) return *count;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* position = std::get_if<Position>(&value)) return to_json(*position);
  return to_string(value);
}

std::string player_name(const std::string& player) {
  return player.empty() ? std::string(console_name) : player;
}

}  // namespace busbar::console

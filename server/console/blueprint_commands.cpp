#include "server/codec/blueprint.hpp"
#include "server/console/commands.hpp"
#include "server/simulation/edits/blueprints.hpp"

namespace busbar::console {
namespace {

Result<Answer> blueprint_list(Session& session, Arguments& /*none*/) {
  return look(session, [](World& world) {
    Json list = Json::array();
    for (const auto& [key, blueprint] : world.blueprints) {
      list.push_back({{"name", key.name},
                      {"owner", player_name(key.owner)},
                      {"size", to_json(blueprint->size)},
                      {"blocks", volume_of(blueprint->placements)}});
    }
    return Answer{std::move(list)};
  });
}

Result<Answer> blueprint_export(Session& session, Arguments& arguments) {
  std::shared_ptr<const Blueprint> blueprint;
  const auto find = [&](World& world) -> Result<Answer> {
    blueprint = TRY(find_blueprint(world, console_editor, arguments.word()));
    return Answer{};
  };
  TRY(look(session, find));
  return Answer{codec::export_blueprint(*blueprint)};
}

Result<Answer> blueprint_import(Session& session, Arguments& arguments) {
  const std::string_view name = arguments.word();
  Blueprint blueprint = TRY(codec::import_blueprint(arguments.rest()));
  const uint64_t blocks = volume_of(blueprint.placements);
  return edit(session, {}, [&](World& world) -> Result<Answer> {
    TRY(check_types(*world.content, blueprint));
    TRY(keep_blueprint(world, console_editor, name, std::move(blueprint)));
    return Answer{blocks, count_of_blocks(blocks) + " imported"};
  });
}

Result<Answer> blueprint_remove(Session& session, Arguments& arguments) {
  return edit(session, {}, [&](World& world) -> Result<Answer> {
    TRY(remove_blueprint(world, console_editor, arguments.word()));
    return Answer{true, "removed"};
  });
}

}  // namespace

void add_blueprint_commands(Registry& registry) {
  registry.add({"blueprint list", "", "lists everyone's blueprints", blueprint_list});
  registry.add(
      {"blueprint export", "BLUEPRINT", "gives a blueprint as a string", blueprint_export});
  registry.add(
      {"blueprint import", "NAME STRING...", "keeps a string as a blueprint", blueprint_import});
  registry.add({"blueprint remove", "BLUEPRINT", "forgets a blueprint", blueprint_remove});
}

}  // namespace busbar::console

// Commands on what a world keeps by name: blueprints and triggers.

#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

Result<Answer> blueprint_list(WorldAccess& access, Arguments& /*none*/) {
  return access.look([](Simulation& world) {
    Json list = Json::array();
    for (const auto& [key, blueprint] : world.blueprints()) {
      list.push_back({{"name", key.name},
                      {"owner", player_name(key.owner)},
                      {"size", to_json(blueprint->size)},
                      {"blocks", volume_of(blueprint->placements)}});
    }
    return Answer{std::move(list)};
  });
}

Result<Answer> blueprint_export(WorldAccess& access, Arguments& arguments) {
  std::shared_ptr<const Blueprint> blueprint;
  const auto find = [&](Simulation& world) -> Result<Answer> {
    blueprint = TRY(world.blueprint(access.editor(), arguments.word()));
    return Answer{};
  };
  TRY(access.look(find));
  return Answer{TRY(access.to_text(*blueprint))};
}

Result<Answer> blueprint_import(WorldAccess& access, Arguments& arguments) {
  ImportBlueprint edit{std::string(arguments.word())};
  edit.blueprint = TRY(access.from_text(arguments.rest()));
  return apply_edit(access, edit, [](auto& /*world*/, auto& /*edit*/, const Outcome& outcome) {
    return Answer{outcome.blocks, count_of_blocks(outcome.blocks) + " imported"};
  });
}

Answer report_added(const Simulation& world, const Edit& edit, const Outcome& /*none*/) {
  const std::string name = lower_case(std::get<AddTrigger>(edit).name);
  const Result<> readable = world.triggers("", name).at(0).readable;
  return {name, "added", readable ? "" : "it waits, since " + readable.error().message};
}

Result<Answer> trigger_list(WorldAccess& access, Arguments& /*none*/) {
  return access.look([](Simulation& world) {
    Json list = Json::array();
    for (const TriggerStatus& trigger : world.triggers()) {
      const TriggerImage& image = trigger.image;
      list.push_back({{"name", image.key.name},
                      {"fired", image.fired},
                      {"owner", player_name(image.key.owner)},
                      {"state", trigger.state()},
                      {"text", image.text},
                      {"error", image.error}});
    }
    return Answer{std::move(list)};
  });
}

}  // namespace

WorldCommands library_commands() {
  const auto removed = [](auto&&...) { return Answer{true, "removed"}; };
  return {
      {"blueprint list", "", "lists everyone's blueprints", blueprint_list},
      {"blueprint export", "BLUEPRINT", "gives a blueprint as a string", blueprint_export},
      {"blueprint import", "NAME STRING...", "keeps a string as a blueprint", blueprint_import},
      edit_command("blueprint remove", removed),
      edit_command("trigger add", report_added),
      edit_command("trigger remove", removed),
      {"trigger list", "", "lists everyone's triggers", trigger_list},
  };
}

}  // namespace busbar::console

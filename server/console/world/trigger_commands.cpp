#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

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

WorldCommands trigger_commands() {
  return {edit_command("trigger add", report_added),
          edit_command("trigger remove", [](auto&&...) { return Answer{true, "removed"}; }),
          {"trigger list", "", "lists everyone's triggers", trigger_list}};
}

}  // namespace busbar::console

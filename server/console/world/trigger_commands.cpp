#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

Answer report_added(const Simulation& world, const Edit& edit, const Outcome& /*none*/) {
  Answer answer{lower_case(std::get<AddTrigger>(edit).name), "added"};
  for (const TriggerStatus& trigger : world.triggers("")) {
    if (answer.value == trigger.image.key.name && !trigger.readable)
      answer.note = "it waits, since " + trigger.readable.error().message;
  }
  return answer;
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

// The command that finds what holds a factory back.

#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

Result<Answer> bottlenecks_command(WorldAccess& access, Arguments& arguments) {
  std::optional<Box> area;
  if (arguments.size() > 1) {
    const Position a = TRY(arguments.position());
    const Position b = TRY(arguments.position());
    area = Box{lower_of(a, b), higher_of(a, b)};
  }
  const size_t count = arguments.empty() ? 10 : TRY(arguments.integer("COUNT", 1, 1000));
  return access.look([&](Simulation& world) {
    Json rows = Json::array();
    for (const Hindrance& each : world.bottlenecks(area, count).worst) {
      rows.push_back({{"cause", name_of(each.cause)},
                      {"position", to_json(each.place)},
                      {"resource", world.content().resources[each.resource].name},
                      {"cost", format_amount(each.cost)}});
    }
    return Answer{std::move(rows)};
  });
}

}  // namespace

WorldCommands bottleneck_commands() {
  return {{"bottlenecks", "[X1 Y1 Z1 X2 Y2 Z2] [COUNT]",
           "lists the full contacts and shortages that cost the most", bottlenecks_command}};
}

}  // namespace busbar::console

// Commands that print the events of a world.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

bool is_event_name(const Simulation& world, const std::string& name) {
  return std::ranges::count(event_names, name) > 0 || !world.triggers({}, name).empty();
}

template <Topic::Kind kind>
Result<Answer> watch_command(WorldAccess& access, Arguments& arguments) {
  Watch watch{{kind, kind == Topic::Kind::pool ? Position() : TRY(arguments.position())}};
  while (!arguments.empty()) watch.names.push_back(lower_case(arguments.word()));
  TRY(access.watch(watch));
  return access.look([&](Simulation& world) {
    Answer answer{true, "watching; 'unwatch' ends it"};
    for (const std::string& name : watch.names) {
      if (!is_event_name(world, name))
        answer.note = fmt::format("no event or trigger is called {} yet", quote(name));
    }
    return answer;
  });
}

Result<Answer> unwatch_command(WorldAccess& access, Arguments& /*none*/) {
  access.unwatch();
  return Answer{true, "watching nothing"};
}

}  // namespace

Answer event_answer(const Event& event) {
  Answer answer{{{"name", event.name()}, {"tick", event.tick}},
                fmt::format("tick {}: {}", event.tick, event.name())};
  if (const auto* chunk = std::get_if<ChunkPos>(&event.source)) {
    answer.value["chunk"] = {chunk->x, chunk->z};
    answer.text += " at chunk " + to_string(*chunk);
  } else if (const std::optional<Box> place = place_of(event)) {
    answer.value[std::holds_alternative<Box>(event.source) ? "block" : "network"] =
        to_json(place->low);
    answer.text += " at " + to_string(place->low);
  }
  answer.value["arguments"] = Json::object();
  for (auto [name, value] : event.arguments) {
    if (name == "player" || name == "owner") value = player_name(to_string(value));
    answer.value["arguments"][name] = to_json(value);
    answer.text += fmt::format(" {}={}", name, printable(to_string(value)));
  }
  return answer;
}

WorldCommands watch_commands() {
  using enum Topic::Kind;
  return {
      {"watch", "[EVENT...]", "prints the world's events", watch_command<pool>},
      {"watch block", "X Y Z [EVENT...]", "prints a block's events", watch_command<block>},
      {"watch network", "X Y Z [EVENT...]", "prints a network's events", watch_command<network>},
      {"unwatch", "", "ends every watch", unwatch_command},
  };
}

}  // namespace busbar::console

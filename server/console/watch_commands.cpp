// Commands that print the events of a world.

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/console/registry.hpp"

namespace busbar::console {
namespace {

using host::Topic;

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

bool is_event_name(const Simulation& world, const std::string& name) {
  return std::ranges::count(event_names, name) > 0 || !world.triggers({}, name).empty();
}

template <Topic::Kind kind>
Result<Answer> watch(Session& session, Arguments& arguments) {
  if (session.forwarded) return invalid("only the console of the world's own node can watch");
  if (!session.notify)
    return invalid("only the server's own console can watch; a client subscribes");
  const Topic topic{kind, kind == Topic::Kind::pool ? Position() : TRY(arguments.position())};
  std::vector<std::string> names;
  while (!arguments.empty()) names.push_back(lower_case(arguments.word()));

  return session.on_strand([&](host::HostedWorld& hosted, host::Done<Answer> done) {
    const host::SubscriptionId id = hosted.bus().subscribe(
        topic, [&hosted, names, notify = session.notify](const Event& event) {
          if (!names.empty() && std::ranges::count(names, event.name()) == 0) return;
          hosted.answer([notify, answer = event_answer(event)] { notify(answer); });
        });
    session.watches.emplace_back(nullptr, [weak = hosted.weak_from_this(), id](void* /*none*/) {
      if (const auto world = weak.lock())
        world->post([&self = *world, id] { self.bus().unsubscribe(id); });
    });
    Answer answer{true, "watching; 'unwatch' ends it"};
    for (const std::string& name : names) {
      if (!is_event_name(hosted.world(), name))
        answer.note = fmt::format("no event or trigger is called {} yet", quote(name));
    }
    done(answer);
  });
}

Result<Answer> unwatch(Session& session, Arguments& /*none*/) {
  session.watches.clear();
  return Answer{true, "watching nothing"};
}

}  // namespace

void add_watch_commands(Registry& registry) {
  registry.add({"watch", "[EVENT...]", "prints the world's events", watch<Topic::Kind::pool>});
  registry.add(
      {"watch block", "X Y Z [EVENT...]", "prints a block's events", watch<Topic::Kind::block>});
  registry.add({"watch network", "X Y Z [EVENT...]", "prints a network's events",
                watch<Topic::Kind::network>});
  registry.add({"unwatch", "", "ends every watch", unwatch});
}

}  // namespace busbar::console

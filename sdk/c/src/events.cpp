// Keeping events until the game takes them.

#include "sdk/c/src/world.hpp"
#include "server/console/world/command.hpp"

namespace busbar::library {
namespace {

uint32_t kind_of(EventType type) {
  switch (type) {
    case EventType::block_placed: return BUSBAR_EVENT_BLOCK_PLACED;
    case EventType::block_broken: return BUSBAR_EVENT_BLOCK_BROKEN;
    case EventType::area_changed: return BUSBAR_EVENT_AREA_CHANGED;
    case EventType::link_added: return BUSBAR_EVENT_LINK_ADDED;
    case EventType::link_removed: return BUSBAR_EVENT_LINK_REMOVED;
    case EventType::networks_merged: return BUSBAR_EVENT_NETWORKS_MERGED;
    case EventType::network_split: return BUSBAR_EVENT_NETWORK_SPLIT;
    case EventType::shortage_begun: return BUSBAR_EVENT_SHORTAGE_BEGUN;
    case EventType::shortage_ended: return BUSBAR_EVENT_SHORTAGE_ENDED;
    case EventType::storage_full: return BUSBAR_EVENT_STORAGE_FULL;
    case EventType::storage_empty: return BUSBAR_EVENT_STORAGE_EMPTY;
    case EventType::budget_spent: return BUSBAR_EVENT_BUDGET_SPENT;
    case EventType::chunk_loaded: return BUSBAR_EVENT_CHUNK_LOADED;
    case EventType::chunk_unloaded: return BUSBAR_EVENT_CHUNK_UNLOADED;
    case EventType::trigger_fired: return BUSBAR_EVENT_TRIGGER_FIRED;
    case EventType::trigger_failed: return BUSBAR_EVENT_TRIGGER_FAILED;
    case EventType::world_saved:
    case EventType::player_joined:
    case EventType::player_left: break;  // Only a server raises these.
  }
  return 0;
}

void keep(KeptEvents& events, const Event& event) {
  if ((kind_of(event.type) & events.kinds) == 0) return;
  if (events.waiting.size() < Events::capacity) {
    events.waiting.push_back(event);
  } else {
    ++events.dropped;
  }
}

busbar_event describe(const Content& content, const Event& event) {
  busbar_event described{event.tick, kind_of(event.type), BUSBAR_NONE, BUSBAR_NONE};
  if (const std::optional<Box> place = place_of(event)) described.position = to_c(place->low);
  if (std::holds_alternative<ChunkPos>(event.source)) described.position.y = 0;
  for (const auto& [name, value] : event.arguments) {
    if (name == "other" || name == "high") {
      described.other = to_c(std::get<Position>(value));
    } else if (name == "moved") {
      described.moved = 1;
    } else if (name == "type") {
      if (const auto type = type_named(content, std::get<std::string>(value)))
        described.type = *type;
    } else if (name == "resource") {
      if (const auto resource = find_resource(content, std::get<std::string>(value)))
        described.resource = *resource;
    }
  }
  return described;
}

}  // namespace
}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_want_events(busbar_world* world, uint32_t kinds) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_within("kinds", kinds, 0, BUSBAR_ALL_EVENTS));
    KeptEvents& events = world->events;
    events.kinds = kinds;
    if (events.subscription) world->bus.unsubscribe(*std::exchange(events.subscription, {}));
    if (kinds == 0) return {};
    events.subscription =
        world->bus.subscribe({}, [&events](const Event& event) { keep(events, event); });
    return {};
  });
}

busbar_result busbar_take_events(busbar_world* world, const busbar_event** events, size_t* count,
                                 size_t* dropped) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"events", events}, {"count", count}}));
    KeptEvents& kept = world->events;
    kept.taken = std::exchange(kept.waiting, {});
    std::vector<busbar_event>& output = world->outputs.events;
    output.clear();
    for (const Event& event : kept.taken) output.push_back(describe(*world->content, event));
    *events = output.data();
    *count = output.size();
    if (dropped != nullptr) *dropped = kept.dropped;
    kept.dropped = 0;
    return {};
  });
}

busbar_result busbar_event_json(busbar_world* world, size_t index, const char** json) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"json", json}}));
    const std::vector<Event>& taken = world->events.taken;
    if (index >= taken.size())
      return invalid(fmt::format("index is {}, and {} events were taken", index, taken.size()));
    world->outputs.event_json = console::render_event_json(console::event_answer(taken[index]));
    *json = world->outputs.event_json.c_str();
    return {};
  });
}

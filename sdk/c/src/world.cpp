#include "sdk/c/src/world.hpp"

#include <new>

#include "server/format/snapshot.hpp"

namespace busbar::library {
namespace {

// As many as a server keeps by default.
constexpr size_t max_history_placements = 1'000'000;

busbar_result code_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::not_found: return BUSBAR_NOT_FOUND;
    case ErrorCode::outside_world: return BUSBAR_OUTSIDE_WORLD;
    case ErrorCode::not_loaded:
    case ErrorCode::unavailable: return BUSBAR_NOT_LOADED;
    case ErrorCode::occupied: return BUSBAR_OCCUPIED;
    case ErrorCode::too_large: return BUSBAR_TOO_LARGE;
    case ErrorCode::malformed: return BUSBAR_DAMAGED;
    case ErrorCode::unsupported: return BUSBAR_UNSUPPORTED;
    default: return BUSBAR_INVALID;
  }
}

}  // namespace

busbar_result finish_call(busbar_world& world, Result<> result) {
  end_batch(world);
  world.message.clear();
  if (result) return BUSBAR_OK;
  world.message = std::move(result.error().message);
  return code_of(result.error().code);
}

busbar_result lose_world(busbar_world& world) noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return world.lost = BUSBAR_OUT_OF_MEMORY;
  } catch (...) {
    return world.lost = BUSBAR_INTERNAL_ERROR;
  }
}

Result<Outcome> apply_as_game(busbar_world& world, const Edit& edit) {
  Editor game{.trust = Trust::host, .purpose = Purpose::game};
  return world.simulation.apply(game, edit);
}

void begin_batch(Simulation& simulation) {
  simulation.trim_history(INT64_MIN, max_history_placements);
  simulation.begin_batch(simulation.tick() / ticks_per_second);
}

void end_batch(busbar_world& world) {
  world.simulation.unload_unused();
  if (!world.bus.has_listeners()) return;
  const uint64_t dropped = world.bus.deliver();
  if (world.events.subscription) world.events.dropped += dropped;
}

void extend_content(busbar_world& world, Content content) {
  world.content = std::make_shared<Content>(std::move(content));
  world.simulation.extend_content(world.content);
}

Result<> restore(busbar_world& world, std::string_view snapshot, const Content& content) {
  world.simulation = TRY(format::read_world(snapshot, content));
  world.simulation.stop_recording();
  world.simulation.want_events(world.bus.has_listeners());
  world.has_new_flows = true;
  extend_content(world, world.simulation.content());
  return {};
}

}  // namespace busbar::library

const char* busbar_version() { return BUSBAR_VERSION; }

busbar_result busbar_create(busbar_world** world) {
  if (world == nullptr) return BUSBAR_INVALID;
  try {
    *world = new busbar_world;
    return BUSBAR_OK;
  } catch (const std::bad_alloc&) {
    return BUSBAR_OUT_OF_MEMORY;
  }
}

void busbar_destroy(busbar_world* world) { delete world; }

const char* busbar_message(const busbar_world* world) {
  if (world == nullptr) return "world must not be null";
  if (world->lost == BUSBAR_OUT_OF_MEMORY) return "memory ran out, and the world is lost";
  if (world->lost != BUSBAR_OK) return "Busbar has made a mistake, and the world is lost";
  return world->message.c_str();
}

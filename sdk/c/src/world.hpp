#pragma once

// What a `busbar_world` is, and the guard through which every call passes.

#include <memory>
#include <string>
#include <vector>

#include "sdk/c/src/values.hpp"
#include "server/simulation/event_bus.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::library {

// Events of the kinds that the game wants, until it takes them.
struct KeptEvents {
  uint32_t kinds = 0;
  std::optional<SubscriptionId> subscription;
  std::vector<Event> waiting;
  size_t dropped = 0;
  std::vector<Event> taken;
};

// The console's watches, and the lines that they have printed since the last command.
struct Watches {
  std::vector<SubscriptionId> subscriptions;
  std::vector<std::string> lines;
};

// What each function last gave to the game.
struct Outputs {
  std::string resource_name;
  std::string type_name;
  std::vector<busbar_flow> changed_flows;
  std::vector<busbar_flow> all_flows;
  std::vector<busbar_position> links;
  std::string why;
  std::vector<busbar_event> events;
  std::string event_json;
  std::string chunk_snapshot;
  std::string world_snapshot;
  std::string command_json;
};

}  // namespace busbar::library

struct busbar_world {
  busbar_world() { simulation.stop_recording(); }

  // The simulation's own, which grows in place so that a definition need not copy all the others.
  std::shared_ptr<busbar::Content> content = std::make_shared<busbar::Content>();
  busbar::Simulation simulation{content};
  busbar::EventBus bus{simulation};
  busbar::library::KeptEvents events;
  busbar::library::Watches watches;
  bool has_new_flows = false;  // A restore has set them all to 0, and the game has yet to hear.

  // These two keep their memory from tick to tick.
  busbar::Edit drive = busbar::Drive();
  std::vector<busbar::MachineFlow> flows;

  busbar::library::Outputs outputs;
  std::string message;
  busbar_result lost = BUSBAR_OK;
};

namespace busbar::library {

// Ends a call that has returned.
busbar_result finish_call(busbar_world& world, Result<> result);

// Ends a call that has thrown, which may have left the world half changed.
busbar_result lose_world(busbar_world& world) noexcept;

// Runs `work`, which gives a `Result<>`, and lets no exception out.
busbar_result guarded(busbar_world* world, const auto& work) noexcept {
  if (world == nullptr) return BUSBAR_INVALID;
  if (world->lost != BUSBAR_OK) return world->lost;
  try {
    return finish_call(*world, work());
  } catch (...) {
    return lose_world(*world);
  }
}

// It leaves no history.
Result<Outcome> apply_as_game(busbar_world& world, const Edit& edit);

// Runs the commands of triggers too.
Result<> step(busbar_world& world, Tick ticks);

// Comes before edits that enter the history.
void begin_batch(Simulation& simulation);
// Unloads the chunks that were loaded only for the edits, and delivers the events.
void end_batch(busbar_world& world);

// The content may differ from the world's only as `Simulation::extend_content` allows.
void extend_content(busbar_world& world, Content content);

// Puts the snapshot's world in the place of this one, or fails and changes nothing.
Result<> restore(busbar_world& world, std::string_view snapshot, const Content& content);

}  // namespace busbar::library

#pragma once

#include <absl/container/node_hash_map.h>

#include <string>
#include <vector>

#include "server/host/event_bus.hpp"
#include "server/net/requests/edits.hpp"

namespace busbar::net {

// The clients that listen to one world's events, and what they have heard in this tick.
class Subscribers {
 public:
  explicit Subscribers(const Feed& feed) : feed_(feed) {}

  // Replaces the player's filters.
  Result<> subscribe(events::Bus& bus, const Player& player, const v1::Subscribe& request);
  void remove(events::Bus& bus, ViewerId id);
  void set_role(ViewerId id, host::Role role);

  // The frames of each that has any. `lost` is how many events the world had no room for.
  std::vector<std::pair<ViewerId, std::string>> take_frames(uint64_t lost);

 private:
  struct Subscriber {
    Player player;
    std::vector<events::SubscriptionId> subscriptions;
    v1::ServerMessage heard;
    const world::Event* last = nullptr;  // Several filters may pass one event.
  };

  [[nodiscard]] bool may_hear(const Player& player, events::Topic topic,
                              const world::Event& event) const;
  void hear(Subscriber& subscriber, const world::Event& event);

  const Feed& feed_;
  absl::node_hash_map<ViewerId, Subscriber> subscribers_;
};

}  // namespace busbar::net

#pragma once

#include <absl/container/node_hash_map.h>

#include <string>
#include <vector>

#include "server/host/event_bus.hpp"
#include "server/net/requests/requests.hpp"

namespace busbar::net {

// The clients that listen to one world's events, and what they have heard in this tick.
class Subscribers {
 public:
  explicit Subscribers(const Replicator& replicator) : replicator_(replicator) {}

  // Replaces the player's filters.
  Result<> subscribe(const Caller& c, const v1::Subscribe& request);
  void remove(host::EventBus& bus, ViewerId id);
  void set_role(ViewerId id, host::Role role);

  // The frames of each that has any. `lost` is how many events the world had no room for.
  std::vector<std::pair<ViewerId, std::string>> take_frames(uint64_t lost);

 private:
  struct Subscriber {
    Player player;
    std::vector<host::SubscriptionId> subscriptions;
    v1::ServerMessage heard;
    const Event* last = nullptr;  // Several filters may pass one event.
  };

  [[nodiscard]] bool may_hear(const Player& player, host::Topic topic, const Event& event) const;
  void hear(Subscriber& subscriber, const Event& event);

  const Replicator& replicator_;
  absl::node_hash_map<ViewerId, Subscriber> subscribers_;
};

}  // namespace busbar::net

#pragma once

#include <absl/container/node_hash_map.h>

#include <string>
#include <vector>

#include "server/net/requests/requests.hpp"
#include "server/simulation/event_bus.hpp"

namespace busbar::net {

// The clients that listen to one world's events and flows, and what they have heard in this tick.
class Subscribers {
 public:
  explicit Subscribers(const Replicator& replicator) : replicator_(replicator) {}

  // Replaces the player's filters.
  Result<> subscribe(const Caller& c, const v1::Subscribe& request);
  void remove(EventBus& bus, ViewerId id);
  void set_role(ViewerId id, host::Role role);

  // The frames of each that has any. `lost` is how many events the world had no room for.
  std::vector<std::pair<ViewerId, std::string>> take_frames(const Simulation& world, uint64_t lost);

 private:
  struct Subscriber {
    Player player;
    std::vector<SubscriptionId> subscriptions;
    v1::ServerMessage heard;
    const Event* last = nullptr;  // Several filters may pass one event.
    bool wants_flows = false;
    bool lacks_flows = true;  // It is new, or has missed some, so it is due all of them.
  };

  [[nodiscard]] bool may_hear(const Player& player, Topic topic, const Event& event) const;
  void hear(Subscriber& subscriber, const Event& event);

  // All subscribers share the frame of the changed flows, which the first of them encodes.
  std::string take_flows(const Simulation& world, Subscriber& subscriber,
                         std::optional<std::string>& changed);

  const Replicator& replicator_;
  absl::node_hash_map<ViewerId, Subscriber> subscribers_;
};

}  // namespace busbar::net

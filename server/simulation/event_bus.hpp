#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar {

// A world's pool, which gets every event, or one source.
struct Topic {
  enum class Kind : uint8_t { pool, block, network };

  Kind kind = Kind::pool;
  Position position;  // For a network: whichever the conduit there is in at the time.

  friend auto operator<=>(const Topic&, const Topic&) = default;
};

using SubscriptionId = uint64_t;
using EventListener = std::function<void(const Event&)>;

// Delivers one world's events. A listener may subscribe or unsubscribe anyone while it is called:
// who leaves gets nothing more, and who comes starts with the next event.
class EventBus {
 public:
  explicit EventBus(Simulation& world) : world_(world) {}

  SubscriptionId subscribe(Topic topic, EventListener listener);
  void unsubscribe(SubscriptionId id);
  [[nodiscard]] bool has_listeners() const { return !subscriptions_.empty(); }

  // Hands out all that the world has raised. Gives the number that it had no room for.
  uint64_t deliver();

 private:
  struct Subscription {
    Topic topic;
    std::shared_ptr<const EventListener> listener;
  };
  using ByNetwork = HashMap<NetworkId, std::vector<SubscriptionId>>;

  // Those whose topics lie in first..last.
  [[nodiscard]] auto between(Topic first, Topic last) const;
  std::vector<SubscriptionId> hearers_of(const Event& event);
  const ByNetwork& by_network();

  Simulation& world_;
  HashMap<SubscriptionId, Subscription> subscriptions_;
  std::set<std::pair<Topic, SubscriptionId>> by_topic_;
  std::optional<ByNetwork> by_network_;  // It lasts for one delivery at most.
  SubscriptionId last_id_ = 0;
};

}  // namespace busbar

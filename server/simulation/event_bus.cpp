#include "server/simulation/event_bus.hpp"

#include <algorithm>
#include <ranges>

namespace busbar {

SubscriptionId EventBus::subscribe(Topic topic, EventListener listener) {
  subscriptions_[++last_id_] = {topic, std::make_shared<const EventListener>(std::move(listener))};
  by_topic_.insert({topic, last_id_});
  by_network_.reset();
  world_.want_events(true);
  return last_id_;
}

void EventBus::unsubscribe(SubscriptionId id) {
  if (const auto found = subscriptions_.find(id); found != subscriptions_.end()) {
    by_topic_.erase({found->second.topic, id});
    subscriptions_.erase(found);
  }
  world_.want_events(has_listeners());
}

auto EventBus::between(Topic first, Topic last) const {
  return std::ranges::subrange(by_topic_.lower_bound({first, 0}),
                               by_topic_.upper_bound({last, last_id_}));
}

const EventBus::ByNetwork& EventBus::by_network() {
  if (by_network_) return *by_network_;
  by_network_.emplace();
  for (const auto& [topic, id] :
       between({Topic::Kind::network, {INT32_MIN}}, {Topic::Kind::network, {INT32_MAX}})) {
    if (const auto network = world_.network_at(topic.position))
      (*by_network_)[*network].push_back(id);
  }
  return *by_network_;
}

std::vector<SubscriptionId> EventBus::hearers_of(const Event& event) {
  std::vector<SubscriptionId> hearers;
  if (const auto* box = std::get_if<Box>(&event.source)) {
    for (const auto& [topic, id] :
         between({Topic::Kind::block, box->low}, {Topic::Kind::block, box->high})) {
      if (encloses(*box, {topic.position, topic.position})) hearers.push_back(id);
    }
  } else if (const auto* source = std::get_if<NetworkSource>(&event.source)) {
    const auto network_at = [&](Position position) {
      const Result<NetworkId> id = world_.network_at(position);
      return id ? std::optional(*id) : std::nullopt;
    };
    const auto first = network_at(source->conduit);
    const auto second = source->other.and_then(network_at);
    for (const auto& network : {first, second != first ? second : std::nullopt}) {
      const auto found = network ? by_network().find(*network) : by_network().end();
      if (found != by_network().end())
        std::ranges::copy(found->second, std::back_inserter(hearers));
    }
  }
  for (const auto& [topic, id] : between({}, {})) hearers.push_back(id);
  return hearers;
}

uint64_t EventBus::deliver() {
  const Events events = world_.take_events();
  for (const Event& event : events.raised) {
    for (const SubscriptionId id : hearers_of(event)) {
      const auto found = subscriptions_.find(id);
      if (found == subscriptions_.end()) continue;
      // A copy, since it may unsubscribe itself.
      const std::shared_ptr<const EventListener> listener = found->second.listener;
      (*listener)(event);
    }
  }
  by_network_.reset();
  return events.dropped;
}

}  // namespace busbar

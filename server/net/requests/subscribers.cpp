#include "server/net/requests/subscribers.hpp"

#include <fmt/core.h>

#include "common/framing.hpp"
#include "common/text.hpp"

namespace busbar::net {
namespace {

constexpr int max_filters = 64;
constexpr int max_filter_names = 64;
constexpr int max_events_a_tick = 4096;

using Names = absl::flat_hash_set<std::string>;

Topic topic_of(const v1::Subscribe::Filter& filter) {
  if (filter.has_block()) return {Topic::Kind::block, decode(filter.block())};
  if (filter.has_network()) return {Topic::Kind::network, decode(filter.network())};
  return {};
}

// Filters of one topic become one. No names stand for all.
Result<std::map<Topic, Names>> read_filters(const Editor& editor, const v1::Subscribe& request) {
  std::map<Topic, Names> filters;
  for (const v1::Subscribe::Filter& filter : request.filters()) {
    if (request.filters_size() > max_filters || filter.names_size() > max_filter_names) {
      return fail(ErrorCode::too_large, fmt::format("a client has up to {} filters of {} names",
                                                    max_filters, max_filter_names));
    }
    const Topic topic = topic_of(filter);
    if (topic.kind != Topic::Kind::pool) TRY(check_reach(editor, topic.position));
    const auto [entry, is_new] = filters.try_emplace(topic);
    const bool all = filter.names().empty() || (!is_new && entry->second.empty());
    for (const std::string& name : filter.names()) {
      TRY(check_name(name, "an event's name"));
      entry->second.insert(lower_case(name));
    }
    if (all) entry->second.clear();
  }
  return filters;
}

// Empty if there is nothing to tell.
std::string frame_of_flows(const Simulation& world, bool complete) {
  std::vector<MachineFlow> flows;
  complete ? world.all_flows(flows) : world.changed_flows(flows);
  if (flows.empty() && !complete) return {};
  v1::ServerMessage message;
  message.mutable_flows()->set_tick(world.tick());
  message.mutable_flows()->set_complete(complete);
  codec::encode_flows(flows, *message.mutable_flows());
  std::string frame;
  append_frame(frame, message);
  return frame;
}

}  // namespace

Result<> Subscribers::subscribe(const Caller& c, const v1::Subscribe& request) {
  EventBus& bus = c.hosted.bus();
  const Player& player = c.player;
  const Editor editor = TRY(c.editor());
  std::map<Topic, Names> filters = TRY(read_filters(editor, request));
  if (request.flows()) TRY(check_trusted(editor, "flows"));
  remove(bus, player.id);
  if (filters.empty() && !request.flows()) return {};
  Subscriber& subscriber =
      subscribers_[player.id] = {.player = player, .wants_flows = request.flows()};
  for (auto& [topic, names] : filters) {
    subscriber.subscriptions.push_back(bus.subscribe(
        topic, [this, &subscriber, topic = topic, names = std::move(names)](const Event& event) {
          if ((names.empty() || names.contains(std::string(event.name()))) &&
              may_hear(subscriber.player, topic, event)) {
            hear(subscriber, event);
          }
        }));
  }
  return {};
}

void Subscribers::remove(EventBus& bus, ViewerId id) {
  const auto found = subscribers_.find(id);
  if (found == subscribers_.end()) return;
  for (const SubscriptionId subscription : found->second.subscriptions)
    bus.unsubscribe(subscription);
  subscribers_.erase(found);
}

void Subscribers::set_role(ViewerId id, host::Role role) {
  if (const auto found = subscribers_.find(id); found != subscribers_.end())
    found->second.player.role = role;
}

bool Subscribers::may_hear(const Player& player, Topic topic, const Event& event) const {
  if (player.role >= host::Role::backend) return true;
  if (!event.trigger.empty() && same_word(event.owner, player.name)) return true;
  if (event.type == EventType::trigger_failed) return false;
  const std::optional<Box> place =
      topic.kind == Topic::Kind::pool ? place_of(event) : Box{topic.position, topic.position};
  return !place || meet(*place, replicator_.view_of(player.id).value_or(nowhere));
}

void Subscribers::hear(Subscriber& subscriber, const Event& event) {
  if (std::exchange(subscriber.last, &event) == &event) return;
  v1::Events& heard = *subscriber.heard.mutable_events();
  if (heard.events_size() < max_events_a_tick && !replicator_.is_behind(subscriber.player.id)) {
    codec::encode_event(event, *heard.add_events());
  } else {
    heard.set_dropped(heard.dropped() + 1);
  }
}

std::string Subscribers::take_flows(const Simulation& world, Subscriber& subscriber,
                                    std::optional<std::string>& changed) {
  const bool must_miss =
      subscriber.player.role < host::Role::backend || replicator_.is_behind(subscriber.player.id);
  const bool has_missed = std::exchange(subscriber.lacks_flows, must_miss);
  if (must_miss) return {};
  if (has_missed) return frame_of_flows(world, /*complete=*/true);
  if (!changed) changed = frame_of_flows(world, /*complete=*/false);
  return *changed;
}

std::vector<std::pair<ViewerId, std::string>> Subscribers::take_frames(const Simulation& world,
                                                                       uint64_t lost) {
  std::vector<std::pair<ViewerId, std::string>> frames;
  std::optional<std::string> changed_flows;
  for (auto& [id, subscriber] : subscribers_) {
    std::string own = subscriber.wants_flows ? take_flows(world, subscriber, changed_flows) : "";
    if (std::exchange(subscriber.last, nullptr) != nullptr ||
        (lost > 0 && !subscriber.subscriptions.empty())) {
      v1::Events& heard = *subscriber.heard.mutable_events();
      heard.set_dropped(heard.dropped() + lost);
      append_frame(own, std::exchange(subscriber.heard, {}));
    }
    if (!own.empty()) frames.emplace_back(id, std::move(own));
  }
  return frames;
}

}  // namespace busbar::net

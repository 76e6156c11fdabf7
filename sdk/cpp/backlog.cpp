#include "sdk/cpp/backlog.hpp"

#include <algorithm>
#include <utility>

namespace busbar::client {
namespace {

// Against Welcome.max_waiting_requests.
constexpr size_t heavy_request_weight = 16;
constexpr size_t bytes_a_request = 1024;

bool names_a_place(const v1::Subscribe& subscription) {
  return std::ranges::any_of(subscription.filters(), [](const v1::Subscribe::Filter& filter) {
    return filter.has_block() || filter.has_network();
  });
}

}  // namespace

size_t weight_of(const v1::Request& request) {
  const bool is_known = request.request_case() <= v1::Request::kStep;
  const bool is_heavy = request.has_view() || request.has_chunk() || request.has_why();
  return is_known && !is_heavy ? 1 : heavy_request_weight;
}

void Backlog::add(v1::Request request, Connection::ReplyHandler on_reply) {
  Entry& entry = open_[++last_number_];
  request.set_number(last_number_);
  if (request.has_edits()) request.mutable_edits()->set_seen(open_.begin()->first - 1);
  *entry.message.mutable_request() = std::move(request);
  entry.on_reply = std::move(on_reply);
}

Backlog::RequestCost Backlog::cost_of(const Entry& entry) {
  const v1::Request& request = entry.request();

  return {std::max(weight_of(request), entry.message.ByteSizeLong() / bytes_a_request),
          static_cast<size_t>(request.edits().edits_size())};
}

const v1::ClientMessage* Backlog::next() {
  const auto unsent = open_.upper_bound(sent_up_to_);
  if (unsent == open_.end()) return nullptr;
  sent_up_to_ = unsent->first;
  const RequestCost cost = cost_of(unsent->second);
  in_flight_.requests += cost.requests;
  in_flight_.edits += cost.edits;
  return &unsent->second.message;
}

const v1::ClientMessage* Backlog::next_within(const v1::Welcome& limits) {
  const auto unsent = open_.upper_bound(sent_up_to_);
  if (unsent == open_.end() || !must_wait(unsent->second, limits)) return next();
  delayed_up_to_ = last_number_;
  return nullptr;
}

bool Backlog::must_wait(const Entry& entry, const v1::Welcome& limits) const {
  if (in_flight_.requests == 0) return false;
  // A join goes alone, since the server runs what follows a failed one in the world before.
  if (entry.request().has_join() || open_.begin()->second.request().has_join()) return true;
  if (is_restoring() && !entry.restores) return true;
  const RequestCost cost = cost_of(entry);
  return in_flight_.requests + cost.requests > limits.max_waiting_requests() ||
         in_flight_.edits + cost.edits > limits.max_waiting_edits();
}

const Backlog::Entry* Backlog::awaited(uint64_t number) const {
  const auto found = open_.find(number);
  return found != open_.end() && number <= sent_up_to_ ? &found->second : nullptr;
}

Backlog::Entry Backlog::take(uint64_t number) {
  Entry entry = std::move(open_.extract(number).mapped());
  if (entry.restores) --restoring_;
  if (number <= sent_up_to_) {
    const RequestCost cost = cost_of(entry);
    in_flight_.requests -= cost.requests;
    in_flight_.edits -= cost.edits;
  }
  return entry;
}

std::optional<Backlog::Entry> Backlog::take_oldest() {
  if (open_.empty()) return std::nullopt;
  return take(open_.begin()->first);
}

template <typename Predicate>
std::vector<Backlog::Entry> Backlog::take_if(Predicate wanted) {
  std::vector<Entry> taken;
  for (auto each = open_.begin(); each != open_.end();) {
    const auto& [number, entry] = *each++;
    if (wanted(entry)) taken.push_back(take(number));
  }
  return taken;
}

std::vector<Backlog::Entry> Backlog::take_those_behind(uint64_t join) {
  bool is_another_world = false;
  return take_if([&](const Entry& entry) {
    if (entry.request().number() <= join) return false;
    if (entry.request().has_join()) is_another_world = true;
    return !is_another_world && entry.is_for_world();
  });
}

std::vector<Backlog::Entry> Backlog::take_unrepeatable() {
  return take_if([&](const Entry& entry) {
    const v1::Request& request = entry.request();
    return request.number() <= sent_up_to_ && (request.has_say() || request.has_command());
  });
}

void Backlog::remember(const v1::Request& request, const v1::Reply& reply) {
  if (request.has_join()) {
    join_ = request;
    // Another node may have another default.
    join_->mutable_join()->set_world(reply.joined().world());
    view_ = subscription_ = view_when_subscribed_ = std::nullopt;
  } else if (request.has_view()) {
    view_ = request;
  } else if (request.has_subscribe()) {
    subscription_ = request;
    view_when_subscribed_ = view_;
  }
}

void Backlog::rewind(v1::Role role, bool follows) {
  take_if([](const Entry& entry) { return entry.restores; });
  sent_up_to_ = 0;
  delayed_up_to_ = last_number_;
  in_flight_ = {};

  const auto first =
      std::ranges::find_if(open_, [](const auto& each) { return each.second.is_for_world(); });
  // The client is leaving its world, which would only redirect it back.
  if (first != open_.end() && first->second.request().has_join()) return;
  if (join_) join_->mutable_join()->set_follows(follows);
  restore(join_);
  // Such a player may subscribe only to places in view, but keeps them when the view moves on.
  if (role < v1::ROLE_BACKEND && subscription_ && names_a_place(subscription_->subscribe())) {
    restore(view_when_subscribed_);
  }
  restore(subscription_);
  restore(view_);
}

void Backlog::restore(const std::optional<v1::Request>& request) {
  if (!request || open_.contains(request->number())) return;
  Entry& entry = open_[request->number()];
  *entry.message.mutable_request() = *request;
  entry.restores = true;
  ++restoring_;
}

bool Backlog::has_caught_up() const {
  return open_.empty() || open_.begin()->first > delayed_up_to_;
}

}  // namespace busbar::client

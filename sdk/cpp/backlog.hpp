#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sdk/cpp/connection.hpp"

namespace busbar::client {

// No less than the server counts for it. A kind that is newer than this function counts as heavy.
size_t weight_of(const v1::Request& request);

// What a new connection would have to be sent: the requests that have no reply yet, and before them
// those that gave the client its world, view and subscription.
class Backlog {
 public:
  struct Entry {
    v1::ClientMessage message;
    Connection::ReplyHandler on_reply;
    bool restores = false;  // The user has had its reply, on an earlier connection.

    [[nodiscard]] const v1::Request& request() const { return message.request(); }
    // Otherwise the server answers it at once, with or without a world.
    [[nodiscard]] bool is_for_world() const {
      return !request().has_ping() && !request().has_say() && !request().has_worlds();
    }
  };

  // Gives it the next number.
  void add(v1::Request request, Connection::ReplyHandler on_reply);
  [[nodiscard]] uint64_t last_number() const { return last_number_; }

  // The next to send, which then counts as sent.
  const v1::ClientMessage* next();
  // The same, unless it would pass the limits, or could run in the wrong world or without its view.
  const v1::ClientMessage* next_within(const v1::Welcome& limits);

  // If it was sent, and has no reply yet.
  [[nodiscard]] const Entry* awaited(uint64_t number) const;
  Entry take(uint64_t number);
  std::optional<Entry> take_oldest();
  // Those that were meant for the world of that join.
  std::vector<Entry> take_those_behind(uint64_t join);
  // Those that were sent, and would do harm if they ran twice.
  std::vector<Entry> take_unrepeatable();

  // Takes note of a request that had its effect.
  void remember(const v1::Request& request, const v1::Reply& reply);
  [[nodiscard]] bool has_world() const { return join_.has_value(); }

  // For a new link: nothing counts as sent, and what must be restored comes first.
  // With `follows`, it was a redirect that ended the last one.
  void rewind(v1::Role role, bool follows = false);
  [[nodiscard]] bool is_restoring() const { return restoring_ > 0; }
  // Whether all that was rewound or had to wait is answered.
  [[nodiscard]] bool has_caught_up() const;

 private:
  // As the server weighs what waits.
  struct RequestCost {
    size_t requests = 0;
    size_t edits = 0;
  };
  static RequestCost cost_of(const Entry& entry);
  [[nodiscard]] bool must_wait(const Entry& entry, const v1::Welcome& limits) const;
  template <typename Predicate>
  std::vector<Entry> take_if(Predicate wanted);
  void restore(const std::optional<v1::Request>& request);

  std::map<uint64_t, Entry> open_;
  uint64_t last_number_ = 0;
  uint64_t sent_up_to_ = 0;
  uint64_t delayed_up_to_ = 0;
  size_t restoring_ = 0;
  RequestCost in_flight_;

  // They keep their numbers, which are below those of the open requests.
  std::optional<v1::Request> join_;
  std::optional<v1::Request> view_;
  std::optional<v1::Request> subscription_;
  std::optional<v1::Request> view_when_subscribed_;
};

}  // namespace busbar::client

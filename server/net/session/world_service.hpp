#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/host/hosted_world.hpp"
#include "server/net/config.hpp"
#include "server/net/requests/effort.hpp"
#include "server/net/requests/requests.hpp"
#include "server/net/requests/subscribers.hpp"

namespace busbar::net {

// What a request takes of its client's allowance until it is answered.
struct RequestCost {
  size_t requests = 0;
  size_t edits = 0;
  size_t refused = 0;  // Requests that were over the allowance, and only wait for their receipts.

  RequestCost& operator+=(RequestCost other) {
    return *this = {requests + other.requests, edits + other.edits, refused + other.refused};
  }
  RequestCost& operator-=(RequestCost other) {
    return *this = {requests - other.requests, edits - other.edits, refused - other.refused};
  }
};

struct Pending {
  v1::Request request;
  const RequestKind* kind = nullptr;
  RequestCost cost;
  std::optional<Error> refusal;  // It gets this, unless it was answered before. Its edits are gone.
};

struct Mail {
  std::string frames;
  RequestCost answered;
  bool left = false;  // It is the last that this world sends the client.
};

// What a world sends at once, for the network thread to hand out.
struct Outbox {
  Publication views;  // For each client, its part of this goes before its mail.
  absl::flat_hash_map<ViewerId, Mail> mail;
  std::optional<v1::Joined> welcome;
  std::optional<v1::Clock> clock;  // The mail brings every mirror to this tick.
  bool announce_clock = false;
  std::optional<Error> farewell;  // The world has closed.
};

// The clients' side of one world. Its methods are for the network thread: they pass the work to the
// world's strand, where all of its state lives.
class WorldService : public std::enable_shared_from_this<WorldService> {
 public:
  using Deliver = std::function<void(Outbox)>;

  WorldService(std::shared_ptr<host::HostedWorld> hosted, const NetConfig& settings,
               Deliver deliver)
      : hosted_(std::move(hosted)),
        deliver_(std::move(deliver)),
        replicator_(send_window(settings)),
        debts_(settings.effort_per_tick) {}

  // It answers with a welcome, or a farewell.
  void open();
  // With `follows`, the player says that they were in the world before it moved here.
  void enter(const Player& player, bool follows);
  void submit(Player player, std::vector<Pending> requests);
  // After its requests so far. If it has hung up, those that would wait for its share are dropped.
  void leave(ViewerId id, bool hung_up);
  void report_unread(ViewerId id, size_t bytes);

 private:
  struct Answered {
    ViewerId id = 0;
    v1::ServerMessage message;
    RequestCost cost;
    std::optional<ChunkPos> chunk;  // Of a chunk query.
    std::optional<uint64_t> mark;   // It waits until the mirror has all that was due at its tick.
  };

  void enqueue(const std::shared_ptr<const Player>& player, Pending given);
  bool is_over_share(const Player& player);
  bool step_towards(const Player& player, const Pending& pending);
  void answer(const Player& player, const Pending& pending);
  Result<> run_once(Caller& caller, const Pending& pending, v1::Reply& reply);
  void mail_replies(const Simulation& world, Outbox& outbox);
  Result<> run(Caller& caller, const Pending& pending, v1::Reply& reply);
  void refuse(const std::shared_ptr<const Player>& player, std::vector<Pending> requests,
              const Result<>& why);
  v1::Clock read_clock();
  host::Action publish(Simulation& world, uint64_t lost_events);

  std::shared_ptr<host::HostedWorld> hosted_;
  Deliver deliver_;
  Replicator replicator_;
  Subscribers subscribers_{replicator_};
  absl::flat_hash_map<ViewerId, std::string> names_;  // Of those who are in the world.
  std::string chat_;                                  // Frames for them all.
  EffortDebts debts_;
  std::vector<Answered> answered_;
  absl::flat_hash_set<ViewerId> hung_up_;  // Until their tasks are through.
  std::vector<ViewerId> left_;
  absl::flat_hash_map<std::string, uint64_t>
      highest_queued_;  // By client, while it has edits queued.
  v1::Clock clock_;
  bool opened_ = false;
};

v1::ServerMessage reply_to(uint64_t number, Tick tick, const Result<>& outcome = {});

}  // namespace busbar::net

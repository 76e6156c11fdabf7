#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <deque>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/host.hpp"
#include "server/net/session/admission.hpp"
#include "server/net/session/connection.hpp"
#include "server/net/session/remote_console.hpp"
#include "server/net/session/throttled_log.hpp"

namespace busbar::net {

struct PlayerEntry {
  std::string name;
  host::Role role;
  std::string world;
  std::string address;
};

struct Traffic {
  size_t players = 0;
  size_t connections = 0;
  size_t unsent_bytes = 0;
  uint64_t sent_bytes = 0;
};

// All connections, and the way of their messages to and from the worlds. It lives on the network
// thread, so its counts are exact without a lock.
class Gateway {
 public:
  Gateway(host::Host& host, Admission admission, Reactor& reactor, RemoteConsole& console,
          ThrottledLog& log)
      : host_(host),
        admission_(std::move(admission)),
        reactor_(reactor),
        console_(console),
        log_(log) {}

  void accept(std::shared_ptr<ByteStream> stream, const Peer& peer);
  // To be called at the rate of ticks: lets clients join, and keeps their deadlines.
  void beat();

  [[nodiscard]] std::vector<PlayerEntry> players() const;
  [[nodiscard]] Traffic traffic() const;
  [[nodiscard]] size_t connection_count() const { return connections_.size(); }
  // Gives the number of connections that it closed.
  size_t kick(std::string_view name, const std::string& reason);
  Result<> say(const std::string& from, std::string_view text);
  // Holds every player to the roster as it is now.
  void readmit();
  void dismiss_all(const Error& farewell);

 private:
  void receive(Connection& connection, std::string_view bytes);
  Result<> handle(Connection& connection, std::string_view frame);
  Result<> greet(Connection& connection, const v1::Hello& hello);
  Result<> take_request(Connection& connection, v1::Request& request, size_t bytes);
  Result<> chat(Connection& connection, std::string_view text);
  Result<> list_worlds(Connection& connection, uint64_t number);
  void pass_on(Connection& connection);
  bool begin_join(Connection& connection);
  void retry_joins();
  void submit_held(Connection& connection);
  void run_command(Connection& connection);
  void finish_command(ViewerId id, Result<v1::CommandOutput> output);
  void admit_joiners();
  void keep_deadlines();
  void pace_readers();
  void pace(Connection& connection, size_t unsent);
  void answer_held(Connection& connection, const v1::ServerMessage& message);
  std::shared_ptr<OpenWorld> open_world_for(const std::shared_ptr<host::HostedWorld>& hosted);
  void hand_over(ViewerId id, const Publication& views, const Mail& mail);
  void hand_out(const std::shared_ptr<host::HostedWorld>& hosted, Outbox outbox);
  void see_off(Connection& connection, const Error& farewell);
  void redirect(Connection& connection, const host::WorldLocation& place);

  void send(Connection& connection, const v1::ServerMessage& message);
  void send(Connection& connection, std::string frames);
  void send_clock(Connection& connection);
  void dismiss(Connection& connection, const Error& why, const v1::Redirect* redirect = nullptr);
  void drop_for_not_reading(Connection& connection);
  void begin_closing(Connection& connection, std::string_view why);
  void forget(ViewerId id);

  host::Host& host_;
  Admission admission_;
  Reactor& reactor_;
  RemoteConsole& console_;
  ThrottledLog& log_;
  absl::node_hash_map<ViewerId, Connection> connections_;
  absl::flat_hash_map<std::shared_ptr<host::HostedWorld>, std::shared_ptr<OpenWorld>> open_worlds_;
  std::deque<ViewerId> join_queue_;
  std::set<ViewerId> awaiting_worlds_;
  ViewerId last_id_ = 0;
  size_t joins_this_beat_ = 0;
  size_t beats_ = 0;
  uint64_t sent_bytes_ = 0;
  bool has_warned_of_proxy_ = false;
};

}  // namespace busbar::net

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "busbar/v1/protocol.pb.h"
#include "common/error.hpp"
#include "sdk/cpp/mirror.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace busbar::client {

struct Login {
  std::string host = "127.0.0.1";
  uint16_t port = 7420;
  std::string name;
  std::string token;  // Of the account with that name, if the server asks for one.
  bool tls = false;
  std::string ca_file;  // PEM certificates to trust for TLS, if not the system's.
  // How long to look for the world after a redirect.
  std::chrono::milliseconds redirect_patience = std::chrono::seconds(30);
  // How long to try to get back after the connection broke. With zero it closes at once.
  std::chrono::milliseconds reconnect_patience = std::chrono::seconds(30);
  // Whether to try that also when the server said goodbye because it stops or unloads the world.
  bool waits_for_restart = false;
};

// Any may be empty.
struct Listener {
  // Each message, after the mirror has taken it and before a reply's handler runs. After a
  // redirect or a break that includes the new welcome and the replies that restore the world and
  // the view, but not the redirect or anything else that ends an attempt.
  std::function<void(const v1::ServerMessage&)> on_message;
  // Each event that a `request::subscribe` asked for.
  std::function<void(const v1::Event&)> on_event;
  // Once, when the connection fails to open or ends.
  std::function<void(const Error&)> on_close;
  // When the connection sets out for another node: once, however many attempts that takes.
  std::function<void(const v1::Redirect&)> on_redirect;
  // Likewise when it has broken and begins to reconnect, with the cause.
  std::function<void(const Error&)> on_reconnect;
};

struct Traffic {
  uint64_t bytes_sent = 0;
  uint64_t bytes_received = 0;
};

// A connection to a server, with its mirror. Any number can share an io_context. One thread must
// run that and make all calls; no handler runs inside `send`. It pings a server that would drop it
// as idle.
//
// It follows a cluster's redirects and reconnects after a break, and stays open meanwhile: requests
// wait or are sent again, and the world, view and subscription are restored. Until then the mirror
// stands still. It then changes to the restored view in one step, so it is never seen half filled.
// Network ids may change with that, as may the content if the packs differ. Events of the time
// between are missed.
class Connection {
 public:
  using ReplyHandler = std::function<void(const v1::Reply&)>;

  // Starts to connect and says hello. Requests may follow at once.
  Connection(boost::asio::io_context& io, Login login, Listener listener = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  // Hangs up, and no handler runs afterwards. A handler may destroy its own connection.
  ~Connection();

  // `on_reply` runs exactly once. If the connection ends first, its reply has the reason as
  // `error`.
  void send(v1::Request request, ReplyHandler on_reply = {});

  // Hangs up, and tells the listener and each request that waits.
  void close(Error reason);

  // Why it has ended, if it has.
  [[nodiscard]] const std::optional<Error>& closed() const;
  // Once the server has accepted the hello. It is that of the latest server to do so.
  [[nodiscard]] const std::optional<v1::Welcome>& welcome() const;
  [[nodiscard]] const Mirror& mirror() const;
  [[nodiscard]] Traffic traffic() const;

 private:
  struct State;
  std::shared_ptr<State> state_;  // Shared with the operations in flight.
};

}  // namespace busbar::client

#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <string>

#include "server/net/admin/rcon_format.hpp"
#include "server/net/session/admission.hpp"
#include "server/net/session/remote_console.hpp"
#include "server/net/session/throttled_log.hpp"

namespace busbar::net {

// The connections of the RCON port, on the network thread. Each has its requests answered one at a
// time, in order.
class Rcon {
 public:
  Rcon(host::Host& host, Admission admission, RemoteConsole& console, ThrottledLog& log)
      : host_(host), admission_(std::move(admission)), console_(console), log_(log) {}

  void accept(std::shared_ptr<ByteStream> stream, const Peer& peer);
  void keep_deadlines();

  [[nodiscard]] size_t connection_count() const { return clients_.size(); }
  void dismiss_all();

 private:
  struct Client {
    std::shared_ptr<ByteStream> stream;
    std::string address;
    std::shared_ptr<console::Session> session;
    host::Clock::time_point deadline;  // For its login, or its hanging up.
    rcon::Reader reader;
    size_t wrong_passwords = 0;
    bool logged_in = false;
    bool running = false;  // A command of its own.
    bool dismissed = false;
  };
  using SharedClient = std::shared_ptr<Client>;

  void receive(const SharedClient& client, std::string_view bytes);
  void serve(const SharedClient& client);
  void log_in(Client& client, const rcon::Packet& request);
  void run(const SharedClient& client, const rcon::Packet& request);
  void reply(Client& client, int32_t id, const Result<std::string>& text);
  void send(Client& client, const rcon::Packet& packet);
  void dismiss(Client& client, std::string_view why);

  host::Host& host_;
  Admission admission_;
  RemoteConsole& console_;
  ThrottledLog& log_;
  absl::flat_hash_set<SharedClient> clients_;
};

}  // namespace busbar::net

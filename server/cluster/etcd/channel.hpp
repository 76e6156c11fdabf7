#pragma once

// Connections whose calls block, for threads that have nothing else to do. No wait is unbounded.

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/cluster/etcd/address.hpp"

namespace busbar::cluster {

struct WaitLimit {
  host::Clock::duration limit{};    // For one call.
  std::function<bool()> cancelled;  // Asked ten times a second while it waits. May be empty.
};

struct TlsContext;
using Tls = std::shared_ptr<TlsContext>;

// A client that checks the server's certificate. Each path may be empty.
Result<Tls> tls_by_certificate(const std::string& ca, const std::string& certificate,
                               const std::string& key);
// Either end. The handshake succeeds only if both know the secret.
Tls tls_by_secret(std::string secret);

// After an error it is of no more use.
class Channel {
 public:
  // `tls` may be null.
  static Result<Channel> connect(const Endpoint& endpoint, Tls tls, const WaitLimit& wait_limit);
  Channel(Channel&&) noexcept;
  Channel& operator=(Channel&&) noexcept;
  ~Channel();

  Result<> accept_tls(Tls tls, const WaitLimit& wait_limit);
  Result<> write(std::string_view bytes, const WaitLimit& wait_limit);
  // At least one byte. They last until the next call.
  Result<std::string_view> read(const WaitLimit& wait_limit);

 private:
  friend class Acceptor;
  Channel();

  struct State;
  std::unique_ptr<State> state_;
};

class Acceptor {
 public:
  static Result<Acceptor> listen(const Endpoint& endpoint);
  Acceptor(Acceptor&&) noexcept;
  ~Acceptor();

  [[nodiscard]] uint16_t port() const;
  Result<Channel> accept(const WaitLimit& wait_limit);

 private:
  Acceptor();

  struct State;
  std::unique_ptr<State> state_;
};

struct HttpPost {
  std::string_view path;
  std::string_view authorization;
  std::string json;
  // For a response that streams. It takes each line, and an error ends the exchange.
  std::function<Result<>(std::string_view)> on_line;
};

// Gives the body of the response, whatever its status, less the lines that were taken.
Result<std::string> post(Channel& channel, const Endpoint& server, const HttpPost& request,
                         const WaitLimit& wait_limit);

}  // namespace busbar::cluster

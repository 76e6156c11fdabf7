#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace busbar::net {

// How long to wait after `finish`, before `abort`.
inline constexpr std::chrono::seconds hang_up_time(2);

// One client's stream of bytes: plain, under TLS or in a WebSocket. Letting go of it does not close
// it.
class ByteStream {
 public:
  struct Handlers {
    std::function<void(std::string_view)> received;
    std::function<void()> closed;  // Once, and last. Never from within a call to the link.
  };

  virtual ~ByteStream() = default;

  virtual void start(Handlers handlers) = 0;
  virtual void send(std::string bytes) = 0;
  [[nodiscard]] virtual size_t unsent_bytes() const = 0;
  // Sends what is left and then waits for the client to hang up. Closing with input unread would
  // reset the connection, and could lose the last words.
  virtual void finish() = 0;
  virtual void abort() = 0;
};

// Who is at the other end of a connection.
struct Peer {
  enum class Route : uint8_t {
    direct,
    unknown_proxy,  // Its request shows that it came through one. The address is the proxy's.
    trusted_proxy,  // The address is that of a trusted proxy, which has named no client.
    forwarded,      // A trusted proxy has named the address.
  };

  std::string address;
  Route route = Route::direct;
};

using Accepted = std::function<void(std::shared_ptr<ByteStream> stream, const Peer& peer)>;

}  // namespace busbar::net

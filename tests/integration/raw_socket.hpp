#pragma once

#include <string_view>

#include "common/error.hpp"
#include "tests/integration/server.hpp"

namespace busbar::test {

// A connection to a test's server that sends any bytes, as the client library never would.
class RawSocket {
 public:
  explicit RawSocket(const Server& server);
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket();

  void send(std::string_view bytes) const;

  // Reads until the server hangs up. Throws unless its last message gave the reason.
  [[nodiscard]] Error await_disconnect() const;

 private:
  int socket_;
};

}  // namespace busbar::test

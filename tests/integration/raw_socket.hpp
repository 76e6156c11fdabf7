#pragma once

#include <string_view>

#include "busbar/v1/protocol.pb.h"
#include "common/framing.hpp"
#include "tests/integration/server.hpp"
#include "tests/integration/socket.hpp"

namespace busbar::test {

// A connection to a test's server that sends any bytes, as the client library never would.
class RawSocket {
 public:
  explicit RawSocket(const Server& server) : socket_(server.port()) {}

  void send(std::string_view bytes) const { socket_.send(bytes); }

  // The server's next message. Throws if the connection ends first.
  v1::ServerMessage receive();
  // Skips other messages.
  v1::Reply await_reply(uint64_t number);

  // Reads until the server hangs up. Throws unless its last message gave the reason.
  [[nodiscard]] Error await_disconnect();

 private:
  std::optional<v1::ServerMessage> next_message();

  Socket socket_;
  FrameReader frames_{UINT32_MAX};
};

std::string hello_frame(const std::string& name = "stranger", uint32_t version = protocol_version);
// With a client id, so that its requests can be sent again.
std::string lasting_hello_frame(const std::string& name, const std::string& client_id);
std::string request_frame(uint64_t number, v1::Request request);

}  // namespace busbar::test

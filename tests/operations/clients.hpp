#pragma once

// HTTP and RCON, written apart from the server's code and able to send what no library would.

#include <string>
#include <string_view>

#include "tests/integration/server.hpp"
#include "tests/integration/socket.hpp"

namespace busbar::test {

struct Response {
  int status = 0;
  std::string header;
  std::string body;
};

// Each field ends in CRLF.
inline constexpr std::string_view own_host = "Host: 127.0.0.1\r\n";
Response send_http(const Server& server, std::string_view request);
Response get(const Server& server, std::string_view path, std::string_view fields = own_host);

inline constexpr std::string_view upgrade =
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

// Of under 126 bytes, with a mask that changes nothing.
inline std::string binary_message(std::string_view payload) {
  return std::string{'\x82', static_cast<char>(0x80 | payload.size()), 0, 0, 0, 0}.append(payload);
}

inline constexpr const char* password = "open sesame";

struct Packet {
  static constexpr int32_t reply = 0;
  static constexpr int32_t command = 2;
  static constexpr int32_t login_reply = 2;
  static constexpr int32_t login = 3;

  int32_t id = 0;
  int32_t type = 0;
  std::string body;

  [[nodiscard]] std::string bytes() const;
  bool operator==(const Packet&) const = default;
};

void PrintTo(const Packet& packet, std::ostream* out);

class RconSocket : public Socket {
 public:
  explicit RconSocket(const Server& server) : Socket(server.rcon_port()) {}

  void log_in() const;
  [[nodiscard]] Packet receive() const;
  // Gives the first packet of the reply.
  std::string run(const std::string& command) const;
};

}  // namespace busbar::test

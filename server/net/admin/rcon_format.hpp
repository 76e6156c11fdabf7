#pragma once

// RCON's packets, as Minecraft has them, and the pages that keep a listing within one.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/error.hpp"

namespace busbar::net::rcon {

inline constexpr size_t max_body_bytes = 4096;  // Of one packet of a reply.
inline constexpr int32_t refused_id = -1;

// A request may hold any number.
enum class Type : int32_t { reply = 0, command = 2, login_reply = 2, login = 3 };

// On the wire: its length after that field, the id and the type, each a little-endian 32-bit
// number; then the body and two zero bytes.
struct Packet {
  int32_t id = 0;
  Type type = Type::reply;
  std::string body;
};

// As one packet, or as several if its body is long.
std::string encode(const Packet& packet);

// Cuts a stream of bytes into packets.
class Reader {
 public:
  void feed(std::string_view bytes);
  [[nodiscard]] size_t unread_bytes() const { return buffer_.size() - consumed_; }

  // The next whole packet, if it has arrived. A bad length fails as soon as it is in.
  Result<std::optional<Packet>> next(size_t body_limit);

 private:
  std::string buffer_;
  size_t consumed_ = 0;
};

struct PagedCommand {
  std::string command;
  size_t page = 1;
};

// Reads "[page N] COMMAND".
Result<PagedCommand> parse_paged(std::string_view line);

// A page is shorter than a packet's body, unless one line is longer: lines are never cut.
Result<std::string> page_of(std::string_view text, size_t page);

}  // namespace busbar::net::rcon

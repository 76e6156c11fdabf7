#include "tests/integration/raw_socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <limits>
#include <system_error>

#include "common/wire.hpp"
#include "tests/integration/player.hpp"

namespace busbar::test {
namespace {

ssize_t checked(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::system_category(), call);
  return result;
}

}  // namespace

RawSocket::RawSocket(const Server& server)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval limit{.tv_sec = patience.count()};
  checked(setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), "setsockopt");
  const sockaddr_in address{AF_INET, htons(server.port()), {htonl(INADDR_LOOPBACK)}};
  checked(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
}

RawSocket::~RawSocket() { close(socket_); }

void RawSocket::send(std::string_view bytes) const {
  checked(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send");
}

Error RawSocket::await_disconnect() const {
  FrameReader frames(std::numeric_limits<uint32_t>::max());
  std::array<char, 4096> buffer{};
  while (const ssize_t bytes = checked(recv(socket_, buffer.data(), buffer.size(), 0), "recv")) {
    frames.feed({buffer.data(), static_cast<size_t>(bytes)});
  }
  v1::ServerMessage last;
  while (const std::optional<std::string_view> frame = must(frames.next())) {
    last.ParseFromString(std::string(*frame));
  }
  if (!last.has_disconnect()) throw std::runtime_error("the server hung up without a reason");
  return decode(last.disconnect());
}

}  // namespace busbar::test

#include "tests/integration/socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "tests/integration/process.hpp"

namespace busbar::test {
namespace {

ssize_t checked(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::system_category(), call);
  return result;
}

}  // namespace

Socket::Socket(uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval limit{.tv_sec = patience.count()};
  checked(setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), "setsockopt");
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  checked(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
}

Socket::~Socket() { close(socket_); }

void Socket::send(std::string_view bytes) const {
  checked(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send");
}

std::string Socket::read_some(size_t most) const {
  std::string bytes(std::min<size_t>(most, 4096), '\0');
  bytes.resize(checked(recv(socket_, bytes.data(), bytes.size(), 0), "recv"));
  return bytes;
}

std::string Socket::read(size_t bytes) const {
  std::string text;
  for (std::string more; text.size() < bytes && !(more = read_some(bytes - text.size())).empty();)
    text += more;
  return text;
}

std::string Socket::read_through(std::string_view end) const {
  std::string text;
  for (std::string byte; !text.ends_with(end) && !(byte = read(1)).empty();) text += byte;
  return text;
}

}  // namespace busbar::test

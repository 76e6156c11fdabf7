#include "tests/integration/raw_socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "common/wire.hpp"
#include "tests/integration/player.hpp"

namespace busbar::test {
namespace {

ssize_t checked(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::system_category(), call);
  return result;
}

std::string frame_of(const v1::ClientMessage& message) {
  std::string frame;
  append_frame(frame, message);
  return frame;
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

std::optional<v1::ServerMessage> RawSocket::next_message() {
  std::optional<std::string_view> frame;
  while (!(frame = must(frames_.next()))) {
    std::array<char, 4096> buffer{};
    const ssize_t bytes = checked(recv(socket_, buffer.data(), buffer.size(), 0), "recv");
    if (bytes == 0) return std::nullopt;
    frames_.feed({buffer.data(), static_cast<size_t>(bytes)});
  }
  v1::ServerMessage message;
  message.ParseFromString(std::string(*frame));
  return message;
}

v1::ServerMessage RawSocket::receive() {
  if (auto message = next_message()) return *std::move(message);
  throw std::runtime_error("the server hung up");
}

v1::Reply RawSocket::await_reply(uint64_t number) {
  v1::ServerMessage message;
  while (message.reply().number() != number) message = receive();
  return message.reply();
}

Error RawSocket::await_disconnect() {
  v1::ServerMessage last;
  while (auto message = next_message()) last = *std::move(message);
  if (!last.has_disconnect()) throw std::runtime_error("the server hung up without a reason");
  return decode(last.disconnect());
}

std::string hello_frame(const std::string& name, uint32_t version) {
  v1::ClientMessage message;
  message.mutable_hello()->set_version(version);
  message.mutable_hello()->set_name(name);
  return frame_of(message);
}

std::string request_frame(uint64_t number, v1::Request request) {
  v1::ClientMessage message;
  *message.mutable_request() = std::move(request);
  message.mutable_request()->set_number(number);
  return frame_of(message);
}

}  // namespace busbar::test

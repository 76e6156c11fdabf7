#include "tests/integration/raw_socket.hpp"

#include "common/wire.hpp"
#include "tests/integration/player.hpp"

namespace busbar::test {
namespace {

std::string frame_of(const v1::ClientMessage& message) {
  std::string frame;
  append_frame(frame, message);
  return frame;
}

}  // namespace

std::optional<v1::ServerMessage> RawSocket::next_message() {
  std::optional<std::string_view> frame;
  while (!(frame = must(frames_.next()))) {
    const std::string bytes = socket_.read_some();
    if (bytes.empty()) return std::nullopt;
    frames_.feed(bytes);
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

std::string lasting_hello_frame(const std::string& name, const std::string& client_id) {
  v1::ClientMessage message;
  message.mutable_hello()->set_version(protocol_version);
  message.mutable_hello()->set_name(name);
  message.mutable_hello()->set_client_id(client_id);
  return frame_of(message);
}

std::string request_frame(uint64_t number, v1::Request request) {
  v1::ClientMessage message;
  *message.mutable_request() = std::move(request);
  message.mutable_request()->set_number(number);
  return frame_of(message);
}

}  // namespace busbar::test

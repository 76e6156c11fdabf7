#include "tests/operations/clients.hpp"

#include <fmt/core.h>

#include <ostream>
#include <stdexcept>

namespace busbar::test {
namespace {

std::string little_endian(uint32_t number) {
  std::string bytes;
  for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

int32_t read_number(const Socket& socket) {
  const std::string bytes = socket.read(4);
  if (bytes.size() < 4) throw std::runtime_error("the server hung up");
  uint32_t number = 0;
  for (const int i : {3, 2, 1, 0}) number = number << 8 | static_cast<uint8_t>(bytes[i]);
  return static_cast<int32_t>(number);
}

}  // namespace

Response send_http(const Server& server, std::string_view request) {
  const Socket socket(server.http_port());
  socket.send(request);
  const std::string header = socket.read_through("\r\n\r\n");
  return {std::stoi(header.substr(header.find(' '))), header, socket.read_all()};
}

Response get(const Server& server, std::string_view path, std::string_view fields) {
  return send_http(server, fmt::format("GET {} HTTP/1.1\r\n{}\r\n", path, fields));
}

std::string Packet::bytes() const {
  const std::string rest = little_endian(id) + little_endian(type) + body + '\0' + '\0';
  return little_endian(rest.size()) + rest;
}

void PrintTo(const Packet& packet, std::ostream* out) {
  *out << fmt::format("id {}, type {}, '{}'", packet.id, packet.type, packet.body);
}

void RconSocket::log_in() const {
  send(Packet{1, Packet::login, password}.bytes());
  if (receive() != Packet{1, Packet::login_reply}) throw std::runtime_error("the login failed");
}

Packet RconSocket::receive() const {
  const int32_t length = read_number(*this);
  Packet packet{read_number(*this), read_number(*this), read(length - 10)};
  if (read(2) != std::string(2, '\0')) throw std::runtime_error("a packet has no terminator");
  return packet;
}

std::string RconSocket::run(const std::string& command) const {
  send(Packet{2, Packet::command, command}.bytes());
  return receive().body;
}

}  // namespace busbar::test

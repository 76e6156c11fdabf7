#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "sdk/cpp/client.hpp"
#include "tests/integration/server.hpp"

namespace busbar::test {

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

template <typename T>
Error refusal(const Result<T>& result) {
  if (result) throw std::runtime_error("what should fail succeeded");
  return result.error();
}

// A client that views the 3x3 chunks around the origin and keeps what it hears. What fails throws.
class Player {
 public:
  Player(const Server& server, const std::string& name, const std::string& world = "");
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  client::Client& client() { return client_; }
  [[nodiscard]] const client::Mirror& mirror() const { return client_.mirror(); }

  // In one request.
  void edit(std::vector<v1::Edit> edits);
  // Afterwards it has heard of all that the world did before the call.
  void catch_up();
  void await(const std::function<bool()>& condition);
  Error await_disconnect();
  // Between its mirror and the server's chunks.
  client::Differences mismatches();

  [[nodiscard]] const std::vector<v1::Chat>& chats() const { return chats_; }
  // The names of those that it has heard since the last call.
  std::vector<std::string> take_events();
  void await_event(const std::string& name);
  [[nodiscard]] size_t deltas() const { return deltas_; }

 private:
  void hear(const v1::ServerMessage& message);

  std::vector<v1::Chat> chats_;
  std::vector<std::string> events_;
  size_t deltas_ = 0;
  client::Differences mismatches_;
  client::Client client_;
};

// A generator, 20 wires across a chunk border, and a machine of the given type at their far end.
inline constexpr Position first_wire{-10, 0, 0};
inline constexpr Position middle_wire{0, 0, 0};
inline constexpr Position last_wire{9, 0, 0};
inline constexpr Position far_machine{10, 0, 0};
std::vector<v1::Edit> power_line_to(const std::string& type);

}  // namespace busbar::test

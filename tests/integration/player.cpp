#include "tests/integration/player.hpp"

#include <algorithm>
#include <iterator>

namespace busbar::test {

namespace request = client::request;

Player::Player(const Server& server, const std::string& name, const std::string& world)
    : client_(must(client::Client::connect({.port = server.port(), .name = name},
                                           {.on_message = std::bind_front(&Player::hear, this)},
                                           patience))) {
  must(client_.call(request::join(world)));
  catch_up();
}

void Player::edit(std::vector<v1::Edit> edits) {
  const v1::Reply reply = must(client_.call(request::edits(std::move(edits))));
  for (const v1::EditResult& result : reply.edits().results()) {
    if (result.has_error()) throw std::runtime_error(result.error().message());
  }
}

void Player::catch_up() { must(client_.call(request::view({0, 0}, 1))); }

void Player::await(const std::function<bool()>& condition) {
  if (!must(client_.wait_until(condition, patience))) throw std::runtime_error("waited in vain");
}

Error Player::await_disconnect() { return refusal(client_.wait(patience)); }

client::Differences Player::mismatches() {
  for (const ChunkPos chunk : mirror().chunks()) must(client_.call(request::chunk(chunk)));
  return std::exchange(mismatches_, {});
}

std::vector<std::string> Player::take_events() { return std::exchange(events_, {}); }

void Player::await_event(const std::string& name) {
  await([&] { return std::ranges::count(events_, name) > 0; });
}

void Player::hear(const v1::ServerMessage& message) {
  for (const v1::Event& event : message.events().events()) events_.push_back(event.name());
  if (message.has_chat()) chats_.push_back(message.chat());
  if (message.has_delta()) ++deltas_;
  // Here and not after the call, by when a later delta may have moved the mirror on.
  if (message.reply().has_chunk()) {
    std::ranges::move(mirror().compare(message.reply().chunk()), std::back_inserter(mismatches_));
  }
}

std::vector<v1::Edit> power_line_to(const std::string& type) {
  std::vector<v1::Edit> edits{client::edit::place(neighbour(first_wire, Face::west), "generator"),
                              client::edit::place(far_machine, type)};
  for (Position at = first_wire; at <= last_wire; ++at.x) {
    edits.push_back(client::edit::place(at, "wire"));
  }
  return edits;
}

}  // namespace busbar::test

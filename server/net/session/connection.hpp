#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "common/framing.hpp"
#include "server/net/session/world_service.hpp"
#include "server/net/transport/byte_stream.hpp"

namespace busbar::net {

// A world as the network thread knows it.
struct OpenWorld {
  std::shared_ptr<WorldService> service;
  std::string world;
  std::optional<v1::Joined> welcome;  // Once its service is open.
  v1::Clock clock;
};

// Allows one turn a second, and ten in a burst. The clock runs ahead of the time with each.
inline bool take_turn(host::Clock::time_point& clock) {
  constexpr std::chrono::seconds interval(1);
  constexpr int burst = 10;
  const host::Clock::time_point now = host::Clock::now();
  if (clock >= now + burst * interval) return false;
  clock = std::max(clock, now) + interval;
  return true;
}

// One client, on the network thread.
struct Connection {
  enum class State : uint8_t {
    greeting,  // Its hello is due.
    lobby,     // In no world.
    leaving,   // It asked to join, and its present world is finishing its requests.
    queued,    // It asked to join, and waits for its turn.
    playing,
    closing,
  };

  std::shared_ptr<ByteStream> stream;
  Peer peer;
  FrameReader reader;
  State state = State::greeting;
  Player player;
  host::Credentials credentials;
  std::shared_ptr<OpenWorld> open_world;

  uint64_t last_number = 0;
  RequestCost waiting;
  RequestCost in_world;           // The part of `waiting` that its world has.
  std::deque<Pending> held;       // The rest: a join or a command, and all that came behind it.
  bool commanding = false;        // The first of `held` is running.
  std::optional<Error> farewell;  // Its world has closed, and it leaves once that command ends.
  std::optional<host::Clock::time_point> join_deadline;  // Its join waits for a world to open.

  host::Clock::time_point deadline;  // For its hello, its next message, or its hanging up.
  host::Clock::time_point last_sent;
  host::Clock::time_point last_read;   // When it last took some of what waits, or nothing did.
  size_t unsent_if_stalled = 0;        // What would be waiting if it had read nothing since then.
  bool is_paced = false;               // Its world is waiting to hear how much it has yet to read.
  host::Clock::time_point chat_clock;  // Runs ahead of the time as it talks.
  host::Clock::time_point listing_clock;  // Likewise, as it asks for the worlds.

  [[nodiscard]] Tick tick() const {
    return open_world ? static_cast<Tick>(open_world->clock.tick()) : 0;
  }
  [[nodiscard]] bool is_player() const {
    return state != State::greeting && state != State::closing;
  }
};

}  // namespace busbar::net

#pragma once

#include <string>
#include <vector>

#include "client-test/terminal/input.hpp"
#include "sdk/cpp/client.hpp"

namespace busbar::terminal {

// A player's state. Commands act on it.
struct Session {
  client::Client client;
  Input& input;
  bool colour = false;
  Position you;
  std::vector<v1::Subscribe::Filter> filters;
  bool has_quit = false;
};

// Joins a world, and stands at the height where there is most to see.
Result<> enter_world(Session& session, const std::string& world);

// Centres the view there. Afterwards the mirror is at the server's present tick.
Result<> stand_at(Session& session, Position position);

}  // namespace busbar::terminal

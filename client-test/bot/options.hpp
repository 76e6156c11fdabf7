#pragma once

#include <cstdint>
#include <string>

#include "sdk/cpp/connection.hpp"

namespace busbar::bot {

struct Options {
  client::Login login;  // Without a name, each bot has one of its own.
  std::string world;
  uint32_t bots = 10;
  uint32_t seconds = 10;
  double edit_rate = 1;  // These three are for each bot, in a second.
  double move_rate = 0.1;
  double check_rate = 0.2;
  bool crowd = false;  // Their plots are stacked in one spot.
  uint32_t view_radius = 2;
  uint32_t seed = 1;
};

}  // namespace busbar::bot

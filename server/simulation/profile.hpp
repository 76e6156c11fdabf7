#pragma once

#include <chrono>
#include <vector>

#include "common/position.hpp"

namespace busbar {

struct IslandCost {
  Position place;  // Of its first machine, or else of its first contact.
  size_t networks = 0;
  size_t parties = 0;
  std::chrono::nanoseconds time{};
};

// Where the time of an end phase went.
struct Profile {
  bool by_island = false;  // It costs a reading of the clock for each.
  std::chrono::nanoseconds rebuilding{};
  std::vector<IslandCost> islands;
};

}  // namespace busbar

#pragma once

#include <cstdint>

#include "server/simulation/state/region.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// The sides of a box, which do not overlap. A flat box has only its rim.
std::vector<Box> sides_of(Box box);

// As straight as it can be while each block touches the next by a face.
Region line_between(Position from, Position to);
uint64_t line_length(Position from, Position to);

// How far a route may stray from the box of its ends.
inline constexpr int32_t route_margin = 16;

struct Route {
  Result<Region> blocks;
  uint64_t searched = 0;
};

// A shortest way through free blocks inside `bounds`, which keeps level where it can. An occupied
// end is left out. It gives up after looking at `max_searched` blocks.
Route find_route(const World& world, Position from, Position to, Box bounds, uint64_t max_searched);

}  // namespace busbar

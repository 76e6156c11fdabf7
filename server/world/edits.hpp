#pragma once

// What a task can do to a world. Each happens wholly, or fails and changes nothing.

#include <cstdint>
#include <string_view>

#include "common/error.hpp"
#include "server/world/box.hpp"
#include "server/world/world.hpp"

namespace busbar::world {

Design default_design(const Content& content, TypeId type);

// The block must be loaded.
Design design_at(const World& world, Position position);

// Whether it is within the bounds, and what it is to store fits into `blocks` of it.
Result<> check_design(const World& world, const Design& design, uint64_t blocks = 1);

// Replaces all in the box, and gives the number of blocks changed. Its chunks must be at hand.
Result<uint64_t> fill(World& world, Box box, const Design& design);

// Changes a block that stays. The design must be of its type; `stored` is a conduit's whole pool.
Result<> redesign(World& world, Position position, const Design& design);

struct Transfer {
  enum class Direction : uint8_t { insert, extract };

  Position position;
  Direction direction = Direction::insert;
  Wide amount = 0;
  std::string_view resource;  // May be empty where the block holds only one.
  bool simulate = false;
};

// Gives the amount moved.
Result<Amount> transfer(World& world, const Transfer& request);

Result<> set_scale(World& world, TypeId type, Wide factor);

}  // namespace busbar::world

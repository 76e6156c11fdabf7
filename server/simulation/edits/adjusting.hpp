#pragma once

// What a task can do to blocks that stay. Each happens wholly, or fails and changes nothing.

#include <cstdint>
#include <string_view>

#include "common/error.hpp"
#include "server/simulation/edits/building.hpp"
#include "server/simulation/grid/reservoir.hpp"

namespace busbar {

// The block must be loaded.
BlockState state_at(const World& world, Position position);

// Changes a block that stays. The design must be of its type; `stored` is a conduit's whole pool.
Result<> set_state(World& world, Position position, const BlockState& state,
                   Purpose purpose = Purpose::edit);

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

// The two steps below are neither checked nor recorded.

// Moves an amount between the outside and a block. A negative one leaves the world.
void exchange(World& world, const Reservoir& reservoir, Wide change);
void reconfigure(World& world, Position position, const BlockState& state);

}  // namespace busbar

#pragma once

#include <cstdint>
#include <vector>

#include "common/error.hpp"
#include "common/position.hpp"
#include "server/topology/brick.hpp"

namespace busbar::world {

inline constexpr uint64_t max_box_blocks = uint64_t{1} << 24;

// Both corners belong to it.
struct Box {
  Position low;
  Position high;
};

// From any two opposite corners inside the world, up to `max_box_blocks`.
Result<Box> box_between(Position a, Position b);

uint64_t volume_of(Box box);
std::vector<ChunkPos> chunks_of(Box box);
std::vector<topology::Selection> selections_of(Box box);

Result<> check_inside_world(Position position);

}  // namespace busbar::world

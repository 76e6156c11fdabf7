#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "common/error.hpp"
#include "common/position.hpp"
#include "server/simulation/brick.hpp"

namespace busbar {

inline constexpr uint64_t max_box_blocks = uint64_t{1} << 24;

// Both corners belong to it.
struct Box {
  Position low;
  Position high;

  friend constexpr auto operator<=>(const Box&, const Box&) = default;
};

inline constexpr std::array axes{&Position::x, &Position::y, &Position::z};
inline constexpr int max_extent = 16;

// The size of a machine, in blocks.
struct Extent {
  uint8_t x = 1;
  uint8_t y = 1;
  uint8_t z = 1;

  friend constexpr bool operator==(Extent, Extent) = default;
};

constexpr Box box_at(Position low, Extent extent) {
  return {low, low + Position{extent.x - 1, extent.y - 1, extent.z - 1}};
}

constexpr Box box_of(ChunkPos chunk) {
  return {{chunk.x * 16, min_y, chunk.z * 16}, {chunk.x * 16 + 15, max_y, chunk.z * 16 + 15}};
}

constexpr Position size_of(Box box) { return box.high - box.low + Position{1, 1, 1}; }

constexpr Extent extent_of(Box body) {
  const auto [x, y, z] = size_of(body);
  return {static_cast<uint8_t>(x), static_cast<uint8_t>(y), static_cast<uint8_t>(z)};
}

constexpr Position lower_of(Position a, Position b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Position higher_of(Position a, Position b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

constexpr Box hull(Box a, Box b) { return {lower_of(a.low, b.low), higher_of(a.high, b.high)}; }
// The boxes must meet.
constexpr Box overlap(Box a, Box b) { return {higher_of(a.low, b.low), lower_of(a.high, b.high)}; }
constexpr Box grown(Box box, int32_t margin) {
  const Position step{margin, margin, margin};
  return {box.low - step, box.high + step};
}
constexpr bool encloses(Box outer, Box inner) { return hull(outer, inner) == outer; }
constexpr bool meet(Box a, Box b) {
  const Box shared = overlap(a, b);
  return lower_of(shared.low, shared.high) == shared.low;
}

template <typename Visit>
void for_each_position(Box box, Visit&& visit) {
  for (int32_t x = box.low.x; x <= box.high.x; ++x) {
    for (int32_t y = box.low.y; y <= box.high.y; ++y) {
      for (int32_t z = box.low.z; z <= box.high.z; ++z) visit(Position{x, y, z});
    }
  }
}

// Calls `visit(position)` for each selected block, in order.
template <typename Visit>
void for_each_position(Selection selection, Visit&& visit) {
  for (Bitboard rest = selection.blocks; rest != 0; rest &= rest - 1) {
    visit(position_in_brick(selection.brick, std::countr_zero(rest)));
  }
}

constexpr Selection selection_of(Position position) {
  return {brick_of(position), bit_of(position)};
}

// From any two opposite corners inside the world, up to `max_box_blocks`.
Result<Box> box_between(Position a, Position b);

uint64_t volume_of(Box box);
std::vector<ChunkPos> chunks_of(Box box);
std::vector<Selection> selections_of(Box box);

// In order, and each once.
std::vector<ChunkPos> distinct(std::vector<ChunkPos> chunks);

Result<> check_inside_world(Position position);

Box box_around(Selection selection);

}  // namespace busbar

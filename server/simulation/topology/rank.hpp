#pragma once

#include <bit>
#include <cstdint>

#include "common/position.hpp"
#include "server/simulation/topology/bitboard.hpp"
#include "server/simulation/topology/tally.hpp"

namespace busbar::topology {

// Puts the origin, where most is built, a third of the way into a cell at every level.
inline constexpr int32_t origin_section = 0x55'5555;

inline constexpr int log2_cell_growth = 2;
inline constexpr int lowest_long_rank = 2;

// A path that is packed into a cell crosses the same plane thousands of times, which would give
// one node thousands of children. Promoting links by lot makes a skip list of them instead.
constexpr int promotion_of(Position end) {
  constexpr int log2_promotion_odds = 3;
  constexpr uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
  const uint64_t bits = static_cast<uint64_t>(end.x) << 38U |
                        (static_cast<uint64_t>(end.y) & 0xFFFU) << 26U |
                        (static_cast<uint64_t>(end.z) & 0x3FF'FFFFU);
  const uint64_t mixed = bits * golden_ratio;
  const uint64_t lot = (mixed ^ mixed >> 32U) * golden_ratio;
  return std::countl_one(lot) / log2_promotion_odds;
}

// The rank of a link between two bricks is the level of the hierarchy from which its ends share a
// node. That is the level of the smallest cell that holds both ends, and now and then a higher one.
// Level 0 has bricks for cells, level 1 sections, and each further level wider cubes.
constexpr int rank_of(Position position, Face face) {
  const Position upper = is_forward(face) ? neighbour(position, face) : position;
  const int32_t plane = std::array{upper.x, upper.y, upper.z}[axis_of(face)];
  if (plane % 16 != 0) return 1;
  const auto section = static_cast<uint32_t>(plane / 16 + origin_section);
  return 2 + std::countr_zero(section) / log2_cell_growth + promotion_of(upper);
}

// The same for a long link.
constexpr int rank_of(Position a, Position b) {
  const auto differing = [](int32_t first, int32_t second) {
    return static_cast<uint32_t>(((first >> 4) + origin_section) ^
                                 ((second >> 4) + origin_section));
  };
  const uint32_t bits = differing(a.x, b.x) | differing(a.y, b.y) | differing(a.z, b.z);
  return lowest_long_rank + static_cast<int>(std::bit_width(bits >> 1U)) / log2_cell_growth +
         promotion_of(b);
}

}  // namespace busbar::topology

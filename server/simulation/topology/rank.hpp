#pragma once

#include <bit>
#include <cstdint>

#include "common/position.hpp"
#include "server/simulation/topology/bitboard.hpp"
#include "server/simulation/topology/tally.hpp"

namespace busbar::topology {

// Puts the origin, where most is built, a third of the way into a cell at every level.
inline constexpr int32_t origin_section = 0x55'5555;

// The rank of a link between two bricks is the level of the hierarchy from which its ends share a
// node. That is the level of the smallest cell that holds both ends, and now and then a higher one.
// Level 0 has bricks for cells, level 1 sections, and each further level wider cubes.
constexpr int rank_of(Position position, Face face) {
  constexpr int log2_cell_growth = 2;
  constexpr int log2_promotion_odds = 3;

  const Position upper = is_forward(face) ? neighbour(position, face) : position;
  const int32_t plane = std::array{upper.x, upper.y, upper.z}[axis_of(face)];
  if (plane % 16 != 0) return 1;
  const auto section = static_cast<uint32_t>(plane / 16 + origin_section);
  const int cell_level = 2 + std::countr_zero(section) / log2_cell_growth;

  // A path that is packed into a cell crosses the same plane thousands of times, which would give
  // one node thousands of children. Promoting links by lot makes a skip list of them instead.
  constexpr uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
  const uint64_t mixed = pack(upper) * golden_ratio;
  const uint64_t lot = (mixed ^ mixed >> 32U) * golden_ratio;
  return cell_level + std::countl_one(lot) / log2_promotion_odds;
}

}  // namespace busbar::topology

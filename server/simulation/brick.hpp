#pragma once

#include <cstdint>

#include "common/position.hpp"

namespace busbar {

// A brick is a 4x4x4 cube named by its lowest corner. A bitboard holds one bit for each of its
// blocks, in the order of positions.
using Bitboard = uint64_t;

constexpr Position brick_of(Position p) { return {p.x & ~3, p.y & ~3, p.z & ~3}; }

constexpr int index_in_brick(Position p) { return (p.x & 3) << 4 | (p.y & 3) << 2 | (p.z & 3); }

constexpr Bitboard bit_of(Position p) { return Bitboard{1} << index_in_brick(p); }

constexpr Position position_in_brick(Position brick, int index) {
  return brick + Position{index >> 4, index >> 2 & 3, index & 3};
}

// Some blocks of one brick.
struct Selection {
  Position brick;
  Bitboard blocks = 0;
};

}  // namespace busbar

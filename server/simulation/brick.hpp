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

// Small and dense, so that it can index an array. The id of a network that is gone is used again.
using NetworkId = uint32_t;

// Leads to a piece's network faster than a position does. It lasts until its section is edited.
enum class Anchor : uint32_t {};

// Blocks that are connected without leaving their section.
struct Piece {
  Position lowest;
  uint32_t size = 0;
  Anchor anchor{};
};

}  // namespace busbar

#pragma once

#include <cstdint>

#include "common/position.hpp"
#include "server/simulation/topology/bitboard.hpp"

namespace busbar::topology {

// A position of the world in one word: 26 bits of x, 12 of y and 26 of z.
using PackedPosition = uint64_t;

constexpr PackedPosition pack(Position p) {
  return static_cast<uint64_t>(p.x) << 38U | (static_cast<uint64_t>(p.y) & 0xFFFU) << 26U |
         (static_cast<uint64_t>(p.z) & 0x3FF'FFFFU);
}

constexpr Position unpack(PackedPosition packed) {
  const auto field = [packed](int above, int width) {
    return static_cast<int32_t>(static_cast<int64_t>(packed << above) >> (64 - width));
  };
  return {field(0, 26), field(26, 12), field(38, 26)};
}

// Sums over a set of blocks. They wrap around, so a tally can also stand for a decrease.
struct Tally {
  uint32_t blocks = 0;
  uint32_t marks = 0;
  PackedPosition mark_sum = 0;  // Where there is only one mark, this says where it is.

  friend constexpr bool operator==(const Tally&, const Tally&) = default;
  constexpr Tally operator-() const { return {-blocks, -marks, -mark_sum}; }
  constexpr Tally& operator+=(const Tally& other) {
    blocks += other.blocks;
    marks += other.marks;
    mark_sum += other.mark_sum;
    return *this;
  }
};

// The tally of `blocks`, given the marks of their brick.
constexpr Tally tally_of(Position brick, Bitboard blocks, Bitboard marks) {
  Tally tally{count(blocks), count(blocks & marks)};
  for_each_position(brick, blocks & marks, [&](Position mark) { tally.mark_sum += pack(mark); });
  return tally;
}

}  // namespace busbar::topology

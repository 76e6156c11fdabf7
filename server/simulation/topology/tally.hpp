#pragma once

#include <cstdint>

#include "common/position.hpp"
#include "server/simulation/topology/bitboard.hpp"

namespace busbar::topology {

// The corner of a brick of the world in one word: 24 bits of x, 16 of y and 24 of z.
using PackedBrick = uint64_t;

constexpr PackedBrick pack(Position brick) {
  const auto field = [](int32_t value, unsigned width) {
    return static_cast<uint64_t>(value >> 2) & ((uint64_t{1} << width) - 1);
  };
  return field(brick.x, 24) << 40U | field(brick.y, 16) << 24U | field(brick.z, 24);
}

constexpr Position unpack(PackedBrick packed) {
  const auto field = [packed](int above, int width) {
    return 4 * static_cast<int32_t>(static_cast<int64_t>(packed << above) >> (64 - width));
  };
  return {field(0, 24), field(24, 16), field(40, 24)};
}

// A sum of positions, which wraps around. That of up to 64 is exact.
struct PositionSum {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t z = 0;

  static constexpr PositionSum of(Position p) {
    return {static_cast<uint32_t>(p.x), static_cast<uint32_t>(p.y), static_cast<uint32_t>(p.z)};
  }
  [[nodiscard]] constexpr Position mean(uint32_t count) const {
    const auto divide = [&](uint32_t sum) {
      return static_cast<int32_t>(sum) / static_cast<int32_t>(count);
    };
    return {divide(x), divide(y), divide(z)};
  }

  friend constexpr bool operator==(PositionSum, PositionSum) = default;
  constexpr PositionSum operator-() const { return {-x, -y, -z}; }
  constexpr PositionSum& operator+=(PositionSum other) {
    return *this = {x + other.x, y + other.y, z + other.z};
  }
};
static_assert(int64_t{64} * max_horizontal <= INT32_MAX);

// Sums over a set of blocks. They wrap around, so a tally can also stand for a decrease.
struct Tally {
  uint32_t blocks = 0;
  uint32_t marks = 0;
  PositionSum mark_sum;  // It tells where a lone mark is, and the brick of the marks of a leaf.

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
  for_each_position(brick, blocks & marks,
                    [&](Position mark) { tally.mark_sum += PositionSum::of(mark); });
  return tally;
}

}  // namespace busbar::topology

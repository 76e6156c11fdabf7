#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "common/block.hpp"
#include "common/position.hpp"
#include "server/world/box.hpp"

namespace busbar::world {

// The blocks of a 16x16x16 cube. Only its 4x4x4 bricks that hold something take memory, so a lone
// cable costs 1 KiB a section and not 16. Positions are the world's; the high bits are ignored.
class Section {
 public:
  [[nodiscard]] Block at(Position position) const {
    const uint64_t bit = brick_bit(position);
    if ((present_ & bit) == 0) return Block{};
    return bricks_[rank(bit)].blocks[topology::index_in_brick(position)];
  }

  void set(Position position, Block block);

  [[nodiscard]] bool empty() const { return present_ == 0; }

  // The blocks of one brick that are not air.
  [[nodiscard]] topology::Bitboard occupied(Position brick) const;
  // Appends all blocks that are not air, given the section's lowest corner.
  void select_all(Position origin, std::vector<topology::Selection>& selections) const;

 private:
  struct Brick {
    topology::Bitboard occupied = 0;
    std::array<Block, 64> blocks;
  };

  static uint64_t brick_bit(Position p) { return topology::bit_of({p.x >> 2, p.y >> 2, p.z >> 2}); }
  [[nodiscard]] int rank(uint64_t bit) const { return std::popcount(present_ & (bit - 1)); }

  uint64_t present_ = 0;
  std::vector<Brick> bricks_;  // One for each bit of `present_`.
};

}  // namespace busbar::world

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/block.hpp"
#include "common/position.hpp"
#include "server/simulation/box.hpp"

namespace busbar {

// The blocks of one brick that are the same `Block`.
struct BlockGroup {
  Bitboard blocks = 0;
  Block block;
};

// The blocks of a 16x16x16 cube, as one bitboard for each kind of block in each 4x4x4 brick. Few
// bricks have more than two kinds, so it is small, and much can be done to 64 blocks at once.
// Positions are the world's; the high bits are ignored.
class Section {
 public:
  // In no order. None is empty, or of air.
  [[nodiscard]] std::span<const BlockGroup> in_brick(Position position) const {
    const size_t brick = number_of_brick(position);
    return {groups_.data() + starts_[brick], groups_.data() + starts_[brick + 1]};
  }

  [[nodiscard]] Block at(Position position) const {
    for (const BlockGroup& group : in_brick(position)) {
      if ((group.blocks & bit_of(position)) != 0) return group.block;
    }
    return Block{};
  }

  void set(Selection selection, Block block);

  [[nodiscard]] bool empty() const { return groups_.empty(); }
  [[nodiscard]] size_t group_count() const { return groups_.size(); }

  // The blocks of one brick that are not air.
  [[nodiscard]] Bitboard occupied(Position brick) const;
  // Appends all blocks that are not air, given the section's lowest corner.
  void select_all(Position origin, std::vector<Selection>& selections) const;

  // Calls `visit(selection, block)` until all but air is covered, given the lowest corner.
  void for_each_group(Position origin, auto&& visit) const {
    for (int number = 0; number < brick_count; ++number) {
      const Position brick = corner_of_brick(origin, number);
      for (const auto& [blocks, block] : in_brick(brick)) visit(Selection{brick, blocks}, block);
    }
  }

 private:
  static constexpr int brick_count = 64;

  // Bricks lie in a section as blocks do in a brick.
  static size_t number_of_brick(Position p) {
    return index_in_brick({p.x >> 2, p.y >> 2, p.z >> 2});
  }
  static Position corner_of_brick(Position origin, int number) {
    const auto [x, y, z] = position_in_brick({}, number);
    return origin + Position{4 * x, 4 * y, 4 * z};
  }

  std::vector<BlockGroup> groups_;                  // By brick.
  std::array<uint16_t, brick_count + 1> starts_{};  // Where each brick's begin.
};

}  // namespace busbar

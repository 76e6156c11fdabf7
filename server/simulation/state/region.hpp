#pragma once

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/patch.hpp"

namespace busbar {

// A set of blocks of any shape.
class Region {
 public:
  Region() = default;
  explicit Region(std::span<const Selection> selections) { add(selections); }

  void add(Selection selection) {
    if (selection.blocks == 0) return;
    Bitboard& blocks = bricks_[selection.brick];
    size_ += std::popcount(selection.blocks & ~blocks);
    blocks |= selection.blocks;
  }
  void add(std::span<const Selection> selections) {
    for (const Selection& selection : selections) add(selection);
  }

  void remove(Selection selection) {
    const auto found = bricks_.find(selection.brick);
    if (found == bricks_.end()) return;
    size_ -= std::popcount(found->second & selection.blocks);
    found->second &= ~selection.blocks;
    if (found->second == 0) bricks_.erase(found);
  }

  [[nodiscard]] Bitboard in_brick(Position brick) const {
    const auto found = bricks_.find(brick);
    return found != bricks_.end() ? found->second : 0;
  }
  // Those of the blocks that it has, and those that it lacks.
  [[nodiscard]] Selection inside(Selection selection) const {
    return {selection.brick, selection.blocks & in_brick(selection.brick)};
  }
  [[nodiscard]] Selection outside(Selection selection) const {
    return {selection.brick, selection.blocks & ~in_brick(selection.brick)};
  }
  [[nodiscard]] bool contains(Position position) const {
    return (in_brick(brick_of(position)) & bit_of(position)) != 0;
  }
  [[nodiscard]] uint64_t size() const { return size_; }

  // Both in order.
  [[nodiscard]] std::vector<Selection> selections() const;
  [[nodiscard]] std::vector<ChunkPos> chunks() const;

  [[nodiscard]] std::optional<Box> bounds() const;

 private:
  HashMap<Position, Bitboard> bricks_;
  uint64_t size_ = 0;
};

Region area_of(std::span<const Placement> placements);

}  // namespace busbar

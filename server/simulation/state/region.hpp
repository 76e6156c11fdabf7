#pragma once

#include <absl/container/flat_hash_map.h>

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "server/simulation/box.hpp"

namespace busbar::world {

// A set of blocks of any shape.
class Region {
 public:
  Region() = default;
  explicit Region(std::span<const topology::Selection> selections) { add(selections); }

  void add(topology::Selection selection) {
    if (selection.blocks == 0) return;
    topology::Bitboard& blocks = bricks_[selection.brick];
    size_ += std::popcount(selection.blocks & ~blocks);
    blocks |= selection.blocks;
  }
  void add(std::span<const topology::Selection> selections) {
    for (const topology::Selection& selection : selections) add(selection);
  }

  void remove(topology::Selection selection) {
    const auto found = bricks_.find(selection.brick);
    if (found == bricks_.end()) return;
    size_ -= std::popcount(found->second & selection.blocks);
    found->second &= ~selection.blocks;
    if (found->second == 0) bricks_.erase(found);
  }

  [[nodiscard]] topology::Bitboard in_brick(Position brick) const {
    const auto found = bricks_.find(brick);
    return found != bricks_.end() ? found->second : 0;
  }
  [[nodiscard]] bool contains(Position position) const {
    return (in_brick(topology::brick_of(position)) & topology::bit_of(position)) != 0;
  }
  [[nodiscard]] uint64_t size() const { return size_; }

  // Both in order.
  [[nodiscard]] std::vector<topology::Selection> selections() const;
  [[nodiscard]] std::vector<ChunkPos> chunks() const;

  [[nodiscard]] std::optional<Box> bounds() const;

 private:
  absl::flat_hash_map<Position, topology::Bitboard> bricks_;
  uint64_t size_ = 0;
};

}  // namespace busbar::world

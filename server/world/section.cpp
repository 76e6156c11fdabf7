#include "server/world/section.hpp"

namespace busbar::world {

void Section::set(Position position, Block block) {
  const uint64_t bit = brick_bit(position);
  auto brick = bricks_.begin() + rank(bit);
  if ((present_ & bit) == 0) {
    if (block.type == air) return;
    present_ |= bit;
    brick = bricks_.emplace(brick);
  }
  brick->blocks[topology::index_in_brick(position)] = block;
  if (block.type != air) {
    brick->occupied |= topology::bit_of(position);
    return;
  }
  brick->occupied &= ~topology::bit_of(position);
  if (brick->occupied == 0) {
    present_ &= ~bit;
    bricks_.erase(brick);
  }
}

topology::Bitboard Section::occupied(Position brick) const {
  const uint64_t bit = brick_bit(brick);
  return (present_ & bit) != 0 ? bricks_[rank(bit)].occupied : 0;
}

void Section::select_all(Position origin, std::vector<topology::Selection>& selections) const {
  auto brick = bricks_.begin();
  for_each_position({.blocks = present_}, [&](Position cell) {
    selections.push_back({origin + Position{cell.x * 4, cell.y * 4, cell.z * 4}, brick->occupied});
    ++brick;
  });
}

}  // namespace busbar::world

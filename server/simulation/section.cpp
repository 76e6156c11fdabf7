#include "server/simulation/section.hpp"

#include <algorithm>

namespace busbar {

void Section::set(Selection selection, Block block) {
  const size_t brick = number_of_brick(selection.brick);
  const std::ranges::subrange own(groups_.begin() + starts_[brick],
                                  groups_.begin() + starts_[brick + 1]);
  Bitboard homeless = block.type != air ? selection.blocks : 0;
  for (BlockGroup& group : own) {
    group.blocks &= ~selection.blocks;
    if (group.block == block) group.blocks |= std::exchange(homeless, 0);
  }

  const size_t size_before = groups_.size();
  const auto emptied = std::ranges::remove(own, 0U, &BlockGroup::blocks);
  const auto end = groups_.erase(emptied.begin(), emptied.end());
  if (homeless != 0) groups_.insert(end, {homeless, block});
  if (groups_.size() == size_before) return;
  for (uint16_t& start : std::span(starts_).subspan(brick + 1))
    start += groups_.size() - size_before;
}

Bitboard Section::occupied(Position brick) const {
  Bitboard blocks = 0;
  for (const BlockGroup& group : in_brick(brick)) blocks |= group.blocks;
  return blocks;
}

void Section::select_all(Position origin, std::vector<Selection>& selections) const {
  for (int number = 0; number < brick_count; ++number) {
    const Position brick = corner_of_brick(origin, number);
    if (const Bitboard blocks = occupied(brick)) selections.push_back({brick, blocks});
  }
}

}  // namespace busbar

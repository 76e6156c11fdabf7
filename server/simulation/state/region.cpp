#include "server/simulation/state/region.hpp"

#include <algorithm>

namespace busbar {
namespace {

Box box_around(Selection selection) {
  // Its shadows, on the plane of y and z and on the axis of z.
  const Bitboard all = selection.blocks;
  const auto plane = static_cast<uint16_t>(all | all >> 16U | all >> 32U | all >> 48U);
  const auto line = static_cast<uint8_t>((plane | plane >> 4U | plane >> 8U | plane >> 12U) & 15U);
  const auto highest = [](auto bits) { return static_cast<int32_t>(std::bit_width(bits)) - 1; };
  return {selection.brick + Position{std::countr_zero(all) / 16, std::countr_zero(plane) / 4,
                                     std::countr_zero(line)},
          selection.brick + Position{highest(all) / 16, highest(plane) / 4, highest(line)}};
}

}  // namespace

std::vector<Selection> Region::selections() const {
  std::vector<Selection> selections;
  selections.reserve(bricks_.size());
  for (const auto& [brick, blocks] : bricks_) selections.push_back({brick, blocks});
  std::ranges::sort(selections, {}, &Selection::brick);
  return selections;
}

std::vector<ChunkPos> Region::chunks() const {
  std::vector<ChunkPos> chunks;
  chunks.reserve(bricks_.size());
  for (const auto& [brick, blocks] : bricks_) chunks.push_back(chunk_of(brick));
  return distinct(std::move(chunks));
}

std::optional<Box> Region::bounds() const {
  std::optional<Box> bounds;
  for (const auto& [brick, blocks] : bricks_) {
    const Box box = box_around({brick, blocks});
    bounds = hull(bounds.value_or(box), box);
  }
  return bounds;
}

}  // namespace busbar

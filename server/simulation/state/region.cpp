#include "server/simulation/state/region.hpp"

#include <algorithm>

namespace busbar {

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

Region area_of(std::span<const Placement> placements) {
  Region area;
  for (const Placement& placement : placements) area.add(selections_of(placement));
  return area;
}

}  // namespace busbar

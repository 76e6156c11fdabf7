#include "server/world/region.hpp"

#include <algorithm>

namespace busbar::world {

std::vector<topology::Selection> Region::selections() const {
  std::vector<topology::Selection> selections;
  selections.reserve(bricks_.size());
  for (const auto& [brick, blocks] : bricks_) selections.push_back({brick, blocks});
  std::ranges::sort(selections, {}, &topology::Selection::brick);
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
    if (bounds && encloses(*bounds, box_at(brick, {4, 4, 4}))) continue;
    for_each_position(topology::Selection{brick, blocks}, [&](Position position) {
      const Box block{position, position};
      bounds = hull(bounds.value_or(block), block);
    });
  }
  return bounds;
}

}  // namespace busbar::world

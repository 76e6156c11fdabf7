#include "server/simulation/patch.hpp"

#include <algorithm>
#include <ranges>

namespace busbar::world {

void append(Strokes& strokes, const Stroke& stroke) {
  if (stroke.corners.blocks == 0) return;
  for (Stroke& earlier : strokes | std::views::reverse) {
    if (earlier.corners.brick != stroke.corners.brick) break;
    if (earlier.style != stroke.style) continue;
    earlier.corners.blocks |= stroke.corners.blocks;
    return;
  }
  strokes.push_back(stroke);
}

Strokes compact(Strokes strokes) {
  std::ranges::stable_sort(strokes, {}, [](const Stroke& stroke) { return stroke.corners.brick; });
  Strokes joined;
  for (const Stroke& stroke : strokes) append(joined, stroke);
  return joined;
}

std::vector<topology::Selection> selections_of(const Stroke& stroke) {
  if (stroke.style.extent == Extent()) return {stroke.corners};
  std::vector<topology::Selection> selections;
  for_each_piece({&stroke, 1}, [&](Box body, const Style& /*style*/) {
    std::ranges::copy(selections_of(body), std::back_inserter(selections));
  });
  return selections;
}

Region area_of(std::span<const Stroke> strokes) {
  Region area;
  for (const Stroke& stroke : strokes) area.add(selections_of(stroke));
  return area;
}

uint64_t volume_of(std::span<const Stroke> strokes) {
  uint64_t volume = 0;
  for (const auto& [corners, style] : strokes) {
    volume += std::popcount(corners.blocks) * volume_of(box_at({}, style.extent));
  }
  return volume;
}

const Style* style_at(std::span<const Stroke> strokes, Position position) {
  const Box block{position, position};
  const Style* found = nullptr;
  for (const Stroke& stroke : strokes) {
    const Position brick = stroke.corners.brick;
    if (!encloses({brick, box_at(brick + Position{3, 3, 3}, stroke.style.extent).high}, block)) {
      continue;
    }
    for_each_piece({&stroke, 1}, [&](Box piece, const Style& style) {
      if (encloses(piece, block)) found = &style;
    });
  }
  return found;
}

}  // namespace busbar::world

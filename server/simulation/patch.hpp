#pragma once

// Many blocks as plain data: what an edit writes, what it removed, or what a blueprint holds.

#include <span>
#include <utility>
#include <vector>

#include "server/simulation/state/machine.hpp"
#include "server/simulation/state/region.hpp"

namespace busbar::world {

// What a block, or a large machine, is built as.
struct Style {
  Block block{};
  Extent extent;
  bool stays = false;  // It is there already, and keeps its contents and its budget.
  Settings settings;

  friend bool operator==(const Style&, const Style&) = default;
};

// Pieces of one style, by their lowest corners.
struct Stroke {
  topology::Selection corners;
  Style style{};
};

using Strokes = std::vector<Stroke>;
using Stored = std::vector<std::pair<ResourceId, Wide>>;

// Its strokes do not overlap. Those of air break what is there.
struct Patch {
  Strokes strokes;
  Stored stored;  // What each new piece starts with.
};

// Calls `visit(box, style)` for each piece.
template <typename Visit>
void for_each_piece(std::span<const Stroke> strokes, Visit&& visit) {
  for (const Stroke& stroke : strokes) {
    for_each_position(stroke.corners, [&](Position corner) {
      visit(box_at(corner, stroke.style.extent), stroke.style);
    });
  }
}

// Joins it to a stroke of its style, if the last strokes are of the same brick.
void append(Strokes& strokes, const Stroke& stroke);
// The same pieces in order of brick, and in the fewest strokes.
Strokes compact(Strokes strokes);

// The blocks that it covers.
std::vector<topology::Selection> selections_of(const Stroke& stroke);
Region area_of(std::span<const Stroke> strokes);
uint64_t volume_of(std::span<const Stroke> strokes);

// Null where none covers it.
const Style* style_at(std::span<const Stroke> strokes, Position position);

}  // namespace busbar::world

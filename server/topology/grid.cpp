#include "server/topology/grid.hpp"

#include <algorithm>

namespace busbar::topology {

Brick& Grid::insert(Position position) {
  assert(inside_world(position));
  auto& [slots, bricks] = tables_[table_of(position)][pack(section_of(position))];
  const Bitboard slot = slot_of(position);
  slots |= slot;
  // Doubling would leave a quarter of all bricks' memory unused.
  if (bricks.size() == bricks.capacity()) {
    bricks.reserve(std::min<size_t>(bricks.size() + bricks.size() / 4 + 1, 64));
  }
  bricks.emplace_back();
  const auto place = bricks.begin() + count(slots & (slot - 1));
  std::rotate(place, bricks.end() - 1, bricks.end());
  return *place;
}

void Grid::erase(Position position) {
  Table& table = tables_[table_of(position)];
  const auto section = table.find(pack(section_of(position)));
  assert(section != table.end());
  auto& [slots, bricks] = section->second;
  const Bitboard slot = slot_of(position);
  slots &= ~slot;
  bricks.erase(bricks.begin() + count(slots & (slot - 1)));
  if (slots == 0) table.erase(section);
}

std::vector<Position> Grid::sections() const {
  std::vector<Position> sections;
  for (const Table& table : tables_) {
    for (const auto& [corner, section] : table) sections.push_back(unpack(corner));
  }
  std::ranges::sort(sections);
  return sections;
}

}  // namespace busbar::topology

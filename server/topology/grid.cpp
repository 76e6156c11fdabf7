#include "server/topology/grid.hpp"

#include <algorithm>

namespace busbar::topology {

Brick& Grid::insert(Position position) {
  assert(inside_world(position));
  Section& section = tables_[table_of(position)][pack(section_of(position))];
  std::vector<Brick>& bricks = section.bricks;
  // Doubling would leave a quarter of all bricks' memory unused.
  if (bricks.size() == bricks.capacity()) {
    bricks.reserve(std::min<size_t>(bricks.size() + bricks.size() / 4 + 1, 64));
  }
  bricks.emplace_back();

  const Bitboard slot = Section::slot_of(position);
  section.slots |= slot;
  const auto place = bricks.begin() + section.index_of(slot);
  std::rotate(place, bricks.end() - 1, bricks.end());
  return *place;
}

void Grid::erase(Position position) {
  Section& section = *find_section(position);
  const Bitboard slot = Section::slot_of(position);
  section.slots &= ~slot;
  section.bricks.erase(section.bricks.begin() + section.index_of(slot));
  if (section.slots == 0) tables_[table_of(position)].erase(pack(section_of(position)));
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

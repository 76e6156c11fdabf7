#include "server/simulation/topology/grid.hpp"

#include <algorithm>
#include <span>

namespace busbar::topology {

void Grid::insert(Position section, Bitboard slots) {
  assert(inside_world(section) && slots != 0);
  Section& old = tables_[table_of(section)][pack(section_of(section))];
  if ((slots & ~old.slots) == 0) return;
  Section grown{old.slots | slots, std::make_unique<Brick[]>(count(old.slots | slots))};
  Brick* brick = old.bricks.get();
  for (Bitboard rest = old.slots; rest != 0; rest &= rest - 1)
    grown.bricks[grown.index_of(lowest_bit(rest))] = std::move(*brick++);
  old = std::move(grown);
}

void Grid::erase(Position position) {
  Table& table = tables_[table_of(position)];
  const auto entry = table.find(pack(section_of(position)));
  Section& section = entry->second;
  const Bitboard slot = Section::slot_of(position);
  if (section.slots == slot) return table.erase(entry);

  // The last brick's room is given back by the next insertion.
  const std::span tail =
      std::span(section.bricks.get(), count(section.slots)).subspan(section.index_of(slot));
  std::ranges::move(tail.subspan(1), tail.begin());
  section.slots &= ~slot;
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

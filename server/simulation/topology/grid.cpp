#include "server/simulation/topology/grid.hpp"

#include <algorithm>
#include <span>

namespace busbar::topology {

Brick& Grid::insert(Position position) {
  assert(inside_world(position));
  Section& section = tables_[table_of(position)][pack(section_of(position))];
  const Bitboard slot = Section::slot_of(position);
  const std::span old(section.bricks.get(), count(section.slots));
  const uint32_t index = section.index_of(slot);

  auto bricks = std::make_unique<Brick[]>(old.size() + 1);
  std::ranges::move(old.first(index), bricks.get());
  std::ranges::move(old.subspan(index), bricks.get() + index + 1);
  section = {section.slots | slot, std::move(bricks)};
  return section.bricks[index];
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

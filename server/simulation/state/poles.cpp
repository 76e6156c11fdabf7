#include "server/simulation/state/poles.hpp"

#include <cassert>

namespace busbar {

void Poles::add(const Pole& pole) {
  std::vector<Pole>& poles = by_section_[section_of(pole.position)];
  poles.insert(std::ranges::lower_bound(poles, pole.position, {}, &Pole::position), pole);
  ++counts_[pole.covers];
  widest_ = std::max(widest_, pole.covers);
}

void Poles::remove(Position position) {
  const auto section = by_section_.find(section_of(position));
  std::vector<Pole>& poles = section->second;
  const auto pole = std::ranges::lower_bound(poles, position, {}, &Pole::position);
  assert(pole != poles.end() && pole->position == position);
  --counts_[pole->covers];
  while (widest_ > 0 && counts_[widest_] == 0) --widest_;
  poles.erase(pole);
  if (poles.empty()) by_section_.erase(section);
}

}  // namespace busbar

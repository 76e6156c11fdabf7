#include "server/simulation/long_link.hpp"

namespace busbar {

bool add_end(LinkEnds& ends, Position block, Position far_end) {
  FarEnds& far_ends = ends[block];
  const auto place = std::ranges::lower_bound(far_ends, far_end);
  if (place != far_ends.end() && *place == far_end) return false;
  far_ends.insert(place, far_end);
  return true;
}

bool remove_end(LinkEnds& ends, Position block, Position far_end) {
  const auto entry = ends.find(block);
  if (entry == ends.end()) return false;
  FarEnds& far_ends = entry->second;
  const auto found = std::ranges::find(far_ends, far_end);
  if (found == far_ends.end()) return false;
  far_ends.erase(found);
  if (far_ends.empty()) ends.erase(entry);
  return true;
}

LongLinks list_ends(const LinkEnds& ends) {
  LongLinks links;
  for (const auto& [block, far_ends] : ends) {
    for (const Position far_end : far_ends) links.push_back({block, far_end});
  }
  std::ranges::sort(links);
  return links;
}

}  // namespace busbar

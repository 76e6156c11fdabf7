#pragma once

#include <algorithm>
#include <vector>

#include "common/hash_map.hpp"
#include "common/position.hpp"
#include "common/small_vector.hpp"

namespace busbar {

inline constexpr int32_t max_reach = 1024;
inline constexpr size_t max_links = 16;  // Of one block.

// Two conduits that are joined across a distance.
struct LongLink {
  Position a;
  Position b;

  friend constexpr auto operator<=>(const LongLink&, const LongLink&) = default;
  friend constexpr LongLink operator+(LongLink link, Position offset) {
    return {link.a + offset, link.b + offset};
  }
  friend constexpr size_t hash_value(LongLink link) {
    return 31 * hash_value(link.a) + hash_value(link.b);
  }
};

// The one way to name a link, with its lower end first.
constexpr LongLink link_between(Position a, Position b) { return {std::min(a, b), std::max(a, b)}; }

using LongLinks = std::vector<LongLink>;

// In order.
using FarEnds = SmallVector<Position, 2>;

// For each block of a chunk that has long links, where they lead.
using LinkEnds = HashMap<Position, FarEnds>;

// Both tell whether they changed anything.
bool add_end(LinkEnds& ends, Position block, Position far_end);
bool remove_end(LinkEnds& ends, Position block, Position far_end);

// In order, each with the chunk's own block as `a`.
LongLinks list_ends(const LinkEnds& ends);

}  // namespace busbar

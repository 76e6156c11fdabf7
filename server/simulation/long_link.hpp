#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <vector>

#include "common/position.hpp"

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
  template <typename H>
  friend H AbslHashValue(H state, const LongLink& link) {
    return H::combine(std::move(state), link.a, link.b);
  }
};

// The one way to name a link, with its lower end first.
constexpr LongLink link_between(Position a, Position b) { return {std::min(a, b), std::max(a, b)}; }

using LongLinks = std::vector<LongLink>;

// In order.
using FarEnds = absl::InlinedVector<Position, 2>;

// For each block of a chunk that has long links, where they lead.
using LinkEnds = absl::flat_hash_map<Position, FarEnds>;

// Both tell whether they changed anything.
bool add_end(LinkEnds& ends, Position block, Position far_end);
bool remove_end(LinkEnds& ends, Position block, Position far_end);

// In order, each with the chunk's own block as `a`.
LongLinks list_ends(const LinkEnds& ends);

}  // namespace busbar

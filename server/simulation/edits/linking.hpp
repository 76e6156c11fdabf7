#pragma once

// Which long links a patch makes and cuts.

#include "server/simulation/state/region.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

struct LinkChanges {
  LongLinks cut;  // In order. One that is made again is in both.
  LongLinks made;
  size_t carried = 0;  // So many are in both lists because a move takes them along.

  [[nodiscard]] size_t size() const { return cut.size() + made.size() - carried; }
};

// The chunks that must be loaded for the links that a patch names.
std::vector<ChunkPos> chunks_of_links(const Patch& patch, const Region& broken);

// `broken` is the blocks that the patch removes or replaces. A new link must obey the rules, or the
// patch is refused. One that is only restored may be too long, and is left out if it cannot be.
Result<LinkChanges> plan_links(const World& world, const Patch& patch, const Region& broken,
                               Purpose purpose);

}  // namespace busbar

#pragma once

#include <map>
#include <span>

#include "server/simulation/state/world.hpp"

namespace busbar {

// Works out which long links must come and go to take entries of the history back. It is shown the
// history newest first.
class LinkReversal {
 public:
  explicit LinkReversal(std::span<const HistoryEntry* const> entries);

  // For one of its entries. It leaves the links that have no end within the box.
  void take_back(const HistoryEntry& entry, Box within);
  // For an entry that stands. The links that it changed, or whose ends it replaced, are left alone.
  void respect(const HistoryEntry& entry);

  void add_to(const World& world, Patch& patch) const;

 private:
  [[nodiscard]] bool is_changed(LongLink key) const;

  Region ends_;
  Box bounds_;
  // By link, or by a block as a link to itself: the others' changes, less those that were undone.
  HashMap<LongLink, int64_t> changes_;
  std::map<LongLink, bool> was_linked_;
};

}  // namespace busbar

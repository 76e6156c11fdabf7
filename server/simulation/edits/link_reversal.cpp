#include "server/simulation/edits/link_reversal.hpp"

#include "server/simulation/editor.hpp"
#include "server/simulation/state/blocks.hpp"

namespace busbar {

LinkReversal::LinkReversal(std::span<const HistoryEntry* const> entries) {
  for (const HistoryEntry* entry : entries) {
    for (const LongLinks* links : {&details_of(*entry).linked, &details_of(*entry).unlinked}) {
      for (const auto& [a, b] : *links) ends_.add(std::array{selection_of(a), selection_of(b)});
    }
  }
  bounds_ = ends_.bounds().value_or(nowhere);
}

bool LinkReversal::is_changed(LongLink key) const {
  const auto found = changes_.find(key);
  return found != changes_.end() && found->second > 0;
}

void LinkReversal::take_back(const HistoryEntry& entry, Box within) {
  const auto is_open = [&](LongLink link) {
    return (meet(within, {link.a, link.a}) || meet(within, {link.b, link.b})) && !is_changed(link);
  };
  for (const LongLink link : details_of(entry).linked) {
    if (is_open(link)) was_linked_[link] = false;
  }
  for (const LongLink link : details_of(entry).unlinked) {
    if (is_open(link) && !is_changed({link.a, link.a}) && !is_changed({link.b, link.b}))
      was_linked_[link] = true;
  }
}

void LinkReversal::respect(const HistoryEntry& entry) {
  if (!meet(entry.bounds, bounds_)) return;
  const auto count = [&](LongLink key) {
    // An undo takes back one earlier change, and a rollback any number.
    const int64_t step = entry.purpose == Purpose::undo       ? -1
                         : entry.purpose == Purpose::rollback ? INT32_MIN
                                                              : 1;
    if (!is_changed(key)) changes_[key] += step;
  };
  Region replaced;
  for (const Placements* placements : {&entry.before, &entry.after}) {
    for (const auto& [corners, spec] : *placements) {
      if (!spec.stays) replaced.add(ends_.inside(corners));
    }
  }
  for (const Selection& selection : replaced.selections())
    for_each_position(selection, [&](Position end) { count({end, end}); });
  for (const LongLinks* links : {&details_of(entry).linked, &details_of(entry).unlinked}) {
    for (const LongLink link : *links) {
      if (ends_.contains(link.a) && ends_.contains(link.b)) count(link);
    }
  }
}

void LinkReversal::add_to(const World& world, Patch& patch) const {
  for (const auto& [link, was_linked] : was_linked_) {
    if (!is_damaged(world, chunk_of(link.a)) && !is_damaged(world, chunk_of(link.b)))
      (was_linked ? patch.linked : patch.unlinked).push_back(link);
  }
}

}  // namespace busbar

#include "server/simulation/state/edit_history.hpp"

#include <cassert>

namespace busbar {
namespace {

constexpr size_t page_placements = 4096;

size_t weight_of(const HistoryEntry& entry) {
  return std::max<size_t>(entry.before.size() + entry.after.size(), 1);
}

}  // namespace

Region area_of(const HistoryEntry& entry) {
  Region area = area_of(entry.before);
  for (const Placement& placement : entry.after) area.add(selections_of(placement));
  return area;
}

Box bounds_of(const HistoryEntry& entry) { return area_of(entry).bounds().value_or(Box()); }

void EditHistory::add(HistoryEntry entry) {
  entry.number = last_number_ + 1;
  entry.bounds = bounds_of(entry);
  enter(entry);
  open_placements_ += weight_of(entry);
  open_.push_back(std::move(entry));
  if (open_placements_ >= page_placements) pages();
}

void EditHistory::restore(const SavedHistory& saved) {
  assert(last_number_ == 0);
  pages_ = saved.pages;
  for (const auto& page : pages_) {
    for (const HistoryEntry& entry : *page) enter(entry);
  }
  last_number_ = std::max(last_number_, saved.last_number);
}

// The stacks follow from the entries, so they need no saving.
void EditHistory::enter(const HistoryEntry& entry) {
  last_number_ = entry.number;
  placements_ += weight_of(entry);
  if (entry.purpose == Purpose::trigger) return;
  auto& [done, undone] = stacks_[entry.player];
  const bool undoes = entry.purpose == Purpose::undo;
  std::vector<uint64_t>& from = undoes ? done : undone;
  std::vector<uint64_t>& to = undoes ? undone : done;
  if (!undoes && entry.purpose != Purpose::redo) from.clear();
  if (!from.empty()) from.pop_back();
  to.push_back(entry.number);
  if (to.size() > undo_depth) to.erase(to.begin());
}

const HistoryEntry* EditHistory::next_to_revert(const std::string& player, Purpose purpose) const {
  const auto stacks = stacks_.find(player);
  if (stacks == stacks_.end()) return nullptr;
  const auto& stack = purpose == Purpose::undo ? stacks->second.done : stacks->second.undone;
  return stack.empty() ? nullptr : find(stack.back());
}

const HistoryEntry* EditHistory::find(uint64_t number) const {
  const auto closed = std::ranges::lower_bound(
      pages_, number, {}, [](const auto& page) { return page->back().number; });
  const HistoryPage& page = closed != pages_.end() ? **closed : open_;
  return page.empty() || number < page[0].number ? nullptr : &page[number - page[0].number];
}

const HistoryPages& EditHistory::pages() {
  if (!open_.empty())
    pages_.push_back(std::make_shared<const HistoryPage>(std::exchange(open_, {})));
  open_placements_ = 0;
  return pages_;
}

void EditHistory::trim(int64_t before_unix_seconds, size_t max_placements) {
  if (!open_.empty() && open_.back().unix_seconds < before_unix_seconds) pages();
  auto kept = pages_.begin();
  for (; kept != pages_.end(); ++kept) {
    const HistoryPage& page = **kept;
    const bool newest = page.back().number == last_number_;
    if (page.back().unix_seconds >= before_unix_seconds &&
        (newest || placements_ <= max_placements))
      break;
    for (const HistoryEntry& entry : page) {
      placements_ -= weight_of(entry);
      const auto stacks = stacks_.find(entry.player);
      if (stacks == stacks_.end()) continue;
      std::erase(stacks->second.done, entry.number);
      std::erase(stacks->second.undone, entry.number);
      if (stacks->second.done.empty() && stacks->second.undone.empty()) stacks_.erase(stacks);
    }
  }
  pages_.erase(pages_.begin(), kept);
}

}  // namespace busbar

#include "server/simulation/state/edit_history.hpp"

#include <algorithm>

namespace busbar::world {
namespace {

constexpr size_t page_strokes = 4096;

size_t weight_of(const LogEntry& entry) {
  return std::max<size_t>(entry.before.size() + entry.after.size(), 1);
}

}  // namespace

Region area_of(const LogEntry& entry) {
  Region area = area_of(entry.before);
  for (const Stroke& stroke : entry.after) area.add(selections_of(stroke));
  return area;
}

Box bounds_of(const LogEntry& entry) { return area_of(entry).bounds().value_or(Box()); }

void Logbook::add(LogEntry entry) {
  entry.number = last_number_ + 1;
  entry.bounds = bounds_of(entry);
  enter(entry);
  open_strokes_ += weight_of(entry);
  open_.push_back(std::move(entry));
  if (open_strokes_ >= page_strokes) pages();
}

void Logbook::restore(std::shared_ptr<const LogPage> page) {
  for (const LogEntry& entry : *page) enter(entry);
  pages_.push_back(std::move(page));
}

// The stacks follow from the entries, so they need no saving.
void Logbook::enter(const LogEntry& entry) {
  last_number_ = entry.number;
  strokes_ += weight_of(entry);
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

const LogEntry* Logbook::next_to_revert(const std::string& player, Purpose purpose) const {
  const auto stacks = stacks_.find(player);
  if (stacks == stacks_.end()) return nullptr;
  const auto& stack = purpose == Purpose::undo ? stacks->second.done : stacks->second.undone;
  return stack.empty() ? nullptr : find(stack.back());
}

const LogEntry* Logbook::find(uint64_t number) const {
  const auto closed = std::ranges::lower_bound(
      pages_, number, {}, [](const auto& page) { return page->back().number; });
  const LogPage& page = closed != pages_.end() ? **closed : open_;
  return page.empty() || number < page[0].number ? nullptr : &page[number - page[0].number];
}

const LogPages& Logbook::pages() {
  if (!open_.empty()) pages_.push_back(std::make_shared<const LogPage>(std::exchange(open_, {})));
  open_strokes_ = 0;
  return pages_;
}

void Logbook::trim(int64_t before_unix_seconds, size_t max_strokes) {
  if (!open_.empty() && open_.back().unix_seconds < before_unix_seconds) pages();
  auto kept = pages_.begin();
  for (; kept != pages_.end(); ++kept) {
    const LogPage& page = **kept;
    const bool newest = page.back().number == last_number_;
    if (page.back().unix_seconds >= before_unix_seconds && (newest || strokes_ <= max_strokes))
      break;
    for (const LogEntry& entry : page) {
      strokes_ -= weight_of(entry);
      const auto stacks = stacks_.find(entry.player);
      if (stacks == stacks_.end()) continue;
      std::erase(stacks->second.done, entry.number);
      std::erase(stacks->second.undone, entry.number);
      if (stacks->second.done.empty() && stacks->second.undone.empty()) stacks_.erase(stacks);
    }
  }
  pages_.erase(pages_.begin(), kept);
}

}  // namespace busbar::world

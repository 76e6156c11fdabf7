#include "server/simulation/state/edit_history.hpp"

#include <cassert>
#include <map>

namespace busbar {
namespace {

constexpr size_t page_placements = 4096;

uint64_t last_number_of(const std::shared_ptr<const HistoryPage>& page) {
  return page->back().number;
}

// Contents that have been given back whole stay listed, so that the entry keeps its weight.
void subtract(std::vector<Contents>& spilled, const Contents& part) {
  const auto brick_of_contents = [](const Contents& each) { return each.corners.brick; };
  for (Contents& each :
       std::ranges::equal_range(spilled, part.corners.brick, {}, brick_of_contents)) {
    if (each.use != part.use || each.resource != part.resource ||
        (each.corners.blocks & part.corners.blocks) == 0)
      continue;
    each.corners.blocks &= ~part.corners.blocks;
    each.amount -= std::min(each.amount, part.amount);
  }
}

}  // namespace

Region area_of(const HistoryEntry& entry) {
  Region area = area_of(entry.before);
  for (const Placement& placement : entry.after) area.add(selections_of(placement));
  return area;
}

std::vector<ChunkPos> chunks_of_links(const HistoryEntry& entry) {
  std::vector<ChunkPos> chunks;
  for (const LongLinks* links : {&details_of(entry).linked, &details_of(entry).unlinked}) {
    for (const auto& [a, b] : *links) chunks.insert(chunks.end(), {chunk_of(a), chunk_of(b)});
  }
  return distinct(std::move(chunks));
}

const EditDetails& details_of(const HistoryEntry& entry) {
  static const EditDetails none;
  return entry.details ? *entry.details : none;
}

void set_details(HistoryEntry& entry, EditDetails details) {
  if (details.size() > 0) entry.details = std::make_shared<const EditDetails>(std::move(details));
}

Box bounds_of(const HistoryEntry& entry) {
  const Region area = area_of(entry);
  std::optional<Box> bounds = area.bounds();
  for (const LongLinks* links : {&details_of(entry).linked, &details_of(entry).unlinked}) {
    for (const auto& [a, b] : *links) {
      const Box span{lower_of(a, b), higher_of(a, b)};
      if (!area.contains(a) && !area.contains(b)) bounds = hull(bounds.value_or(span), span);
    }
  }
  return bounds.value_or(Box());
}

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
  if (entry.forgotten != Forgotten::no) {
    const auto player = players_.find(entry.player);
    if (player != players_.end() && is_step(entry))
      player->second = {.placements = player->second.placements};
    return;
  }
  auto& [done, undone, placements, full_until] = players_[entry.player];
  placements += weight_of(entry);
  if (!is_step(entry)) return;
  const bool undoes = entry.purpose == Purpose::undo;
  std::vector<uint64_t>& from = undoes ? done : undone;
  std::vector<uint64_t>& to = undoes ? undone : done;
  if (!undoes && entry.purpose != Purpose::redo) from.clear();
  if (!from.empty()) from.pop_back();
  to.push_back(entry.number);
  if (to.size() > undo_depth) to.erase(to.begin());
}

const HistoryEntry* EditHistory::next_to_revert(const std::string& player, Purpose purpose,
                                                size_t after) const {
  const auto found = players_.find(player);
  if (found == players_.end()) return nullptr;
  const auto& stack = purpose == Purpose::undo ? found->second.done : found->second.undone;
  return after < stack.size() ? find(stack[stack.size() - 1 - after]) : nullptr;
}

const HistoryEntry* EditHistory::find(uint64_t number) const {
  const auto closed = std::ranges::lower_bound(pages_, number, {}, last_number_of);
  const HistoryPage& page = closed != pages_.end() ? **closed : open_;
  const auto entry = std::ranges::lower_bound(page, number, {}, &HistoryEntry::number);
  return entry != page.end() && entry->number == number ? &*entry : nullptr;
}

// A save may be reading a closed page, so that is replaced by a copy.
void EditHistory::note_refunds(std::span<const Refund> refunds) {
  std::map<uint64_t, EditDetails> changed;
  for (const Refund& refund : refunds) {
    const HistoryEntry* entry = find(refund.entry);
    if (entry == nullptr) continue;
    EditDetails& details = changed.try_emplace(refund.entry, details_of(*entry)).first->second;
    subtract(details.spilled, refund.contents);
  }
  HistoryPage* page = nullptr;
  for (auto& [number, details] : changed) {
    if (page == nullptr || page->back().number < number) {
      const auto closed = std::ranges::lower_bound(pages_, number, {}, last_number_of);
      page = &open_;
      if (closed != pages_.end()) {
        const auto copy = std::make_shared<HistoryPage>(**closed);
        *closed = copy;
        page = copy.get();
      }
    }
    set_details(*std::ranges::lower_bound(*page, number, {}, &HistoryEntry::number),
                std::move(details));
  }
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
    trimmed_until_ = page.back().unix_seconds;
    for (const HistoryEntry& entry : page) {
      placements_ -= weight_of(entry);
      if (entry.forgotten != Forgotten::no) continue;
      Player& player = players_.at(entry.player);
      std::erase(player.done, entry.number);
      std::erase(player.undone, entry.number);
      player.placements -= weight_of(entry);
      if (player.placements == 0) players_.erase(entry.player);
    }
  }
  pages_.erase(pages_.begin(), kept);
}

}  // namespace busbar

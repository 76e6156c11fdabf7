// The part of the edit history that holds one player to a limit, at no cost to the others.

#include <array>

#include "common/hash_map.hpp"
#include "server/simulation/state/edit_history.hpp"

namespace busbar {
namespace {

constexpr int64_t protected_seconds = 86'400;
constexpr int64_t seconds_between_searches = 60;

// Follows the history forwards, and knows the blocks and links that one player was the last to
// change. A rollback goes by the first such change, so it needs none of the later ones but moves.
class Repeats {
 public:
  explicit Repeats(const std::string& player) : player_(player) {}

  bool operator()(const HistoryEntry& entry) {
    const bool own = entry.player == player_;
    const bool extracts = entry.purpose == Purpose::extract;
    if (!own && (extracts || !bounds_ || !meet(*bounds_, entry.bounds))) return false;
    if (own) bounds_ = hull(bounds_.value_or(entry.bounds), entry.bounds);

    const uint64_t known = size();
    for (const Placements* placements : {&entry.before, &entry.after}) {
      for (const Placement& placement : *placements) {
        Region& region = extracts ? extracted_ : placement.spec.stays ? adjusted_ : replaced_;
        for (const Selection& selection : selections_of(placement))
          own ? region.add(selection) : lose(selection);
      }
    }
    const EditDetails& details = details_of(entry);
    for (const LongLinks* links : {&details.linked, &details.unlinked}) {
      for (const LongLink& link : *links) {
        if (own) links_.insert(link);
        if (!own) links_.erase(link);
      }
    }
    return own && size() == known && details.carried.empty();
  }

 private:
  [[nodiscard]] uint64_t size() const {
    return replaced_.size() + adjusted_.size() + extracted_.size() + links_.size();
  }

  void lose(Selection selection) {
    replaced_.remove(selection);
    adjusted_.remove(selection);
  }

  const std::string& player_;
  std::optional<Box> bounds_;
  Region replaced_;
  Region adjusted_;
  Region extracted_;
  HashSet<LongLink> links_;
};

// The last of a page's forgotten steps, and of its other forgotten entries, stay as marks. So do
// the page's ends, whose numbers show that no page is missing.
HistoryPage without(const HistoryPage& page, const std::vector<size_t>& indices, Forgotten why) {
  std::array<size_t, 2> last{};
  for (const size_t index : indices) last[is_step(page[index]) ? 1 : 0] = index;

  HistoryPage kept;
  for (size_t i = 0; i < page.size(); ++i) {
    const HistoryEntry& entry = page[i];
    if (!std::ranges::binary_search(indices, i)) {
      kept.push_back(entry);
    } else if (i == 0 || i + 1 == page.size() || i == last[0] || i == last[1]) {
      kept.push_back(
          {entry.number, {}, entry.tick, entry.unix_seconds, entry.purpose, why, entry.player});
    }
  }
  return kept;
}

}  // namespace

bool EditHistory::make_room(const std::string& player, size_t max_placements,
                            int64_t now_unix_seconds) {
  const auto found = players_.find(player);
  if (found == players_.end() || found->second.placements <= max_placements) return true;
  Player& own = found->second;
  if (now_unix_seconds < own.full_until) return false;

  // It frees a quarter, since each search reads the whole history.
  const size_t goal = max_placements - max_placements / 4;
  forget(own, goal, Forgotten::as_oldest, [&](const HistoryEntry& entry) {
    return entry.unix_seconds < now_unix_seconds - protected_seconds && entry.player == player;
  });
  Repeats repeats(player);
  forget(own, goal, Forgotten::as_repeated,
         [&](const HistoryEntry& entry) { return repeats(entry); });

  if (own.placements <= max_placements) return true;
  own.full_until = now_unix_seconds + seconds_between_searches;
  return false;
}

void EditHistory::forget(Player& player, size_t goal, Forgotten why,
                         const std::function<bool(const HistoryEntry&)>& pick) {
  pages();
  uint64_t last_step = 0;
  for (auto& page : pages_) {
    std::vector<size_t> picked;
    for (size_t i = 0; i < page->size() && player.placements > goal; ++i) {
      const HistoryEntry& entry = (*page)[i];
      if (entry.forgotten != Forgotten::no || !pick(entry)) continue;
      picked.push_back(i);
      player.placements -= weight_of(entry);
      placements_ -= weight_of(entry);
      if (is_step(entry)) last_step = entry.number;
    }
    if (picked.empty()) continue;
    const size_t untouched = page->size() - picked.size();
    page = std::make_shared<const HistoryPage>(without(*page, picked, why));
    placements_ += page->size() - untouched;
  }
  // An undo cannot pass over a step that is gone.
  for (std::vector<uint64_t>* stack : {&player.done, &player.undone})
    std::erase_if(*stack, [&](uint64_t number) { return number <= last_step; });
}

bool EditHistory::remembers(const std::optional<std::string>& player,
                            int64_t since_unix_seconds) const {
  bool lacks_oldest = false;
  bool lacks_repeats = false;
  bool has_earlier = false;  // Then the first change of a repeated block may lie before the span.
  bool reaches_the_time = last_number_ == 0 || trimmed_until_ < since_unix_seconds;
  look_back([&](const HistoryEntry& entry) {
    const bool is_earlier = entry.unix_seconds < since_unix_seconds;
    reaches_the_time |= is_earlier || entry.number == 1;
    if (!player || entry.player == player) {
      has_earlier |= is_earlier;
      lacks_oldest |= !is_earlier && entry.forgotten == Forgotten::as_oldest;
      lacks_repeats |= !is_earlier && entry.forgotten == Forgotten::as_repeated;
    }
    return !is_earlier || (lacks_repeats && !has_earlier);
  });
  return reaches_the_time && !lacks_oldest && !(lacks_repeats && has_earlier);
}

}  // namespace busbar

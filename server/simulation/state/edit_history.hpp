#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/history.hpp"
#include "server/simulation/state/region.hpp"

namespace busbar {

class EditHistory {
 public:
  static constexpr size_t undo_depth = 100;

  // It gives the entry its number and its bounds.
  void add(HistoryEntry entry);
  // Only before any `add`.
  void restore(const SavedHistory& saved);

  // What the player's next undo, or redo, takes back, after that many others. Null if nothing.
  [[nodiscard]] const HistoryEntry* next_to_revert(const std::string& player, Purpose purpose,
                                                   size_t after = 0) const;

  // Calls `visit(entry)`, newest first, while it gives true.
  template <typename Visit>
  void look_back(Visit&& visit) const {
    const auto look_at = [&](const HistoryPage& page) {
      return std::ranges::all_of(page | std::views::reverse, std::ref(visit));
    };
    if (!look_at(open_)) return;
    for (const auto& page : pages_ | std::views::reverse) {
      if (!look_at(*page)) return;
    }
  }

  // Takes what has been given back off its entry, so that nothing is given back twice.
  void note_refunds(std::span<const Refund> refunds);

  // Closes the open page.
  const HistoryPages& pages();

  // Forgets whole pages, oldest first, that end before that time, or pass that many placements.
  void trim(int64_t before_unix_seconds, size_t max_placements);

  [[nodiscard]] size_t placements() const { return placements_; }

  // Tells whether the player has at most that many placements, if need be by forgetting some of
  // their own: those older than a day, and then those that a rollback can do without.
  bool make_room(const std::string& player, size_t max_placements, int64_t now_unix_seconds);
  // Whether it has all that it takes to roll the player back to that time.
  // Without a player, that is everyone.
  [[nodiscard]] bool remembers(const std::optional<std::string>& player,
                               int64_t since_unix_seconds) const;

 private:
  struct Player {
    std::vector<uint64_t> done;
    std::vector<uint64_t> undone;
    size_t placements = 0;
    int64_t full_until = 0;  // A search for room has failed, and is not repeated before this.
  };

  void enter(const HistoryEntry& entry);
  // Oldest first, until the player has only `goal` placements. `pick` sees everybody's entries.
  void forget(Player& player, size_t goal, Forgotten why,
              const std::function<bool(const HistoryEntry&)>& pick);
  [[nodiscard]] const HistoryEntry* find(uint64_t number) const;

  HistoryPages pages_;
  HistoryPage open_;
  size_t placements_ = 0;
  size_t open_placements_ = 0;
  uint64_t last_number_ = 0;
  int64_t trimmed_until_ = INT64_MAX;  // The time of the last entry that was trimmed, if known.
  HashMap<std::string, Player> players_;
};

// What an entry counts towards the limits of the history.
inline size_t weight_of(const HistoryEntry& entry) {
  const size_t details = entry.details ? entry.details->size() : 0;
  return std::max<size_t>(entry.before.size() + entry.after.size() + details, 1);
}

// Whether an undo can take it back.
inline bool is_step(const HistoryEntry& entry) {
  return entry.purpose != Purpose::trigger && entry.purpose != Purpose::extract;
}

// The blocks that an entry changed.
Region area_of(const HistoryEntry& entry);
// Those at the ends of the links that it made or cut.
std::vector<ChunkPos> chunks_of_links(const HistoryEntry& entry);

}  // namespace busbar

#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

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

  // What the player's next undo, or redo, takes back. Null if there is nothing.
  [[nodiscard]] const HistoryEntry* next_to_revert(const std::string& player,
                                                   Purpose purpose) const;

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

  // Closes the open page.
  const HistoryPages& pages();

  // Forgets whole pages, oldest first, that end before that time, or pass that many placements.
  void trim(int64_t before_unix_seconds, size_t max_placements);

  [[nodiscard]] size_t placements() const { return placements_; }

 private:
  struct Stacks {
    std::vector<uint64_t> done;
    std::vector<uint64_t> undone;
  };

  void enter(const HistoryEntry& entry);
  [[nodiscard]] const HistoryEntry* find(uint64_t number) const;

  HistoryPages pages_;
  HistoryPage open_;
  size_t placements_ = 0;
  size_t open_placements_ = 0;
  uint64_t last_number_ = 0;
  absl::flat_hash_map<std::string, Stacks> stacks_;
};

// The blocks that an entry changed.
Region area_of(const HistoryEntry& entry);

}  // namespace busbar

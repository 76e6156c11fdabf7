#pragma once

// Who changed which blocks: what undo, history and rollback go by.

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "server/simulation/patch.hpp"

namespace busbar {

// The numbers are those of the save format.
enum class Purpose : uint8_t { edit, undo, redo, trigger, rollback };

inline constexpr std::array<std::string_view, 5> purpose_names{"edit", "undo", "redo", "trigger",
                                                               "rollback"};

constexpr std::string_view name_of(Purpose purpose) {
  return purpose_names[static_cast<size_t>(purpose)];
}

struct HistoryEntry {
  uint64_t number = 0;
  Box bounds;
  Tick tick = 0;
  int64_t unix_seconds = 0;
  Purpose purpose = Purpose::edit;
  std::string player;  // In lower case.
  Placements before;   // Neither holds air.
  Placements after;
};

// Entries with numbers in a row. Once it is closed, a save can write it from another thread.
using HistoryPage = std::vector<HistoryEntry>;
using HistoryPages = std::vector<std::shared_ptr<const HistoryPage>>;

struct SavedHistory {
  HistoryPages pages;
  uint64_t last_number = 0;  // New entries get higher numbers, also if pages were lost.
};

Box bounds_of(const HistoryEntry& entry);

}  // namespace busbar

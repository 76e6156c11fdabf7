#pragma once

// Who changed which blocks: what undo, history and rollback go by.

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "server/simulation/patch.hpp"

namespace busbar {

// The numbers are those of the save format. The edits of a game that links the library are in no
// history and no journal.
enum class Purpose : uint8_t { edit, undo, redo, trigger, rollback, extract, game };

// Whether it takes no other edit back.
constexpr bool builds_anew(Purpose purpose) {
  return purpose == Purpose::edit || purpose == Purpose::trigger || purpose == Purpose::game;
}

inline constexpr std::array<std::string_view, 6> purpose_names{"edit",    "undo",     "redo",
                                                               "trigger", "rollback", "extract"};

constexpr std::string_view name_of(Purpose purpose) {
  return purpose_names[static_cast<size_t>(purpose)];
}

// Why some of one player's entries are gone. The numbers are those of the save format.
enum class Forgotten : uint8_t {
  no,
  as_repeated,  // Earlier entries of that player tell what their blocks were.
  as_oldest,
};

// What few edits do, so an entry keeps it apart.
struct EditDetails {
  LongLinks linked;
  LongLinks unlinked;
  std::vector<Carried> carried;
  std::vector<Contents> spilled;  // By brick. It has only what an undo may yet give back.

  [[nodiscard]] size_t size() const {
    return linked.size() + unlinked.size() + carried.size() + spilled.size();
  }
};

struct HistoryEntry {
  uint64_t number = 0;
  Box bounds;
  Tick tick = 0;
  int64_t unix_seconds = 0;
  Purpose purpose = Purpose::edit;
  Forgotten forgotten = Forgotten::no;  // If so, it has no blocks, and only marks the gap.
  std::string player;                   // In lower case.
  Placements before;                    // Neither holds air.
  Placements after;
  std::shared_ptr<const EditDetails> details;  // Null if there are none.
};

// Entries with rising numbers. Once it is closed, a save can write it from another thread.
using HistoryPage = std::vector<HistoryEntry>;
using HistoryPages = std::vector<std::shared_ptr<const HistoryPage>>;

struct SavedHistory {
  HistoryPages pages;
  uint64_t last_number = 0;  // New entries get higher numbers, also if pages were lost.
};

const EditDetails& details_of(const HistoryEntry& entry);
void set_details(HistoryEntry& entry, EditDetails details);

// Of its blocks, and of the ends of the links that did not come or go with one of those.
Box bounds_of(const HistoryEntry& entry);

}  // namespace busbar

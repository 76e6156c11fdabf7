#pragma once

// Going back through the edit history.

#include <string>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

// Newest first.
using Entries = std::vector<const HistoryEntry*>;

struct Reversal {
  Patch patch;
  Region skipped;     // Others have changed these since.
  uint64_t read = 0;  // How much of the edit history it took.
};

// What takes back some entries within a box. They are all of one player, or all that there are.
Reversal reverse(const World& world, const Entries& entries, Box within);

// The same, but it leaves out the blocks that an undo or a rollback has restored already: their
// budgets and contents stay, and a second rollback has nothing to do.
Reversal roll_back(const World& world, const Entries& entries, Box within);

// Without a player, they are everyone's.
Entries entries_since(const World& world, const std::optional<std::string>& player,
                      int64_t unix_seconds, Box within);

}  // namespace busbar

#pragma once

// Going back through the logbook.

#include <optional>
#include <string>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar::editing {

// Newest first.
using Entries = std::vector<const world::LogEntry*>;

struct Reversal {
  world::Patch patch;
  world::Region skipped;  // Others have changed these since.
  uint64_t read = 0;      // How much of the logbook it took.
};

// What takes back some entries, all of one player, within a box.
Reversal reverse(const world::World& world, const Entries& entries, world::Box within);

Entries entries_since(const world::World& world, const std::string& player, int64_t unix_seconds,
                      world::Box within);

struct BlockChange {
  const world::LogEntry* entry = nullptr;
  TypeId before = air;
  TypeId after = air;
};

inline constexpr size_t max_block_changes = 50;

// Newest first.
std::vector<BlockChange> changes_at(const world::World& world, Position position);

}  // namespace busbar::editing

#pragma once

// Many blocks as plain data: what an edit writes, what it removed, or what a blueprint holds.

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "server/simulation/content.hpp"
#include "server/simulation/long_link.hpp"

namespace busbar {

inline constexpr Amount max_load = 1000 * unit;
inline constexpr Amount max_budget = 1'000'000'000'000'000 * unit;

// What a player sets on a machine, beyond its `Block`.
struct MachineSettings {
  int32_t load = unit;
  int16_t priority = 0;
  OptionalAmount budget;
  // These take the place of its type's figures. The pace takes that of the load too.
  OptionalAmount pace;
  OptionalAmount capacity;
  OptionalAmount charge_rate;
  OptionalAmount discharge_rate;

  friend bool operator==(const MachineSettings&, const MachineSettings&) = default;
};

// Without those that a machine of that type cannot have.
MachineSettings fit_to(const BlockType& type, MachineSettings settings);

// What a block, or a large machine, is built as.
struct BlockSpec {
  Block block{};
  Extent extent;
  bool stays = false;  // It is there already, and keeps its contents and its budget.
  MachineSettings settings;

  friend bool operator==(const BlockSpec&, const BlockSpec&) = default;
};

// Budgets run down by themselves, so they do not count.
inline bool is_built_alike(BlockSpec a, const BlockSpec& b) {
  a.stays = b.stays;
  a.settings.budget = b.settings.budget;
  return a == b;
}

// Pieces of one spec, by their lowest corners.
struct Placement {
  Selection corners;
  BlockSpec spec{};
};

using Placements = std::vector<Placement>;
using Stored = std::vector<std::pair<ResourceId, Wide>>;

// A block with all that can be set on it.
struct BlockState {
  Block block;
  MachineSettings settings;
  Stored stored;  // Only those that are to be set.
};

// Pieces that hand their contents, totals, budgets and links to the new ones at `offset` from them.
struct Carried {
  Selection corners;
  Position offset;
};

// An amount that some pieces held, in equal parts.
struct Contents {
  Selection corners;
  Use use = Use::conducts;
  ResourceId resource = 0;
  Wide amount = 0;
};

// What an entry of the history spilled, for the new pieces at `offset` from there.
struct Refund {
  uint64_t entry = 0;
  Contents contents;
  Position offset;
};

// Its placements do not overlap. Those of air break what is there.
struct Patch {
  Placements placements;
  Stored stored;  // What each new piece starts with.
  LongLinks linked;
  LongLinks unlinked;  // Besides those that go with the blocks that it breaks.
  std::vector<Carried> carried;
  std::vector<Refund> refunds;
  bool sets_budgets = false;  // A piece that stays takes the budget of its spec, if that has one.
};

// Calls `visit(box, spec)` for each piece.
template <typename Visit>
void for_each_piece(std::span<const Placement> placements, Visit&& visit) {
  for (const Placement& placement : placements) {
    for_each_position(placement.corners, [&](Position corner) {
      visit(box_at(corner, placement.spec.extent), placement.spec);
    });
  }
}

// Joins it to a placement of its spec, if the last placements are of the same brick.
void append(Placements& placements, const Placement& placement);
// The same pieces in order of brick, and in the fewest placements.
Placements compact(Placements placements);

// What was in one brick comes to lie in up to eight.
SmallVector<Selection, 8> map_positions(Selection selection, const auto& map) {
  SmallVector<Selection, 8> parts;
  for_each_position(selection, [&](Position position) {
    const auto [brick, block] = selection_of(map(position));
    auto part = std::ranges::find(parts, brick, &Selection::brick);
    if (part == parts.end()) part = parts.insert(part, Selection{brick, 0});
    part->blocks |= block;
  });
  return parts;
}

inline SmallVector<Selection, 8> shifted(Selection selection, Position offset) {
  return map_positions(selection, [&](Position position) { return position + offset; });
}

// Calls `visit(corner, amount)` for each piece. The parts differ by a thousandth at most.
void for_each_part(const Contents& contents, auto&& visit) {
  const int count = std::popcount(contents.corners.blocks);
  int index = 0;
  for_each_position(contents.corners, [&](Position corner) {
    const Wide before = contents.amount * index / count;
    visit(corner, contents.amount * ++index / count - before);
  });
}

// The blocks that it covers.
std::vector<Selection> selections_of(const Placement& placement);

uint64_t volume_of(std::span<const Placement> placements);

// Null where none covers it.
const BlockSpec* spec_at(std::span<const Placement> placements, Position position);

}  // namespace busbar

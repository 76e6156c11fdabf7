#include "server/simulation/edits/reversal.hpp"

#include <algorithm>

#include "server/simulation/edits/link_reversal.hpp"
#include "server/simulation/edits/provenance.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

// Calls `visit(selection, spec)` for the blocks of an entry that lie in the box.
template <typename Visit>
void for_each_selection(const HistoryEntry& entry, Box within, Visit&& visit) {
  for (const Placements* placements : {&entry.before, &entry.after}) {
    for (const Placement& placement : *placements) {
      for (const auto [brick, blocks] : selections_of(placement)) {
        const Box cube = box_at(brick, {4, 4, 4});
        if (!meet(cube, within)) continue;
        visit(Selection{brick, blocks & selections_of(overlap(cube, within))[0].blocks},
              placement.spec);
      }
    }
  }
}

bool takes_back(const HistoryEntry& entry) {
  return entry.purpose == Purpose::undo || entry.purpose == Purpose::rollback;
}

bool is_move(const HistoryEntry* entry) { return !details_of(*entry).carried.empty(); }

// Those of some blocks that are now as they would be after a change from `before` to `after`.
Region as_left_by(const World& world, const Placements& before, const Placements& after,
                  const Region& blocks) {
  Region same;
  if (blocks.size() == 0) return same;
  const Region built = area_of(after);
  for (const Selection& selection : area_of(before).selections()) {
    const Bitboard filled = built.in_brick(selection.brick) | occupied(world, selection).blocks;
    same.add(blocks.inside({selection.brick, selection.blocks & ~filled}));
  }
  for (const auto& [corners, spec] : after) {
    for (const Placement& now : survey(world, {&corners, 1})) {
      if (now.corners.brick != corners.brick || !is_built_alike(now.spec, spec)) continue;
      for (const Selection& selection :
           selections_of(Placement{{corners.brick, corners.blocks & now.corners.blocks}, spec})) {
        same.add(blocks.inside(selection));
      }
    }
  }
  return same;
}

// The blocks that are as the oldest of the entries to touch each found it.
Region as_found_by(const World& world, const Entries& entries) {
  Region seen;
  Region same;
  for (const HistoryEntry* entry : entries | std::views::reverse) {
    Region fresh;
    for (const auto [brick, blocks] : area_of(*entry).selections()) {
      fresh.add({brick, blocks & ~seen.in_brick(brick)});
      seen.add({brick, blocks});
    }
    same.add(as_left_by(world, entry->after, entry->before, fresh).selections());
  }
  return same;
}

// Those of the blocks whose last change was an undo or a rollback.
Region last_taken_back(const World& world, Region blocks) {
  Region taken_back;
  const Box bounds = blocks.bounds().value_or(nowhere);
  world.history.look_back([&](const HistoryEntry& entry) {
    if (entry.purpose == Purpose::extract || !meet(entry.bounds, bounds)) return blocks.size() > 0;
    for_each_selection(entry, bounds, [&](Selection selection, const BlockSpec& /*spec*/) {
      if (takes_back(entry))
        taken_back.add({selection.brick, selection.blocks & blocks.in_brick(selection.brick)});
      blocks.remove(selection);
    });
    return blocks.size() > 0;
  });
  return taken_back;
}

// One entry, and those of its blocks that nobody else has changed since.
struct Claim {
  const HistoryEntry* entry = nullptr;
  Region free;
};

class Reverser {
 public:
  Reverser(const World& world, const Entries& entries, Region left_alone)
      : world_(world),
        entries_(entries),
        provenance_(world.options.restore_contents),
        links_(entries),
        settled_(std::move(left_alone)) {}

  Reversal run(Box within) && {
    const std::vector<Claim> claims = read_history(within);
    for (const Selection& selection : settled_.selections()) reversal_.skipped.remove(selection);
    if (std::ranges::any_of(entries_, is_move)) unsettle_moves(claims);
    for (const Claim& claim : claims | std::views::reverse) restore(claim);
    if (world_.options.restore_contents) {
      for (const Selection& corners : rebuilt_.selections())
        provenance_.add_refunds(corners, reversal_.patch.refunds);
    }
    links_.add_to(world_, reversal_.patch);
    return std::move(reversal_);
  }

 private:
  // Some blocks of a move may look as if they were back where they were. They are written all the
  // same, and so is the rest of each other move and large machine that has a part in them.
  void unsettle_moves(const std::vector<Claim>& claims) {
    const auto unsettle_unless_whole = [&](const std::vector<Selection>& blocks) {
      const auto is_settled = [&](Selection each) { return settled_.outside(each).blocks == 0; };
      if (std::ranges::all_of(blocks, is_settled)) return;
      for (const Selection& selection : blocks) settled_.remove(selection);
    };
    for (uint64_t size = 0; std::exchange(size, settled_.size()) != settled_.size();) {
      for (const auto& [entry, free] : claims) {
        if (is_move(entry)) unsettle_unless_whole(free.selections());
        for_each_piece(entry->before, [&](Box piece, const BlockSpec& /*spec*/) {
          if (piece.low != piece.high) unsettle_unless_whole(selections_of(piece));
        });
      }
    }
  }

  std::vector<Claim> read_history(Box within) {
    std::vector<Claim> claims;
    world_.history.look_back([&](const HistoryEntry& entry) {
      ++reversal_.read;
      const bool wanted = &entry == entries_[claims.size()];
      // A player's later edits have been undone by now, but not those of their triggers.
      const bool own = entry.player == entries_[0]->player && entry.purpose != Purpose::trigger;
      if (wanted) {
        claims.push_back(claim(entry, within));
      } else if (!own && entry.purpose != Purpose::extract) {
        links_.respect(entry);
        if (!meet(entry.bounds, within)) return true;
        reversal_.read += entry.before.size() + entry.after.size();

        for_each_selection(entry, within, [&](Selection blocks, const BlockSpec& /*spec*/) {
          if (takes_back(entry))
            reverted_.add({blocks.brick, blocks.blocks & ~taken_.in_brick(blocks.brick)});
          taken_.add(blocks);
        });
      }
      return claims.size() < entries_.size();
    });
    return claims;
  }

  Claim claim(const HistoryEntry& entry, Box within) {
    for (const Selection& selection :
         as_left_by(world_, entry.before, entry.after, reverted_).selections()) {
      // Where moves take part, a block that a later entry changed may only look as if put back.
      const Selection freed = (is_move(&entry) ? claimed_ : moved_).outside(selection);
      for (Region* region : {&taken_, &reverted_, &reversal_.skipped}) region->remove(freed);
    }
    Claim claim{&entry};
    Region lost;
    Region replaced;
    for_each_selection(entry, within, [&](Selection selection, const BlockSpec& spec) {
      lost.add(taken_.inside(selection));
      claim.free.add(taken_.outside(selection));
      if (!spec.stays) replaced.add(taken_.outside(selection));
    });
    reversal_.skipped.add(lost.selections());

    // A move is taken back whole or not at all.
    if (is_move(&entry) &&
        (lost.size() > 0 || !encloses(within, entry.bounds) || !is_intact(claim))) {
      for (Region* region : {&taken_, &reversal_.skipped}) region->add(claim.free.selections());
      links_.respect(entry);
      return {&entry};
    }
    provenance_.go_back(entry, claim.free, replaced_);
    links_.take_back(entry, within);
    claimed_.add(claim.free.selections());
    if (is_move(&entry)) moved_.add(claim.free.selections());
    replaced_.add(replaced.selections());
    return claim;
  }

  // Whether the blocks that no later entry has claimed are as the entry left them. They need not
  // be: the undo of the player's own later edit may have been skipped.
  [[nodiscard]] bool is_intact(const Claim& claim) const {
    Region blocks;
    for (const Selection& selection : claim.free.selections())
      blocks.add(claimed_.outside(selection));
    return as_left_by(world_, claim.entry->before, claim.entry->after, blocks).size() ==
           blocks.size();
  }

  // Tells the patch where a piece that it builds gets its contents from.
  void trace(Box piece, BlockSpec& spec) {
    const std::optional<Position> shift = provenance_.shift_of(piece.low);
    if (!shift || !stands_at(world_, {piece.low + *shift, piece.high + *shift}, spec.block.type))
      return rebuilt_.add(selection_of(piece.low));
    spec.stays = *shift == Position();
    if (spec.stays) return;
    std::vector<Carried>& carried = reversal_.patch.carried;
    const auto [brick, block] = selection_of(piece.low + *shift);
    const Position offset = Position() - *shift;
    if (carried.empty() || carried.back().corners.brick != brick || carried.back().offset != offset)
      carried.push_back({{brick, 0}, offset});
    carried.back().corners.blocks |= block;
  }

  // The oldest entry of a block tells what it was.
  void restore(const Claim& claim) {
    const auto open = [&](Position brick) {
      return claim.free.in_brick(brick) & ~settled_.in_brick(brick);
    };
    const auto is_open = [&](Selection selection) {
      return (selection.blocks & ~open(selection.brick)) == 0;
    };
    for_each_piece(claim.entry->before, [&](Box piece, BlockSpec spec) {
      const std::vector<Selection> blocks = selections_of(piece);
      if (!std::ranges::all_of(blocks, is_open)) return;
      settled_.add(blocks);
      spec.stays = !replaced_.contains(piece.low);
      if (world_.type(spec.block.type).missing ||
          (spec.stays && !stands_at(world_, piece, spec.block.type))) {
        return reversal_.skipped.add(blocks);
      }
      if (!spec.stays) trace(piece, spec);
      append(reversal_.patch.placements, {selection_of(piece.low), spec});
    });
    for (const Selection& selection : claim.free.selections()) {
      const Position brick = selection.brick;
      append(reversal_.patch.placements,
             Placement{{brick, open(brick) & replaced_.in_brick(brick)}});
      settled_.add(selection);
    }
  }

  const World& world_;
  const Entries& entries_;
  Reversal reversal_;
  Provenance provenance_;
  LinkReversal links_;
  Region rebuilt_;   // The corners of the pieces that come back new.
  Region taken_;     // Blocks that others have changed since the entry that is being read.
  Region reverted_;  // Those of them whose last change took another back.
  Region claimed_;   // Blocks of the entries that are being taken back.
  Region moved_;     // Those of the moves among them.
  Region replaced_;  // Blocks of which more than a setting changed.
  Region settled_;
};

}  // namespace

Reversal reverse(const World& world, const Entries& entries, Box within) {
  return entries.empty() ? Reversal() : Reverser(world, entries, {}).run(within);
}

Reversal roll_back(const World& world, const Entries& entries, Box within) {
  if (entries.empty()) return {};
  return Reverser(world, entries, last_taken_back(world, as_found_by(world, entries))).run(within);
}

Entries entries_since(const World& world, const std::optional<std::string>& player,
                      int64_t unix_seconds, Box within) {
  Entries entries;
  world.history.look_back([&](const HistoryEntry& entry) {
    if (entry.unix_seconds < unix_seconds) return false;
    if ((!player || entry.player == player) && entry.purpose != Purpose::extract &&
        meet(entry.bounds, within))
      entries.push_back(&entry);
    return true;
  });
  return entries;
}

}  // namespace busbar

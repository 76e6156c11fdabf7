#pragma once

#include "server/simulation/history.hpp"
#include "server/simulation/state/region.hpp"

namespace busbar {

// Goes back through entries of the history, and knows what became of the pieces that stood at the
// time it has reached: where moves have taken them, or where a break spilled their contents.
class Provenance {
 public:
  explicit Provenance(bool restores_contents) : restores_contents_(restores_contents) {}

  // `free` is the entry's blocks that are being taken back, and `replaced` those of later entries.
  void go_back(const HistoryEntry& entry, const Region& free, const Region& replaced);

  // How far the piece has been carried since. Nothing, unless it has been moved and still stands.
  [[nodiscard]] std::optional<Position> shift_of(Position corner) const;

  // For pieces that are built again.
  void add_refunds(Selection corners, std::vector<Refund>& refunds) const;

 private:
  struct Trace {
    Bitboard corners = 0;
    Position shift;                     // To where they stand now, or were broken.
    const Contents* spilled = nullptr;  // Null if they still stand.
    uint64_t entry = 0;                 // The one that spilled it.
  };
  using Traces = SmallVector<Trace, 1>;

  // Of pieces that an undo, a redo or a rollback built. They are the ones that an earlier entry
  // broke.
  struct Waiting {
    const BlockSpec* spec = nullptr;
    Trace trace;
  };

  Traces take(Selection corners);
  // Gives the traces of the pieces that an entry broke, if they were built again later.
  Traces take_waiting(Selection corners, const BlockSpec& spec);

  bool restores_contents_;
  HashMap<Position, Traces> by_brick_;
  HashMap<Position, std::vector<Waiting>> waiting_;  // By brick.
};

}  // namespace busbar

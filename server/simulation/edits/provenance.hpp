#pragma once

#include "server/simulation/history.hpp"
#include "server/simulation/state/region.hpp"

namespace busbar {

// Goes back through entries of the history, and knows what became of the pieces that stood at the
// time it has reached: where moves have taken them, or where a break spilled their contents.
class Provenance {
 public:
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
  using Traces = absl::InlinedVector<Trace, 1>;

  // It may leave the traces of what was spilled.
  Traces take(Selection corners, bool with_spills = true);

  absl::flat_hash_map<Position, Traces> by_brick_;
};

}  // namespace busbar

#include "server/simulation/edits/provenance.hpp"

namespace busbar {

auto Provenance::take(Selection corners, bool with_spills) -> Traces {
  Traces taken;
  const auto found = by_brick_.find(corners.brick);
  if (found == by_brick_.end()) return taken;
  Traces& traces = found->second;
  for (Trace& trace : traces) {
    if ((trace.corners & corners.blocks) == 0 || (trace.spilled != nullptr && !with_spills))
      continue;
    taken.push_back(trace);
    taken.back().corners &= corners.blocks;
    trace.corners &= ~corners.blocks;
  }
  traces.erase(std::ranges::remove(traces, 0U, &Trace::corners).begin(), traces.end());
  return taken;
}

void Provenance::go_back(const HistoryEntry& entry, const Region& free, const Region& replaced) {
  const EditDetails& details = details_of(entry);
  std::vector<std::pair<Position, Trace>> earlier;
  for (const auto& [corners, offset] : details.carried) {
    for (const Selection& arrived : shifted(corners, offset)) {
      Traces traces = take(arrived);
      traces.push_back({replaced.outside(arrived).blocks});
      for (const Trace& trace : traces) {
        for (const auto [brick, blocks] :
             shifted({arrived.brick, trace.corners}, Position() - offset))
          earlier.emplace_back(brick,
                               Trace{blocks, trace.shift + offset, trace.spilled, trace.entry});
      }
    }
  }
  for (const Contents& contents : details.spilled) {
    const auto [brick, blocks] = free.inside(contents.corners);
    if (blocks != 0) earlier.emplace_back(brick, Trace{blocks, {}, &contents, entry.number});
  }

  // A piece that an undo built is the one that was broken before, so its later spill still counts.
  const bool builds_new = entry.purpose == Purpose::edit || entry.purpose == Purpose::trigger;
  if (!by_brick_.empty()) {
    for (const auto& [corners, spec] : entry.after) {
      if (!spec.stays) take(free.inside(corners), builds_new);
    }
  }
  for (const auto& [brick, trace] : earlier) take({brick, trace.corners});
  for (const auto& [brick, trace] : earlier) by_brick_[brick].push_back(trace);
}

std::optional<Position> Provenance::shift_of(Position corner) const {
  const auto found = by_brick_.find(brick_of(corner));
  if (found == by_brick_.end()) return std::nullopt;
  for (const Trace& trace : found->second) {
    if (trace.spilled == nullptr && (trace.corners & bit_of(corner)) != 0) return trace.shift;
  }
  return std::nullopt;
}

void Provenance::add_refunds(Selection corners, std::vector<Refund>& refunds) const {
  const auto found = by_brick_.find(corners.brick);
  if (found == by_brick_.end()) return;
  for (const Trace& trace : found->second) {
    if (trace.spilled == nullptr) continue;
    for (const Selection& broken :
         shifted({corners.brick, corners.blocks & trace.corners}, trace.shift)) {
      Contents part{broken, trace.spilled->use, trace.spilled->resource};
      for_each_part(*trace.spilled, [&](Position corner, Wide amount) {
        if ((bit_of(corner) & broken.blocks) != 0) part.amount += amount;
      });
      refunds.push_back({trace.entry, part, Position() - trace.shift});
    }
  }
}

}  // namespace busbar

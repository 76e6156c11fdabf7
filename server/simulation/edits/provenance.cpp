#include "server/simulation/edits/provenance.hpp"

namespace busbar {

auto Provenance::take(Selection corners) -> Traces {
  Traces taken;
  const auto found = by_brick_.find(corners.brick);
  if (found == by_brick_.end()) return taken;
  Traces& traces = found->second;
  for (Trace& trace : traces) {
    if ((trace.corners & corners.blocks) == 0) continue;
    taken.push_back(trace);
    taken.back().corners &= corners.blocks;
    trace.corners &= ~corners.blocks;
  }
  traces.erase(std::ranges::remove(traces, 0U, &Trace::corners).begin(), traces.end());
  return taken;
}

auto Provenance::take_waiting(Selection corners, const BlockSpec& spec) -> Traces {
  Traces taken;
  const auto found = waiting_.find(corners.brick);
  if (found == waiting_.end()) return taken;
  for (auto& [built, trace] : found->second) {
    if ((trace.corners & corners.blocks) == 0 || !is_built_alike(*built, spec)) continue;
    taken.push_back(trace);
    taken.back().corners &= corners.blocks;
    trace.corners &= ~corners.blocks;
  }
  std::erase_if(found->second, [](const Waiting& each) { return each.trace.corners == 0; });
  return taken;
}

void Provenance::go_back(const HistoryEntry& entry, const Region& free, const Region& replaced) {
  const EditDetails& details = details_of(entry);
  std::vector<std::pair<Position, Trace>> earlier;
  Region arrivals;
  for (const auto& [corners, offset] : details.carried) {
    for (const Selection& arrived : shifted(corners, offset)) {
      arrivals.add(arrived);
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

  std::vector<std::pair<Position, Trace>> resumed;
  for (const auto& [corners, spec] : entry.before) {
    if (spec.stays) continue;
    for (const Trace& trace : take_waiting(free.inside(corners), spec))
      resumed.emplace_back(corners.brick, trace);
  }

  for (const auto& [corners, spec] : entry.after) {
    if (spec.stays) continue;
    Traces traces = take(free.inside(corners));
    if (builds_anew(entry.purpose)) continue;
    if (restores_contents_)
      traces.push_back({arrivals.outside(replaced.outside(free.inside(corners))).blocks});
    for (const Trace& trace : traces) waiting_[corners.brick].push_back({&spec, trace});
  }
  // Where the entry left air, a trace can only be of a piece that someone else built later.
  for (const auto& [corners, spec] : entry.before) {
    if (!spec.stays) take(free.inside(corners));
  }
  for (const auto& [brick, trace] : resumed) by_brick_[brick].push_back(trace);
  // What the entry itself tells of a piece goes before what was waiting for it.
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

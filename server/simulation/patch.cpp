#include "server/simulation/patch.hpp"

#include <algorithm>
#include <ranges>

namespace busbar {

MachineSettings fit_to(const BlockType& type, MachineSettings settings) {
  if (!counts_amounts(type.kind)) settings.budget = settings.pace = std::nullopt;
  if (!is_simple_storage(type))
    settings.capacity = settings.charge_rate = settings.discharge_rate = std::nullopt;
  return settings;
}

void append(Placements& placements, const Placement& placement) {
  if (placement.corners.blocks == 0) return;
  for (Placement& earlier : placements | std::views::reverse) {
    if (earlier.corners.brick != placement.corners.brick) break;
    if (earlier.spec != placement.spec) continue;
    earlier.corners.blocks |= placement.corners.blocks;
    return;
  }
  placements.push_back(placement);
}

Placements compact(Placements placements) {
  std::ranges::stable_sort(placements, {},
                           [](const Placement& placement) { return placement.corners.brick; });
  Placements joined;
  for (const Placement& placement : placements) append(joined, placement);
  return joined;
}

std::vector<Selection> selections_of(const Placement& placement) {
  if (placement.spec.extent == Extent()) return {placement.corners};
  std::vector<Selection> selections;
  for_each_piece({&placement, 1}, [&](Box body, const BlockSpec& /*spec*/) {
    std::ranges::copy(selections_of(body), std::back_inserter(selections));
  });
  return selections;
}

uint64_t volume_of(std::span<const Placement> placements) {
  uint64_t volume = 0;
  for (const auto& [corners, spec] : placements) {
    volume += std::popcount(corners.blocks) * volume_of(box_at({}, spec.extent));
  }
  return volume;
}

const BlockSpec* spec_at(std::span<const Placement> placements, Position position) {
  const Box block{position, position};
  const BlockSpec* found = nullptr;
  for (const Placement& placement : placements) {
    const Position brick = placement.corners.brick;
    if (!encloses({brick, box_at(brick + Position{3, 3, 3}, placement.spec.extent).high}, block)) {
      continue;
    }
    for_each_piece({&placement, 1}, [&](Box piece, const BlockSpec& spec) {
      if (encloses(piece, block)) found = &spec;
    });
  }
  return found;
}

}  // namespace busbar

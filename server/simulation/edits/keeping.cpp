#include "server/simulation/edits/keeping.hpp"

#include <fmt/core.h>

#include "server/simulation/grid/properties.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {

Result<Patch> move_patch(const World& world, const Region& blocks, Position offset) {
  const std::vector<Selection> sources = blocks.selections();
  Patch patch;
  for (const auto& [corners, spec] : survey(world, sources)) {
    for (const Selection& part : shifted(corners, offset)) patch.placements.push_back({part, spec});
    if (patch.carried.empty() || patch.carried.back().corners.brick != corners.brick)
      patch.carried.push_back({{corners.brick, 0}, offset});
    patch.carried.back().corners.blocks |= corners.blocks;
  }
  const Region destination = area_of(patch.placements);
  for (const Selection& selection : destination.selections())
    TRY(check_free(world, blocks.outside(selection)));
  for (const Selection& selection : sources)
    patch.placements.push_back({destination.outside(selection)});
  patch.placements = compact(std::move(patch.placements));
  return patch;
}

void keep_same_types(const World& world, const Editor& editor, Patch& patch) {
  Placements staying;
  for (auto& [corners, spec] : patch.placements) {
    if (spec.block.type == air || occupied(world, corners).blocks == 0) continue;
    for (const Placement& now : survey(world, {&corners, 1})) {
      if (now.corners.brick != corners.brick || now.spec.block.type != spec.block.type ||
          now.spec.extent != spec.extent)
        continue;
      const Selection same{corners.brick, now.corners.blocks & corners.blocks};
      corners.blocks &= ~same.blocks;
      append(staying, {same,
                       {spec.block, spec.extent, true,
                        settable_part(editor, spec.settings, now.spec.settings)}});
    }
  }
  if (staying.empty()) return;
  std::erase_if(patch.placements, [](const Placement& each) { return each.corners.blocks == 0; });
  patch.placements.insert(patch.placements.end(), staying.begin(), staying.end());
  patch.sets_budgets = true;
}

Result<> check_free(const World& world, Selection selection) {
  const auto [brick, blocks] = occupied(world, selection);
  if (blocks == 0) return {};
  const Position position = position_in_brick(brick, std::countr_zero(blocks));
  return fail(ErrorCode::occupied,
              fmt::format("{} is occupied by {}", to_string(position),
                          world.type(peek(world, position).type).name),
              position);
}

}  // namespace busbar

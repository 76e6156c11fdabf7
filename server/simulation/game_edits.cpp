// A game says which blocks are where, and only those that differ are written.

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/building.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

Placement placement_of(const World& world, Selection corners, Block block) {
  BlockState state = default_state(*world.content, block.type);
  state.block = block;
  return {corners, spec_of(*world.content, state)};
}

Bitboard blocks_of_type(const World& world, Selection selection, TypeId type) {
  Bitboard found = 0;
  for_each_position(selection, [&](Position position) {
    if (peek(world, position).type == type) found |= bit_of(position);
  });
  return found;
}

// Leaves out the pieces that are there already, and marks those that only turn or switch.
void append_differences(const World& world, Placement wanted, Placements& differences) {
  auto& [corners, spec] = wanted;
  const Selection taken = occupied(world, corners);
  if (spec.block.type == air) return append(differences, {taken});
  for (const Placement& now : taken.blocks != 0 ? survey(world, {&taken, 1}) : Placements()) {
    if (now.corners.brick != corners.brick || now.spec.block.type != spec.block.type ||
        now.spec.extent != spec.extent)
      continue;
    const Selection same{corners.brick, now.corners.blocks & corners.blocks};
    corners.blocks &= ~same.blocks;
    if (now.spec.block != spec.block && world.type(spec.block.type).kind != Kind::inert)
      append(differences, {same, {spec.block, spec.extent, true, now.spec.settings}});
  }
  append(differences, wanted);
}

bool is_vacant(const World& world, ChunkPos chunk) {
  if (world.chunks.contains(chunk)) return false;
  const auto unloaded = world.unloaded.find(chunk);
  return unloaded == world.unloaded.end() || unloaded->second.summary.digest == 0;
}

Result<> write_differences(World& world, const Placements& wanted, std::vector<ChunkPos> chunks) {
  TRY(check_in_memory(world, chunks));
  Patch patch;
  for (const Placement& placement : wanted) append_differences(world, placement, patch.placements);
  const Impact impact = TRY(assess(world, patch, Purpose::game));
  std::erase_if(chunks, [&](ChunkPos chunk) { return is_vacant(world, chunk); });
  std::ranges::copy(impact.chunks, std::back_inserter(chunks));
  TRY(pin(world, distinct(std::move(chunks))));
  write_patch(world, {std::move(patch), Purpose::game}, impact);
  return {};
}

}  // namespace

Result<> Simulation::place_blocks(std::span<const std::pair<Position, Block>> corners) {
  Placements wanted;
  Region area;
  for (const auto& [corner, block] : corners) {
    TRY(check_inside_world(corner));
    const Placement placement = placement_of(*world_, selection_of(corner), block);
    const uint64_t before = area.size();
    area.add(selections_of(placement));
    if (area.size() - before != volume_of({&placement, 1}))
      return fail(ErrorCode::invalid, "the block at " + to_string(corner) + " overlaps another");
    append(wanted, placement);
  }
  return write_differences(*world_, compact(std::move(wanted)), area.chunks());
}

Result<> Simulation::set_section(Position origin, const Section& wanted) {
  const World& world = *world_;
  Placements placements;
  for (const Selection& brick : selections_of(box_at(origin, {16, 16, 16}))) {
    Selection cleared = brick;
    for (const auto& [blocks, block] : wanted.in_brick(brick.brick)) {
      const BlockType& type = world.type(block.type);
      const bool is_large = type.size != Extent();
      // A type that is missing may have been large.
      const Bitboard kept =
          is_large || type.missing ? blocks_of_type(world, {brick.brick, blocks}, block.type) : 0;
      const Bitboard built = is_large ? 0 : blocks & ~kept;
      cleared.blocks &= ~(kept | built);
      append(placements, placement_of(world, {brick.brick, built}, block));
    }
    append(placements, {cleared});
  }
  return write_differences(*world_, placements, {chunk_of(origin)});
}

}  // namespace busbar

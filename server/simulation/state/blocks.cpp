#include "server/simulation/state/blocks.hpp"

#include <algorithm>

#include "server/simulation/state/capture.hpp"

namespace busbar {

const Section* find_section(const World& world, Position position) {
  const auto chunk = world.chunks.find(chunk_of(position));
  return chunk != world.chunks.end() ? find_section(chunk->second.sections, position) : nullptr;
}

const Section* find_section(const std::vector<SectionSlot>& sections, Position position) {
  const int32_t y = section_of(position).y;
  const auto slot = std::ranges::lower_bound(sections, y, {}, &SectionSlot::y);
  return slot != sections.end() && slot->y == y ? slot->blocks.get() : nullptr;
}

Block block_at(const World& world, Position position) { return BlockReader(world)(position); }

MachineId machine_at(const World& world, Position position) {
  const Position corner = body_in(world.chunks.at(chunk_of(position)).bodies, position).low;
  return world.chunks.at(chunk_of(corner)).machines.at(corner);
}

void BlockReader::move_to(Position origin) {
  const auto chunk = world_.chunks.find(chunk_of(origin));
  origin_ = origin;
  section_ = chunk != world_.chunks.end() ? find_section(chunk->second.sections, origin) : nullptr;
  has_bodies_ = section_ != nullptr && !chunk->second.bodies.empty();
}

void write_blocks(World& world, Selection selection, Block block) {
  Chunk& chunk = world.chunks.at(chunk_of(selection.brick));
  before_change(world, chunk_of(selection.brick), chunk);
  const int32_t y = section_of(selection.brick).y;
  auto slot = std::ranges::lower_bound(chunk.sections, y, {}, &SectionSlot::y);
  if (slot == chunk.sections.end() || slot->y != y) {
    slot = chunk.sections.insert(slot, {y, world.epoch, std::make_shared<Section>()});
  } else if (slot->written_in != world.epoch) {
    *slot = {y, world.epoch, std::make_shared<Section>(*slot->blocks)};
  }
  slot->blocks->set(selection, block);
  if (slot->blocks->empty()) chunk.sections.erase(slot);
  chunk.ever_filled = true;
  world.ever_placed[block.type] = true;
  world.changes.blocks.push_back(selection);
  notify_watchers(world.triggers, Watched::brick(selection.brick));
}

void select_all(ChunkPos chunk, const std::vector<SectionSlot>& sections,
                std::vector<Selection>& selections) {
  for (const SectionSlot& slot : sections) {
    slot.blocks->select_all(origin_of(chunk, slot), selections);
  }
}

}  // namespace busbar

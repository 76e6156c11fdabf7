#include "server/world/blocks.hpp"

#include <algorithm>

namespace busbar::world {

const Section* find_section(const World& world, Position position) {
  const auto chunk = world.chunks.find(chunk_of(position));
  if (chunk == world.chunks.end()) return nullptr;
  const std::vector<SectionSlot>& sections = chunk->second.sections;
  const int32_t y = section_of(position).y;
  const auto slot = std::ranges::lower_bound(sections, y, {}, &SectionSlot::y);
  return slot != sections.end() && slot->y == y ? slot->blocks.get() : nullptr;
}

Block block_at(const World& world, Position position) { return BlockReader(world)(position); }

MachineId machine_at(const World& world, Position position) {
  return world.chunks.at(chunk_of(position)).machines.at(position);
}

void write_blocks(World& world, topology::Selection selection, Block block) {
  Chunk& chunk = world.chunks.at(chunk_of(selection.brick));
  const int32_t y = section_of(selection.brick).y;
  auto slot = std::ranges::lower_bound(chunk.sections, y, {}, &SectionSlot::y);
  if (slot == chunk.sections.end() || slot->y != y) {
    slot = chunk.sections.insert(slot, {y, world.epoch, std::make_shared<Section>()});
  } else if (slot->written_in != world.epoch) {
    *slot = {y, world.epoch, std::make_shared<Section>(*slot->blocks)};
  }
  for_each_position(selection, [&](Position position) { slot->blocks->set(position, block); });
  if (slot->blocks->empty()) chunk.sections.erase(slot);
  chunk.ever_filled = true;
  world.ever_placed[block.type] = true;
  world.changes.blocks.push_back(selection);
}

void select_all(ChunkPos chunk, const std::vector<SectionSlot>& sections,
                std::vector<topology::Selection>& selections) {
  for (const SectionSlot& slot : sections) {
    slot.blocks->select_all(origin_of(chunk, slot), selections);
  }
}

}  // namespace busbar::world

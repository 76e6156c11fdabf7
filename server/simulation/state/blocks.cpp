#include "server/simulation/state/blocks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/memory.hpp"

namespace busbar {
namespace {

template <typename Map>
std::vector<ChunkPos> sorted_keys(const Map& map) {
  std::vector<ChunkPos> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

std::string damage_report(ChunkPos chunk, std::string_view cause) {
  return fmt::format("chunk {} cannot be read: {}", to_string(chunk), cause);
}

bool is_in_memory(const World& world, ChunkPos chunk) {
  const auto unloaded = world.unloaded.find(chunk);
  return unloaded == world.unloaded.end() || unloaded->second.image || unloaded->second.damage;
}

bool is_damaged(const World& world, ChunkPos chunk) {
  const auto unloaded = world.unloaded.find(chunk);
  return unloaded != world.unloaded.end() && unloaded->second.damage;
}

Result<> check_in_memory(const World& world, std::span<const ChunkPos> chunks) {
  for (const ChunkPos chunk : chunks) {
    const auto unloaded = world.unloaded.find(chunk);
    if (unloaded == world.unloaded.end() || unloaded->second.image) continue;
    const std::optional<Error>& damage = unloaded->second.damage;
    // A server reads it in the meantime, and a game has to restore it.
    const char* const remedy = world.is_recording ? "try again" : "it is evicted";
    return fail(ErrorCode::unavailable, damage_report(chunk, damage ? damage->message : remedy));
  }
  return {};
}

Result<> check_loaded(const World& world, Position position) {
  TRY(check_inside_world(position));
  const ChunkPos chunk = chunk_of(position);
  if (world.chunks.contains(chunk)) return {};
  // Such a world lets go of empty chunks only.
  const auto unloaded = world.unloaded.find(chunk);
  const bool empty = unloaded == world.unloaded.end() || unloaded->second.summary.digest == 0;
  if (world.options.keep_loaded && empty) return {};
  if (!empty && unloaded->second.damage) {
    return fail(ErrorCode::unavailable, damage_report(chunk, unloaded->second.damage->message),
                position);
  }
  return fail(ErrorCode::not_loaded, fmt::format("chunk {} is not loaded", to_string(chunk)),
              position);
}

std::vector<ChunkPos> loaded_chunks(const World& world) { return sorted_keys(world.chunks); }

std::vector<ChunkPos> unloaded_chunks(const World& world) { return sorted_keys(world.unloaded); }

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
  std::swap(last_, before_last_);
  if (last_.origin == origin) return;
  const auto chunk = world_.chunks.find(chunk_of(origin));
  last_ = {origin,
           chunk != world_.chunks.end() ? find_section(chunk->second.sections, origin) : nullptr};
  last_.has_bodies = last_.section != nullptr && !chunk->second.bodies.empty();
}

void write_blocks(World& world, Selection selection, Block block) {
  Chunk& chunk = world.chunks.at(chunk_of(selection.brick));
  before_change(world, chunk_of(selection.brick), chunk);
  const int32_t y = section_of(selection.brick).y;
  auto slot = std::ranges::lower_bound(chunk.sections, y, {}, &SectionSlot::y);
  if (slot == chunk.sections.end() || slot->y != y) {
    slot = chunk.sections.insert(slot, {y, world.saving.epoch, std::make_shared<Section>()});
  } else if (slot->written_in != world.saving.epoch) {
    *slot = {y, world.saving.epoch, std::make_shared<Section>(*slot->blocks)};
  }
  world.section_bytes -= estimated_bytes(*slot->blocks);
  slot->blocks->set(selection, block);
  world.section_bytes += estimated_bytes(*slot->blocks);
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

BlockState state_at(const World& world, Position position) {
  BlockState state{.block = block_at(world, position)};
  if (is_machine(world.type(state.block.type).kind)) {
    state.settings = settings_of(world.machines[machine_at(world, position)], world.tick);
  }
  return state;
}

}  // namespace busbar

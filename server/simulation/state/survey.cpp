#include "server/simulation/state/survey.hpp"

#include <algorithm>

#include "server/simulation/state/bodies.hpp"

namespace busbar {
namespace {

// A chunk, loaded or not, or nothing.
class ChunkReader {
 public:
  ChunkReader(const World& world, ChunkPos position) : world_(world) {
    if (const auto chunk = world.chunks.find(position); chunk != world.chunks.end()) {
      loaded_ = &chunk->second;
    } else if (const auto unloaded = world.unloaded.find(position);
               unloaded != world.unloaded.end()) {
      image_ = unloaded->second.image.get();
      hidden_ = image_ == nullptr;
    }
  }

  [[nodiscard]] const Section* section(Position position) const {
    if (loaded_ != nullptr) return find_section(loaded_->sections, position);
    return image_ != nullptr ? find_section(image_->sections, position) : nullptr;
  }

  // Whether it holds something that is not in memory.
  [[nodiscard]] bool hidden() const { return hidden_; }

  // Null if it has none.
  [[nodiscard]] const Bodies* bodies() const {
    if (loaded_ == nullptr && image_ == nullptr) return nullptr;
    const Bodies& bodies = loaded_ != nullptr ? loaded_->bodies : image_->bodies;
    return bodies.empty() ? nullptr : &bodies;
  }

  [[nodiscard]] Box body(Position position) const {
    return bodies() != nullptr ? body_in(*bodies(), position) : Box{position, position};
  }

  [[nodiscard]] MachineSettings settings(Position corner) const {
    if (loaded_ != nullptr) {
      const auto machine = loaded_->machines.find(corner);
      if (machine == loaded_->machines.end()) return {};
      return settings_of(world_.machines[machine->second], world_.tick);
    }
    const auto machine =
        std::ranges::lower_bound(image_->machines, corner, {}, &MachineImage::position);
    const bool found = machine != image_->machines.end() && machine->position == corner;
    return found ? machine->settings : MachineSettings();
  }

 private:
  const World& world_;
  const Chunk* loaded_ = nullptr;
  const ChunkImage* image_ = nullptr;
  bool hidden_ = false;
};

}  // namespace

Block peek(const World& world, Position position) {
  const Section* section = ChunkReader(world, chunk_of(position)).section(position);
  return section != nullptr ? section->at(position) : Block{};
}

bool stands_at(const World& world, Box piece, TypeId type) {
  return peek(world, piece.low).type == type &&
         std::ranges::all_of(parts_of(piece), [&](Position part) {
           return ChunkReader(world, chunk_of(part)).body(part) == piece;
         });
}

Selection occupied(const World& world, Selection selection) {
  const auto [brick, blocks] = selection;
  const Section* section = ChunkReader(world, chunk_of(brick)).section(brick);
  return {brick, section != nullptr ? blocks & section->occupied(brick) : 0};
}

Region occupants(const World& world, std::span<const Selection> area) {
  Region found;
  for (const Selection& selection : area) {
    const Selection blocks = occupied(world, selection);
    const ChunkReader chunk(world, chunk_of(blocks.brick));
    if (chunk.bodies() == nullptr) {
      found.add(blocks);
      continue;
    }
    for_each_position(blocks, [&](Position position) {
      if (found.contains(position)) return;
      const Box body = chunk.body(position);
      // Another block may stand where a chunk's reset took a part away.
      for (const ChunkPos other : chunks_of(body)) {
        const Box part = overlap(body, box_of(other));
        const ChunkReader there(world, other);
        if (there.hidden() || there.body(part.low) == body) found.add(selections_of(part));
      }
    });
  }
  return found;
}

Placements survey(const World& world, std::span<const Selection> area) {
  Placements placements;
  for (const Selection& selection : occupants(world, area).selections()) {
    const ChunkReader chunk(world, chunk_of(selection.brick));
    if (chunk.hidden()) continue;
    for (const BlockGroup& group : chunk.section(selection.brick)->in_brick(selection.brick)) {
      const Selection blocks{selection.brick, group.blocks & selection.blocks};
      const bool machine = is_machine(world.type(group.block.type).kind);
      if (!machine && chunk.bodies() == nullptr) {
        append(placements, {blocks, {group.block}});
        continue;
      }
      for_each_position(blocks, [&](Position position) {
        const Box body = chunk.body(position);
        if (body.low != position) return;
        BlockSpec spec{group.block, extent_of(body)};
        if (machine) spec.settings = chunk.settings(position);
        append(placements, {selection_of(position), spec});
      });
    }
  }
  return placements;
}

std::vector<ChunkPos> with_body_chunks(const World& world, std::vector<ChunkPos> chunks) {
  for (size_t i = chunks.size(); i-- > 0;) {
    const auto [x, z] = chunks[i];
    if (ChunkReader(world, {x, z}).bodies() == nullptr) continue;
    for (const int32_t dx : {-1, 0, 1}) {
      for (const int32_t dz : {-1, 0, 1}) chunks.push_back({x + dx, z + dz});
    }
  }
  return chunks;
}

}  // namespace busbar

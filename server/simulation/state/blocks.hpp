#pragma once

// Which chunks are there, and reading and writing their blocks, with no regard for networks or
// machines.

#include <span>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

// Whether it can be loaded without the disk. A damaged chunk counts: it fails at once.
bool is_in_memory(const World& world, ChunkPos chunk);

// Whether reading it from the disk has failed.
bool is_damaged(const World& world, ChunkPos chunk);

// Fails for one that is damaged, or only on disk.
Result<> check_in_memory(const World& world, std::span<const ChunkPos> chunks);

// Fails unless the block's chunk is loaded, or the world keeps all chunks loaded.
Result<> check_loaded(const World& world, Position position);

std::vector<ChunkPos> loaded_chunks(const World& world);
std::vector<ChunkPos> unloaded_chunks(const World& world);

// Null if it is empty or not loaded.
const Section* find_section(const World& world, Position position);
const Section* find_section(const std::vector<SectionSlot>& sections, Position position);

// Air where the chunk is not loaded.
Block block_at(const World& world, Position position);

// There must be one, at any of its blocks.
MachineId machine_at(const World& world, Position position);

// The chunk must be loaded.
void write_blocks(World& world, Selection selection, Block block);

// Appends all blocks that are not air.
void select_all(ChunkPos chunk, const std::vector<SectionSlot>& sections,
                std::vector<Selection>& selections);

// `block_at` for many positions near each other. It does not outlast a write.
class BlockReader {
 public:
  explicit BlockReader(const World& world) : world_(world) {}

  Block operator()(Position position) {
    const Section* section = section_at(position);
    return section != nullptr ? section->at(position) : Block{};
  }

  std::span<const BlockGroup> in_brick(Position position) {
    const Section* section = section_at(position);
    return section != nullptr ? section->in_brick(position) : std::span<const BlockGroup>();
  }

  // Whether the chunk of the last block has any large machine.
  [[nodiscard]] bool has_bodies() const { return last_.has_bodies; }

 private:
  struct Place {
    Position origin{1, 1, 1};  // That of no section.
    const Section* section = nullptr;
    bool has_bodies = false;
  };

  const Section* section_at(Position position) {
    if (const Position origin = section_of(position); origin != last_.origin) move_to(origin);
    return last_.section;
  }

  void move_to(Position origin);

  const World& world_;
  Place last_;
  Place before_last_;  // At a border, reads go to and fro between two sections.
};

// The block must be loaded.
BlockState state_at(const World& world, Position position);

}  // namespace busbar

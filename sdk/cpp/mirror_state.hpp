#pragma once

// What a Mirror holds. Only the library includes this.

#include <absl/container/flat_hash_map.h>

#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sdk/cpp/mirror.hpp"
#include "sdk/cpp/sparse_array.hpp"

namespace busbar::client {

struct Section {
  SparseArray<Block> blocks;  // All but air.
  SparseArray<uint64_t> labels;
  // Each is an encoded v1::Machine: a third of the size of a Machine, and few are ever looked at.
  SparseArray<std::string> machines;
};

struct Chunk {
  std::map<int32_t, Section> sections;              // By y >> 4.
  std::map<Position, std::vector<Position>> links;  // The far ends, for each conduit that has any.
};

struct MirrorState {
  struct NamedNetwork {
    Network network;
    size_t labels = 0;  // How many name it.
  };

  std::string world;
  std::shared_ptr<const v1::Content> content = std::make_shared<v1::Content>();
  Tick tick = 0;
  bool frozen = false;
  absl::flat_hash_map<ChunkPos, Chunk> chunks;
  absl::flat_hash_map<uint64_t, NamedNetwork> networks;
};

constexpr Position section_corner(ChunkPos chunk, int32_t y) {
  return {chunk.x * 16, y * 16, chunk.z * 16};
}

constexpr bool is_between(Position p, Position low, Position high) {
  return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z &&
         p.z <= high.z;
}

Result<> apply_snapshot(MirrorState& state, const v1::Snapshot& snapshot);

bool is_conduit(const v1::Content& content, TypeId type);

Block block_in(const Section& section, uint32_t index);

// Outside the view, these find only air.
const Section* section_at(const MirrorState& state, Position position);
Block block_at(const MirrorState& state, Position position);
const Network* network_at(const MirrorState& state, Position position);
std::vector<Position> links_at(const MirrorState& state, Position position);

Machine decode_machine(const std::string& encoded);

// Marks the conduits that faces link to the one at `start` without leaving the section, and gives
// the lowest of their indices, which is where their label is.
uint32_t flood(const Section& section, uint32_t start, std::bitset<section_volume>& reached);

}  // namespace busbar::client

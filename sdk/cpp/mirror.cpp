#include "sdk/cpp/mirror.hpp"

#include <algorithm>

#include "sdk/cpp/mirror_state.hpp"

namespace busbar::client {
namespace {

// A chunk holds a large machine at its lowest block there, which may be in a section below.
std::optional<Machine> large_machine_at(const Chunk& chunk, Position position, TypeId type,
                                        int32_t height) {
  const int64_t lowest_y = int64_t{position.y} - height + 1;
  for (const auto& [y, section] : chunk.sections) {
    if (y < lowest_y >> 4 || y > position.y >> 4) continue;
    for (const auto& [index, encoded] : section.machines) {
      if (block_in(section, index).type != type) continue;
      Machine machine = decode_machine(encoded);
      if (is_between(position, machine.low, machine.high)) return machine;
    }
  }
  return std::nullopt;
}

}  // namespace

Mirror::Mirror() : state_(std::make_unique<MirrorState>()) {}
Mirror::Mirror(Mirror&&) noexcept = default;
Mirror& Mirror::operator=(Mirror&&) noexcept = default;
Mirror::~Mirror() = default;

const std::string& Mirror::world() const { return state_->world; }
const v1::Content& Mirror::content() const { return *state_->content; }
Tick Mirror::tick() const { return state_->tick; }
bool Mirror::frozen() const { return state_->frozen; }

Block Mirror::block_at(Position position) const { return client::block_at(*state_, position); }

std::optional<Machine> Mirror::machine_at(Position position) const {
  const Section* section = section_at(*state_, position);
  if (section == nullptr) return std::nullopt;
  const uint32_t index = index_in_section(position);
  if (const std::string* encoded = section->machines.find(index)) return decode_machine(*encoded);
  const TypeId type = block_in(*section, index).type;
  if (!content().types(type).has_size()) return std::nullopt;

  // A machine that faces up or down lies on its side, so any of its sides may be its height.
  const v1::Position& size = content().types(type).size();
  return large_machine_at(state_->chunks.at(chunk_of(position)), position, type,
                          std::max({size.x(), size.y(), size.z()}));
}

std::optional<Network> Mirror::network_at(Position position) const {
  const Network* network = client::network_at(*state_, position);
  return network != nullptr ? std::optional(*network) : std::nullopt;
}

std::vector<Position> Mirror::links_at(Position position) const {
  return client::links_at(*state_, position);
}

bool Mirror::has_chunk(ChunkPos chunk) const { return state_->chunks.contains(chunk); }

std::vector<ChunkPos> Mirror::chunks() const {
  std::vector<ChunkPos> positions;
  positions.reserve(state_->chunks.size());
  for (const auto& [position, chunk] : state_->chunks) positions.push_back(position);
  std::ranges::sort(positions);
  return positions;
}

std::vector<std::pair<Position, Block>> Mirror::blocks_in(ChunkPos chunk) const {
  std::vector<std::pair<Position, Block>> blocks;
  if (!has_chunk(chunk)) return blocks;
  for (const auto& [y, section] : state_->chunks.at(chunk).sections) {
    for (const auto& [index, block] : section.blocks) {
      blocks.emplace_back(position_in_section(section_corner(chunk, y), index), block);
    }
  }
  return blocks;
}

std::vector<Network> Mirror::networks() const {
  std::vector<Network> all;
  all.reserve(state_->networks.size());
  for (const auto& [id, named] : state_->networks) all.push_back(named.network);
  std::ranges::sort(all, {}, &Network::root);
  return all;
}

}  // namespace busbar::client

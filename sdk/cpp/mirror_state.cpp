#include "sdk/cpp/mirror_state.hpp"

#include <algorithm>
#include <vector>

#include "common/wire.hpp"

namespace busbar::client {

bool is_conduit(const v1::Content& content, TypeId type) {
  return type != air && content.types(type).kind() == v1::BlockType::KIND_CONDUIT;
}

Block block_in(const Section& section, uint32_t index) {
  const Block* block = section.blocks.find(index);
  return block != nullptr ? *block : Block{};
}

const Section* section_at(const MirrorState& state, Position position) {
  const auto chunk = state.chunks.find(chunk_of(position));
  if (chunk == state.chunks.end()) return nullptr;
  const auto section = chunk->second.sections.find(position.y >> 4);
  return section != chunk->second.sections.end() ? &section->second : nullptr;
}

Block block_at(const MirrorState& state, Position position) {
  const Section* section = section_at(state, position);
  return section != nullptr ? block_in(*section, index_in_section(position)) : Block{};
}

const Network* network_at(const MirrorState& state, Position position) {
  if (!is_conduit(*state.content, block_at(state, position).type)) return nullptr;
  const Section& section = *section_at(state, position);
  std::bitset<section_volume> reached;
  const uint64_t* id = section.labels.find(flood(section, index_in_section(position), reached));
  return id != nullptr ? &state.networks.at(*id).network : nullptr;
}

std::vector<Position> links_at(const MirrorState& state, Position position) {
  const auto chunk = state.chunks.find(chunk_of(position));
  if (chunk == state.chunks.end()) return {};
  const auto far_ends = chunk->second.links.find(position);
  return far_ends != chunk->second.links.end() ? far_ends->second : std::vector<Position>();
}

Machine decode_machine(const std::string& encoded) {
  v1::Machine message;
  message.ParseFromString(encoded);
  Machine machine{.low = decode(message.has_body() ? message.body().low() : message.position()),
                  .high = decode(message.has_body() ? message.body().high() : message.position()),
                  .efficiency = message.efficiency(),
                  .load = message.load(),
                  .priority = message.priority(),
                  .total = decode(message.total())};
  if (message.has_budget()) machine.budget = decode(message.budget());
  if (message.has_pace()) machine.pace = message.pace();
  if (message.has_charge_rate()) machine.charge_rate = message.charge_rate();
  if (message.has_discharge_rate()) machine.discharge_rate = message.discharge_rate();
  for (const v1::Machine::Port& port : message.ports()) {
    machine.ports.push_back(
        {port.flow(), static_cast<Amount>(port.capacity()), decode(port.stored())});
  }
  return machine;
}

uint32_t flood(const Section& section, uint32_t start, std::bitset<section_volume>& reached) {
  constexpr Position corner{};
  uint32_t lowest = start;
  std::vector<uint32_t> frontier{start};
  reached.set(start);
  while (!frontier.empty()) {
    const uint32_t index = frontier.back();
    frontier.pop_back();
    lowest = std::min(lowest, index);
    const Block conduit = block_in(section, index);
    for (const Face face : all_faces) {
      const Position beside = neighbour(position_in_section(corner, index), face);
      const uint32_t next = index_in_section(beside);
      if (section_of(beside) != corner || reached[next]) continue;
      if (!linked(conduit, face, block_in(section, next))) continue;
      reached.set(next);
      frontier.push_back(next);
    }
  }
  return lowest;
}

}  // namespace busbar::client

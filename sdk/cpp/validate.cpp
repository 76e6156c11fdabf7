#include "sdk/cpp/validate.hpp"

#include <fmt/core.h>

#include <limits>

#include "common/wire.hpp"
#include "sdk/cpp/mirror_state.hpp"

namespace busbar::client {
namespace {

// Far beyond any real world, and low enough that no level overflows.
constexpr uint64_t max_tick = uint64_t{1} << 53;
constexpr Wide max_rate = Wide{1} << 72;

Result<> validate_level(const v1::Level& level) {
  const Wide rate = decode(level.rate());
  if (rate > max_rate || rate < -max_rate) return nonsense("a level has an impossible rate");
  return validate_tick(level.tick());
}

Result<> validate_type(uint32_t type, const v1::Content& content) {
  if (std::cmp_less(type, content.types_size())) return {};
  return nonsense(fmt::format("block type {} is not in the content", type));
}

Result<> validate_blocks(const v1::Section::Blocks& blocks, const v1::Content& content) {
  for (const v1::Block& block : blocks.palette()) TRY(validate_type(block.type(), content));
  if (blocks.runs_size() % 2 != 0) return nonsense("a section's runs are not pairs");
  uint64_t count = 0;
  for (int i = 0; i < blocks.runs_size(); i += 2) {
    if (std::cmp_greater_equal(blocks.runs(i), blocks.palette_size())) {
      return nonsense("a run is outside its palette");
    }
    count += blocks.runs(i + 1);
  }
  if (count != section_volume) return nonsense(fmt::format("a section has {} blocks", count));
  return {};
}

Result<> validate_labels(const v1::Section::Labels& labels) {
  if (labels.indices_size() != labels.networks_size()) {
    return nonsense("labels have more or fewer networks than indices");
  }
  int64_t previous = -1;
  for (const uint32_t index : labels.indices()) {
    if (index >= section_volume) return nonsense("a label is outside its section");
    if (index <= previous) return nonsense("the indices of labels do not rise");
    previous = index;
  }
  return {};
}

Result<> validate_section(const v1::Section& section, const v1::Content& content) {
  if (section.y() < min_y >> 4 || section.y() > max_y >> 4) {
    return nonsense(fmt::format("section {} is outside the world", section.y()));
  }
  if (section.has_blocks()) TRY(validate_blocks(section.blocks(), content));
  for (const v1::Section::Change& change : section.changes()) {
    if (change.index() >= section_volume) return nonsense("a change is outside its section");
    TRY(validate_type(change.block().type(), content));
  }
  TRY(validate_labels(section.label_changes()));
  return validate_labels(section.labels());
}

Result<> validate_machine(const v1::Machine& machine, ChunkPos chunk) {
  const Position position = decode(machine.position());
  if (chunk_of(position) != chunk) {
    return nonsense(
        fmt::format("the machine at {} is not in chunk {}", to_string(position), to_string(chunk)));
  }
  if (machine.has_body() &&
      !is_between(position, decode(machine.body().low()), decode(machine.body().high()))) {
    return nonsense(fmt::format("the machine at {} is outside its body", to_string(position)));
  }
  for (const v1::Machine::Port& port : machine.ports()) TRY(validate_level(port.stored()));
  TRY(validate_level(machine.total()));
  return validate_level(machine.budget());
}

}  // namespace

Result<> validate_tick(uint64_t tick) {
  if (tick > max_tick) return nonsense(fmt::format("tick {} is impossible", tick));
  return {};
}

Result<> validate(const v1::Content& content) {
  if (content.types().empty() || content.types_size() - 1 > std::numeric_limits<TypeId>::max()) {
    return nonsense(fmt::format("the content has {} block types", content.types_size()));
  }
  for (const v1::BlockType& type : content.types()) {
    if (type.kind() == v1::BlockType::KIND_CONDUIT && type.ports().empty()) {
      return nonsense("a type of conduit carries no resource");
    }
    for (const v1::BlockType::Port& port : type.ports()) {
      if (std::cmp_greater_equal(port.resource(), content.resources_size())) {
        return nonsense(fmt::format("resource {} is not in the content", port.resource()));
      }
    }
  }
  return {};
}

Result<> validate(const v1::Chunk& chunk, const v1::Content& content) {
  const ChunkPos position = decode(chunk.position());
  if (!inside_world(position)) {
    return nonsense(fmt::format("chunk {} is outside the world", to_string(position)));
  }
  for (const v1::Section& section : chunk.sections()) TRY(validate_section(section, content));
  for (const v1::Machine& machine : chunk.machines()) TRY(validate_machine(machine, position));
  return {};
}

Result<> validate(const v1::Network& network, const v1::Content& content) {
  TRY(validate_type(network.type(), content));
  if (network.id() == 0) return nonsense("a network has the id 0");
  if (!is_conduit(content, static_cast<TypeId>(network.type()))) {
    return nonsense(fmt::format("network {} is not made of conduits", network.id()));
  }
  return validate_level(network.pool());
}

}  // namespace busbar::client

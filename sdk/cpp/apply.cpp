// How each message changes a mirror: "Keeping a mirror" in docs/protocol.md. Each part is first
// checked to make sense by itself, so that applying it is safe.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "common/wire.hpp"
#include "sdk/cpp/mirror_state.hpp"

namespace busbar::client {
namespace {

// Far beyond any real world, and low enough that no level overflows.
constexpr uint64_t max_tick = uint64_t{1} << 53;
constexpr Wide max_rate = Wide{1} << 72;
constexpr int max_far_ends = 16;

std::unexpected<Error> nonsense(std::string what) {
  return fail(ErrorCode::malformed, std::move(what));
}

Result<> validate_tick(uint64_t tick) {
  if (tick > max_tick) return nonsense(fmt::format("tick {} is impossible", tick));
  return {};
}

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

Result<> validate_links(const v1::LinkedConduit& conduit, ChunkPos chunk) {
  const Position position = decode(conduit.position());
  const auto refuse = [&](std::string_view what) {
    return nonsense(fmt::format("the long links at {} {}", to_string(position), what));
  };
  if (chunk_of(position) != chunk) return refuse("are not in chunk " + to_string(chunk));
  if (!inside_world(position)) return refuse("begin outside the world");
  if (conduit.far_ends_size() > max_far_ends) return refuse("are too many");
  std::optional<Position> previous;
  for (const v1::Position& encoded : conduit.far_ends()) {
    const Position far_end = decode(encoded);
    if (!inside_world(far_end)) return refuse("end outside the world");
    if (far_end == position) return refuse("end where they begin");
    if (previous && far_end <= *previous) return refuse("are not in order");
    previous = far_end;
  }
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
  for (const v1::LinkedConduit& conduit : chunk.links()) TRY(validate_links(conduit, position));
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

// Networks that no label may name by the end of the message.
using Suspects = std::vector<uint64_t>;

Result<> advance_clock(MirrorState& state, uint64_t tick) {
  TRY(validate_tick(tick));
  state.tick = std::max(state.tick, static_cast<Tick>(tick));
  return {};
}

void release_label(MirrorState& state, uint64_t id, Suspects& suspects) {
  if (--state.networks.at(id).labels == 0) suspects.push_back(id);
}

void release_labels(MirrorState& state, Section& section, Suspects& suspects) {
  for (const auto& [index, id] : std::exchange(section.labels, {}))
    release_label(state, id, suspects);
}

void forget_chunk(MirrorState& state, ChunkPos position, Suspects& suspects) {
  auto chunk = state.chunks.extract(position);
  if (chunk.empty()) return;
  for (auto& [y, section] : chunk.mapped().sections) release_labels(state, section, suspects);
}

void forget_unnamed(MirrorState& state, const Suspects& suspects) {
  for (const uint64_t id : suspects) {
    const auto named = state.networks.find(id);
    if (named != state.networks.end() && named->second.labels == 0) state.networks.erase(named);
  }
}

Result<> apply_network(MirrorState& state, const v1::Network& network, Suspects& suspects) {
  TRY(validate(network, *state.content));
  MirrorState::NamedNetwork& named = state.networks[network.id()];
  named.network = {.id = network.id(),
                   .type = static_cast<TypeId>(network.type()),
                   .size = network.size(),
                   .root = decode(network.root()),
                   .pool = decode(network.pool()),
                   .supply = decode(network.supply()),
                   .demand = decode(network.demand()),
                   .flow = decode(network.flow()),
                   .unmet = decode(network.unmet())};
  if (named.labels == 0) suspects.push_back(network.id());
  return {};
}

SparseArray<Block> unpack(const v1::Section::Blocks& packed) {
  SparseArray<Block> blocks;
  uint32_t end = 0;
  for (int i = 0; i < packed.runs_size(); i += 2) {
    const Block block = decode(packed.palette(static_cast<int>(packed.runs(i))));
    const uint32_t start = std::exchange(end, end + packed.runs(i + 1));
    if (block.type == air) continue;
    for (uint32_t index = start; index < end; ++index) blocks[index] = block;
  }
  blocks.shrink_to_fit();
  return blocks;
}

void apply_blocks(Section& section, const v1::Section& message) {
  if (message.has_blocks()) {
    section.blocks = unpack(message.blocks());
    section.machines = {};
  }
  for (const v1::Section::Change& change : message.changes()) {
    section.machines.erase(change.index());
    if (change.block().type() == air) {
      section.blocks.erase(change.index());
    } else {
      section.blocks[change.index()] = decode(change.block());
    }
  }
}

Result<> apply_labels(MirrorState& state, Section& section, const v1::Section::Labels& labels,
                      Suspects& suspects) {
  for (int i = 0; i < labels.indices_size(); ++i) {
    const uint64_t id = labels.networks(i);
    if (const uint64_t* old = section.labels.find(labels.indices(i)))
      release_label(state, *old, suspects);
    if (id == 0) {
      section.labels.erase(labels.indices(i));
      continue;
    }
    const auto named = state.networks.find(id);
    if (named == state.networks.end()) {
      section.labels.erase(labels.indices(i));
      return nonsense(fmt::format("a label names network {}, which the client does not have", id));
    }
    ++named->second.labels;
    section.labels[labels.indices(i)] = id;
  }
  return {};
}

Result<> apply_machine(Chunk& chunk, const v1::Machine& machine, const v1::Content& content) {
  const Position position = decode(machine.position());
  const uint32_t index = index_in_section(position);
  const auto section = chunk.sections.find(position.y >> 4);
  const TypeId type = section != chunk.sections.end() ? block_in(section->second, index).type : air;
  if (type == air || is_conduit(content, type) ||
      machine.ports_size() != content.types(type).ports_size()) {
    return nonsense(fmt::format("the machine at {} does not fit its block", to_string(position)));
  }
  machine.SerializeToString(&section->second.machines[index]);
  return {};
}

void apply_links(Chunk& chunk, const v1::LinkedConduit& conduit) {
  const Position position = decode(conduit.position());
  chunk.links.erase(position);
  for (const v1::Position& far_end : conduit.far_ends()) {
    chunk.links[position].push_back(decode(far_end));
  }
}

Result<> apply_chunk(MirrorState& state, const v1::Chunk& message, Suspects& suspects) {
  TRY(validate(message, *state.content));
  const ChunkPos position = decode(message.position());
  const auto held = state.chunks.find(position);
  if (held == state.chunks.end()) {
    return nonsense(fmt::format("chunk {} changed, but is not in view", to_string(position)));
  }
  Chunk& chunk = held->second;
  for (const v1::Section& change : message.sections()) {
    Section& section = chunk.sections[change.y()];
    apply_blocks(section, change);
    if (change.has_labels()) release_labels(state, section, suspects);
    TRY(apply_labels(state, section, change.labels(), suspects));
    TRY(apply_labels(state, section, change.label_changes(), suspects));
    if (section.blocks.empty() && section.labels.empty()) chunk.sections.erase(change.y());
  }
  for (const v1::Machine& machine : message.machines()) {
    TRY(apply_machine(chunk, machine, *state.content));
  }
  for (const v1::LinkedConduit& conduit : message.links()) apply_links(chunk, conduit);
  return {};
}

Result<> apply_delta(MirrorState& state, const v1::Delta& delta) {
  TRY(advance_clock(state, delta.tick()));
  Suspects suspects;
  for (const v1::ChunkPosition& chunk : delta.dropped()) {
    forget_chunk(state, decode(chunk), suspects);
  }
  for (const v1::Network& network : delta.networks()) TRY(apply_network(state, network, suspects));
  for (const v1::Chunk& chunk : delta.chunks()) TRY(apply_chunk(state, chunk, suspects));
  forget_unnamed(state, suspects);
  return {};
}

Result<> apply_reply(MirrorState& state, const v1::Reply& reply) {
  if (reply.has_joined()) {
    TRY(validate(reply.joined().content()));
    // A redirect joins again unasked, which must not spoil a program's references to the content.
    const v1::Content& content = reply.joined().content();
    const bool is_same = content.SerializeAsString() == state.content->SerializeAsString();
    state = {.world = reply.joined().world(),
             .content = is_same ? state.content : std::make_shared<v1::Content>(content)};
  }
  return advance_clock(state, reply.tick());
}

}  // namespace

Result<> apply_snapshot(MirrorState& state, const v1::Snapshot& snapshot) {
  const ChunkPos position = decode(snapshot.chunk().position());
  if (state.content->types().empty()) return nonsense("a snapshot came before a join");
  TRY(advance_clock(state, snapshot.tick()));
  Suspects suspects;
  forget_chunk(state, position, suspects);
  if (inside_world(position)) state.chunks.try_emplace(position);
  for (const v1::Network& network : snapshot.networks()) {
    TRY(apply_network(state, network, suspects));
  }
  TRY(apply_chunk(state, snapshot.chunk(), suspects));
  forget_unnamed(state, suspects);
  return {};
}

Result<> Mirror::apply(const v1::ServerMessage& message) {
  MirrorState& state = *state_;
  switch (message.message_case()) {
    case v1::ServerMessage::kReply: return apply_reply(state, message.reply());
    case v1::ServerMessage::kSnapshot: return apply_snapshot(state, message.snapshot());
    case v1::ServerMessage::kDelta: return apply_delta(state, message.delta());
    case v1::ServerMessage::kClock:
      state.frozen = message.clock().frozen();
      return advance_clock(state, message.clock().tick());
    default: return {};
  }
}

}  // namespace busbar::client

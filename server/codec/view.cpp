#include "server/codec/view.hpp"

#include <algorithm>
#include <bit>

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/state/bodies.hpp"

namespace busbar::codec {

Label label_of(const World& world, uint32_t index, topology::Anchor anchor) {
  const NetworkId network = world.topology.network_at(anchor);
  return {index, network, world.networks[network].serial, anchor};
}

void encode_box(Box box, v1::Box& out) {
  encode(box.low, *out.mutable_low());
  encode(box.high, *out.mutable_high());
}

void encode_extent(Extent extent, v1::Position& out) {
  encode(Position{extent.x, extent.y, extent.z}, out);
}

void encode_content(const Content& content, v1::Content& out) {
  for (const Resource& resource : content.resources) {
    v1::Resource& message = *out.add_resources();
    message.set_name(resource.name);
    message.set_unit(resource.unit);
  }
  for (const BlockType& type : content.types) {
    v1::BlockType& message = *out.add_types();
    message.set_name(type.name);
    message.set_kind(static_cast<v1::BlockType::Kind>(type.kind));
    message.set_priority(type.priority);
    message.set_missing(type.missing);
    if (type.size != Extent()) encode_extent(type.size, *message.mutable_size());
    for (const PortType& port : type.ports) {
      v1::BlockType::Port& entry = *message.add_ports();
      entry.set_use(static_cast<v1::BlockType::Port::Use>(port.use));
      entry.set_resource(port.resource);
      entry.set_rate(port.rate);
      entry.set_capacity(port.capacity);
    }
  }
}

void encode_blocks(const Section* section, v1::Section::Blocks& out) {
  absl::flat_hash_map<uint32_t, uint32_t> palette;
  const auto add_run = [&](Block block, uint32_t length) {
    const auto [entry, is_new] =
        palette.try_emplace(std::bit_cast<uint32_t>(block), palette.size());
    if (is_new) encode(block, *out.add_palette());
    out.add_runs(entry->second);
    out.add_runs(length);
  };
  std::array<Block, section_volume> blocks;
  if (section != nullptr) {
    section->for_each_group({}, [&](Selection group, Block block) {
      for_each_position(group, [&](Position at) { blocks[index_in_section(at)] = block; });
    });
  }
  Block current;
  uint32_t start = 0;
  for (uint32_t index = 0; index < section_volume; ++index) {
    const Block block = blocks[index];
    if (block == current) continue;
    if (index > start) add_run(current, index - start);
    current = block;
    start = index;
  }
  add_run(current, section_volume - start);
}

void encode_labels(std::span<const Label> labels, v1::Section::Labels& out) {
  for (const Label& label : labels) {
    out.add_indices(label.index);
    out.add_networks(label.serial);
  }
}

std::vector<Position> machine_places(const World& world, ChunkPos chunk) {
  const Chunk& loaded = world.chunks.at(chunk);
  std::vector<Position> places;
  places.reserve(loaded.machines.size());
  for (const auto& [position, id] : loaded.machines) places.push_back(position);
  for (const Box body : distinct_bodies(chunk, loaded.bodies)) {
    const Position part = overlap(body, box_of(chunk)).low;
    if (part != body.low && is_machine(world.type(block_at(world, part).type).kind))
      places.push_back(part);
  }
  return places;
}

void encode_machine(const World& world, Position place, v1::Machine& out) {
  encode(place, *out.mutable_position());
  const std::optional<MachineId> id = find_machine(world, place);
  const Box body = id ? body_of(world.machines[*id]) : body_at(world, place);
  if (body.low != body.high) encode_box(body, *out.mutable_body());
  if (!id) {
    for (size_t i = 0; i < world.type(block_at(world, place).type).ports.size(); ++i)
      out.add_ports();
    return;
  }
  const Machine& machine = world.machines[*id];
  out.set_efficiency(static_cast<uint32_t>(machine.efficiency));
  out.set_load(static_cast<uint32_t>(machine.load));
  out.set_priority(machine.priority);
  const bool holds = holds_amounts(world.type(machine.type).kind);
  for (size_t i = 0; i < machine.ports.size(); ++i) {
    v1::Machine::Port& port = *out.add_ports();
    port.set_flow(machine.ports[i].flow);
    if (!holds) continue;
    encode(machine.ports[i].level, *port.mutable_stored());
    port.set_capacity(capacity_of(world, machine, i));
  }
  if (holds) return;
  const Level& total = machine.ports[0].level;
  encode(total, *out.mutable_total());
  if (machine.last_total) {
    encode(Level{*machine.last_total - total.amount, -total.rate, total.since},
           *out.mutable_budget());
  }
}

void encode_network(const World& world, NetworkId id, v1::Network& out) {
  const Network& network = world.networks[id];
  out.set_id(network.serial);
  out.set_type(network.type);
  out.set_size(world.topology.size(id));
  encode(world.topology.root(id), *out.mutable_root());
  encode(network.pool, *out.mutable_pool());
  const auto [supply, demand, flow] = network.activity;
  if (supply != 0) encode(supply, *out.mutable_supply());
  if (demand != 0) encode(demand, *out.mutable_demand());
  if (flow != 0) encode(flow, *out.mutable_flow());
}

void encode_snapshot(const World& world, ChunkPos chunk, v1::Snapshot& out) {
  out.set_tick(world.tick);
  v1::Chunk& message = *out.mutable_chunk();
  encode(chunk, *message.mutable_position());

  const Chunk& loaded = world.chunks.at(chunk);
  absl::flat_hash_set<NetworkId> networks;
  for (const SectionSlot& slot : loaded.sections) {
    v1::Section& section = *message.add_sections();
    section.set_y(slot.y >> 4);
    encode_blocks(slot.blocks.get(), *section.mutable_blocks());
    std::vector<Label> labels;
    for (const topology::Piece& piece : world.topology.pieces(origin_of(chunk, slot)))
      labels.push_back(label_of(world, index_in_section(piece.lowest), piece.anchor));
    encode_labels(labels, *section.mutable_labels());
    for (const Label& label : labels) {
      if (networks.insert(label.network).second)
        encode_network(world, label.network, *out.add_networks());
    }
  }
  for (const Position place : machine_places(world, chunk)) {
    encode_machine(world, place, *message.add_machines());
  }
}

void encode_why(const Content& content, const Explanation& why, v1::Why& out) {
  out.set_cause(static_cast<v1::Why::Cause>(why.cause));
  out.set_message(why.message);
  encode(why.place, *out.mutable_position());
  if (why.resource) out.set_resource(content.resources[*why.resource].name);
  encode(why.amount, *out.mutable_amount());
}

void encode_event(const Event& event, v1::Event& out) {
  out.set_name(std::string(event.name()));
  out.set_tick(event.tick);
  if (const auto* box = std::get_if<Box>(&event.source)) encode(box->low, *out.mutable_block());
  if (const auto* chunk = std::get_if<ChunkPos>(&event.source))
    encode(*chunk, *out.mutable_chunk());
  if (const auto* network = std::get_if<NetworkSource>(&event.source))
    encode(network->conduit, *out.mutable_network());
  for (const auto& [name, value] : event.arguments) {
    v1::Property& argument = *out.add_arguments();
    argument.set_name(std::string(name));
    argument.set_value(to_string(value));
  }
}

void encode_history(std::span<const Sample> samples, v1::History& out) {
  for (const Sample& sample : samples) {
    v1::History::Sample& message = *out.add_samples();
    message.set_tick(sample.tick);
    encode(sample.mean.supply, *message.mutable_supply());
    encode(sample.mean.demand, *message.mutable_demand());
    encode(sample.mean.flow, *message.mutable_flow());
    encode(sample.pool, *message.mutable_pool());
  }
}

}  // namespace busbar::codec

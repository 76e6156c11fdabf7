#include "server/codec/view.hpp"

#include <bit>

#include "common/hash_map.hpp"

namespace busbar::codec {

void encode_box(Box box, v1::Box& out) {
  encode(box.low, *out.mutable_low());
  encode(box.high, *out.mutable_high());
}

void encode_extent(Extent extent, v1::Position& out) {
  encode(Position{extent.x, extent.y, extent.z}, out);
}

void encode_content(const Content& content, v1::Content& out) {
  out.set_no_direct_contacts(!content.direct_contacts);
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
    message.set_reach(type.reach);
    message.set_covers(type.covers);
    message.set_surplus(type.surplus);
    if (type.tank > 1) message.set_tank(type.tank);
    for (const std::string& alias : type.aliases) message.add_aliases(alias);
    if (type.size != Extent()) encode_extent(type.size, *message.mutable_size());
    for (const PortType& port : type.ports) {
      v1::BlockType::Port& entry = *message.add_ports();
      entry.set_use(static_cast<v1::BlockType::Port::Use>(port.use));
      entry.set_resource(port.resource);
      entry.set_rate(port.rate);
      entry.set_capacity(port.capacity);
      if (port.discharge_rate) entry.set_discharge_rate(*port.discharge_rate);
    }
  }
}

void encode_block(const Content& content, Block block, v1::Block& out) {
  content.types[block.type].kind == Kind::conduit ? encode_conduit(block, out) : encode(block, out);
}

void encode_link_ends(const Simulation& world, Position conduit, v1::LinkedConduit& out) {
  encode(conduit, *out.mutable_position());
  for (const Position far_end : world.links_at(conduit)) encode(far_end, *out.add_far_ends());
}

void encode_blocks(const Content& content, const Section* section, v1::Section::Blocks& out) {
  HashMap<uint32_t, uint32_t> palette;
  const auto add_run = [&](Block block, uint32_t length) {
    const auto [entry, is_new] =
        palette.try_emplace(std::bit_cast<uint32_t>(block), palette.size());
    if (is_new) encode_block(content, block, *out.add_palette());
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

Result<Drive> decode_drive(const v1::Drive& message) {
  const int count = message.values_size();
  if (message.positions_size() != 3 * count || message.figures_size() != count)
    return invalid("a drive needs three coordinates and a figure for each of its values");
  Drive drive;
  drive.inputs.reserve(count);
  for (int i = 0; i < count; ++i) {
    if (!v1::Drive::Figure_IsValid(message.figures(i)))
      return fail(ErrorCode::unsupported, "unknown figure");
    drive.inputs.push_back(
        {{message.positions(3 * i), message.positions(3 * i + 1), message.positions(3 * i + 2)},
         static_cast<Figure>(message.figures(i)),
         message.values(i)});
  }
  return drive;
}

void encode_flows(std::span<const MachineFlow> flows, v1::Flows& out) {
  for (const auto& [position, resource, flow] : flows) {
    for (const int32_t coordinate : {position.x, position.y, position.z})
      out.add_positions(coordinate);
    out.add_resources(resource);
    out.add_amounts(flow);
  }
}

void encode_labels(std::span<const Label> labels, v1::Section::Labels& out) {
  for (const Label& label : labels) {
    out.add_indices(label.index);
    out.add_networks(label.serial);
  }
}

void encode_machine(const Simulation& world, Position place, v1::Machine& out) {
  encode(place, *out.mutable_position());
  const MachineStatus machine = world.machine(place);
  if (machine.body.low != machine.body.high) encode_box(machine.body, *out.mutable_body());
  const BlockType& type = world.content().types[machine.type];
  for (size_t i = 0; i < type.ports.size(); ++i) out.add_ports();
  if (machine.ports.empty()) return;

  out.set_efficiency(static_cast<uint32_t>(machine.efficiency));
  out.set_load(machine.settings.load);
  out.set_priority(machine.settings.priority);
  if (machine.settings.pace) out.set_pace(*machine.settings.pace);
  if (machine.settings.charge_rate) out.set_charge_rate(*machine.settings.charge_rate);
  if (machine.settings.discharge_rate) out.set_discharge_rate(*machine.settings.discharge_rate);
  for (int i = 0; const auto& [flow, level, capacity] : machine.ports) {
    v1::Machine::Port& port = *out.mutable_ports(i++);
    port.set_flow(flow);
    if (!holds_amounts(type.kind)) continue;
    encode(level, *port.mutable_stored());
    port.set_capacity(capacity);
  }
  if (counts_amounts(type.kind)) encode(machine.ports[0].level, *out.mutable_total());
  if (machine.budget) encode(*machine.budget, *out.mutable_budget());
}

void encode_network(const NetworkStatus& network, v1::Network& out) {
  out.set_id(network.serial);
  out.set_type(network.type);
  out.set_size(network.size);
  encode(network.root, *out.mutable_root());
  encode(network.pool, *out.mutable_pool());
  const auto [supply, demand, flow] = network.activity;
  if (supply != 0) encode(supply, *out.mutable_supply());
  if (demand != 0) encode(demand, *out.mutable_demand());
  if (flow != 0) encode(flow, *out.mutable_flow());
  if (network.unmet != 0) encode(network.unmet, *out.mutable_unmet());
}

void encode_snapshot(const Simulation& world, ChunkPos chunk, v1::Snapshot& out) {
  out.set_tick(world.tick());
  v1::Chunk& message = *out.mutable_chunk();
  encode(chunk, *message.mutable_position());

  HashSet<NetworkId> networks;
  for (const SectionSlot& slot : world.chunk(chunk).sections) {
    v1::Section& section = *message.add_sections();
    section.set_y(slot.y >> 4);
    encode_blocks(world.content(), slot.blocks.get(), *section.mutable_blocks());
    std::vector<Label> labels;
    for (const Piece& piece : world.pieces(origin_of(chunk, slot)))
      labels.push_back(world.label(index_in_section(piece.lowest), piece.anchor));
    encode_labels(labels, *section.mutable_labels());
    for (const Label& label : labels) {
      if (networks.insert(label.network).second)
        encode_network(world.network(label.network), *out.add_networks());
    }
  }
  for (const Position place : world.machines_in(chunk)) {
    encode_machine(world, place, *message.add_machines());
  }
  for (std::optional<Position> last; const LongLink link : world.links_in(chunk)) {
    if (std::exchange(last, link.a) != link.a)
      encode_link_ends(world, link.a, *message.add_links());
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

void encode_history(const NetworkStatus& network, std::span<const Sample> samples,
                    v1::History& out) {
  for (const Sample& sample : samples) {
    v1::History::Sample& message = *out.add_samples();
    message.set_tick(sample.tick);
    encode(sample.mean.supply, *message.mutable_supply());
    encode(sample.mean.demand, *message.mutable_demand());
    encode(sample.mean.flow, *message.mutable_flow());
    encode(sample.pool, *message.mutable_pool());
    if (sample.stored != 0) encode(sample.stored, *message.mutable_stored());
  }
  out.set_formed_at(network.formed_at);
  if (network.stores.capacity == 0) return;
  encode(network.stores.level, *out.mutable_stored());
  encode(network.stores.capacity, *out.mutable_storage_capacity());
}

void encode_bottlenecks(const Content& content, std::span<const Hindrance> worst,
                        v1::Bottlenecks& out) {
  for (const Hindrance& each : worst) {
    v1::Bottlenecks::Bottleneck& message = *out.add_bottlenecks();
    message.set_cause(static_cast<v1::Why::Cause>(each.cause));
    encode(each.place, *message.mutable_position());
    message.set_resource(content.resources[each.resource].name);
    encode(each.cost, *message.mutable_cost());
    if (each.machine) encode(*each.machine, *message.mutable_machine());
  }
}

}  // namespace busbar::codec

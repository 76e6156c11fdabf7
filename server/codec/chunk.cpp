#include "server/codec/chunk.hpp"

#include <algorithm>

#include "server/codec/blob.hpp"
#include "server/codec/placements.hpp"
#include "server/codec/view.hpp"

namespace busbar::codec {
namespace {

// The place 0 has this y. Lower places are negative, and are stored in two's complement.
constexpr int32_t y_of_first_place = -2048;

uint32_t place_of(Position p) {
  return static_cast<uint32_t>((p.y - y_of_first_place) << 8 | (p.x & 15) << 4 | (p.z & 15));
}

Result<Position> position_of(ChunkPos chunk, uint32_t place) {
  const auto bits = static_cast<int32_t>(place);
  const int32_t y = (bits >> 8) + y_of_first_place;
  if (y < min_y || y > max_y) return malformed("it names a place outside its chunk");
  return Position{chunk.x * 16 + (bits >> 4 & 15), y, chunk.z * 16 + (bits & 15)};
}

Result<std::vector<Block>> decode_palette(const Content& content,
                                          const save::v1::Section& message) {
  std::vector<TypeId> types;
  for (const std::string& name : message.types()) types.push_back(TRY(find_type(content, name)));
  std::vector<Block> palette;
  for (const v1::Block& entry : message.blocks().palette()) {
    if (entry.type() >= types.size()) return malformed("its palette names no type");
    Block block = decode(entry);
    block.type = types[entry.type()];
    palette.push_back(block);
  }
  return palette;
}

Result<> decode_body(const v1::Box& message, ChunkImage& chunk) {
  const Box body = TRY(box_between(decode(message.low()), decode(message.high())));
  const auto [x, y, z] = size_of(body);
  const Box column = box_of(chunk.position);
  if (std::max({x, y, z}) > max_extent || !meet(body, column))
    return malformed("a large machine is out of bounds");
  const size_t before = chunk.bodies.size();
  add_body(chunk.position, chunk.bodies, body);
  if (chunk.bodies.size() - before != volume_of(overlap(body, column)))
    return malformed("large machines overlap");
  return {};
}

}  // namespace

save::v1::Section encode_section(const Content& content, ChunkPos chunk, const SectionSlot& slot) {
  save::v1::Section message;
  encode(origin_of(chunk, slot), *message.mutable_origin());
  encode_blocks(content, slot.blocks.get(), *message.mutable_blocks());
  for (v1::Block& block : *message.mutable_blocks()->mutable_palette()) {
    block.set_type(intern(*message.mutable_types(), content.types[block.type()].name));
  }
  return message;
}

Result<SectionSlot> decode_section(const Content& content, Position origin,
                                   const save::v1::Section& message) {
  if (decode(message.origin()) != origin) return malformed("it belongs elsewhere");
  const std::vector<Block> palette = TRY(decode_palette(content, message));
  const auto& runs = message.blocks().runs();
  SectionSlot slot{.y = origin.y, .blocks = std::make_shared<Section>()};
  uint32_t index = 0;
  for (int i = 0; i + 1 < runs.size(); i += 2) {
    if (runs[i] >= palette.size() || runs[i + 1] > section_volume - index) {
      return malformed("a run of blocks is out of bounds");
    }
    const uint32_t end = index + runs[i + 1];
    while (palette[runs[i]].type != air && index < end) {
      // Four indices in a row lie in one brick.
      Selection row = selection_of(position_in_section(origin, index));
      const uint32_t row_end = std::min(end, index / 4 * 4 + 4);
      while (++index < row_end) row.blocks |= bit_of(position_in_section(origin, index));
      slot.blocks->set(row, palette[runs[i]]);
    }
    index = end;
  }
  if (index != section_volume || slot.blocks->empty()) return malformed("it lacks blocks");
  return slot;
}

save::v1::Amounts encode_amounts(const Content& content, const ChunkImage& chunk) {
  save::v1::Amounts message;
  encode(chunk.position, *message.mutable_position());
  for (const SectionSlot& slot : chunk.sections) message.add_sections(slot.y);
  for (const MachineImage& machine : chunk.machines) {
    save::v1::Amounts::Machine& entry = *message.add_machines();
    entry.set_place(place_of(machine.position));
    encode_settings(machine.settings, *entry.mutable_settings());
    if (machine.total != 0) encode(machine.total, *entry.mutable_total());
  }
  for (const Holding& holding : chunk.holdings) {
    save::v1::Amounts::Holding& entry = *message.add_holdings();
    entry.set_place(place_of(holding.position));
    entry.set_use(static_cast<v1::BlockType::Port::Use>(holding.use));
    entry.set_resource(
        intern(*message.mutable_resources(), content.resources[holding.resource].name));
    encode(holding.amount, *entry.mutable_amount());
  }
  for (const Box body : distinct_bodies(chunk.position, chunk.bodies))
    encode_box(body, *message.add_bodies());
  encode_links(list_ends(chunk.links), *message.mutable_links());
  return message;
}

Result<ChunkImage> decode_amounts(const Content& content, ChunkPos chunk,
                                  const save::v1::Amounts& message) {
  if (decode(message.position()) != chunk) return malformed("it belongs elsewhere");
  ChunkImage image{.position = chunk};
  for (const int32_t y : message.sections()) {
    if (y < min_y || y > max_y || y % 16 != 0 ||
        (!image.sections.empty() && y <= image.sections.back().y)) {
      return malformed("its list of sections is out of order");
    }
    image.sections.push_back({.y = y});
  }
  for (const save::v1::Amounts::Machine& entry : message.machines()) {
    const Position position = TRY(position_of(chunk, entry.place()));
    const MachineSettings settings = TRY(decode_settings(entry.settings()));
    image.machines.push_back({position, settings, TRY(decode_amount(entry.total()))});
  }
  std::vector<ResourceId> resources;
  for (const std::string& name : message.resources())
    resources.push_back(TRY(find_resource(content, name)));
  for (const save::v1::Amounts::Holding& entry : message.holdings()) {
    if (entry.resource() >= resources.size()) return malformed("a holding names no resource");
    const Position position = TRY(position_of(chunk, entry.place()));
    image.holdings.push_back({position, static_cast<Use>(entry.use()), resources[entry.resource()],
                              TRY(decode_amount(entry.amount()))});
  }
  for (const v1::Box& entry : message.bodies()) TRY(decode_body(entry, image));
  for (const auto& [block, far_end] : TRY(decode_links(message.links()))) {
    add_end(image.links, block, far_end);
    if (chunk_of(block) != chunk || image.links[block].size() > max_links)
      return malformed("a link is out of bounds");
  }
  return image;
}

save::v1::Summary encode_summary(const Content& content, ChunkPos chunk,
                                 const ChunkSummary& summary) {
  save::v1::Summary message;
  encode(chunk, *message.mutable_position());
  message.set_digest(summary.digest);
  for (const auto& [resource, amount] : summary.stored) {
    save::v1::Summary::Stored& entry = *message.add_stored();
    entry.set_resource(content.resources[resource].name);
    encode(amount, *entry.mutable_amount());
  }
  return message;
}

Result<ChunkSummary> decode_summary(const Content& content, ChunkPos chunk,
                                    const save::v1::Summary& message) {
  if (decode(message.position()) != chunk) return malformed("it belongs elsewhere");
  ChunkSummary summary{.digest = message.digest()};
  for (const save::v1::Summary::Stored& entry : message.stored()) {
    const ResourceId resource = TRY(find_resource(content, entry.resource()));
    summary.stored.emplace_back(resource, TRY(decode_amount(entry.amount())));
  }
  return summary;
}

uint32_t intern(google::protobuf::RepeatedPtrField<std::string>& names, const std::string& name) {
  const auto index = static_cast<uint32_t>(std::ranges::find(names, name) - names.begin());
  if (std::cmp_equal(index, names.size())) *names.Add() = name;
  return index;
}

Result<Extent> decode_extent(const v1::Position& message) {
  const Position size = decode(message);
  if (!encloses(box_at({1, 1, 1}, {max_extent, max_extent, max_extent}), {size, size})) {
    return malformed("a machine's size is out of bounds");
  }
  return extent_of({{1, 1, 1}, size});
}

void encode_settings(const MachineSettings& settings, save::v1::MachineSettings& out) {
  out.set_load(static_cast<uint32_t>(settings.load));
  out.set_priority(settings.priority);
  if (settings.budget) out.set_budget(*settings.budget);
  if (settings.pace) out.set_pace(*settings.pace);
  if (settings.capacity) out.set_capacity(*settings.capacity);
  if (settings.charge_rate) out.set_charge_rate(*settings.charge_rate);
  if (settings.discharge_rate) out.set_discharge_rate(*settings.discharge_rate);
}

Result<MachineSettings> decode_settings(const save::v1::MachineSettings& message) {
  if (message.load() > max_load || message.budget() > max_budget ||
      message.capacity() > max_capacity ||
      std::max({message.pace(), message.charge_rate(), message.discharge_rate()}) > max_rate ||
      message.priority() < -max_priority || message.priority() > max_priority) {
    return malformed("a machine's settings are out of bounds");
  }
  MachineSettings settings{static_cast<int32_t>(message.load()),
                           static_cast<int16_t>(message.priority())};
  if (message.has_budget()) settings.budget = static_cast<Amount>(message.budget());
  if (message.has_pace()) settings.pace = static_cast<Amount>(message.pace());
  if (message.has_capacity()) settings.capacity = static_cast<Amount>(message.capacity());
  if (message.has_charge_rate()) settings.charge_rate = static_cast<Amount>(message.charge_rate());
  if (message.has_discharge_rate())
    settings.discharge_rate = static_cast<Amount>(message.discharge_rate());
  return settings;
}

Result<Wide> decode_amount(const v1::Total& total) {
  const Wide amount = decode(total);
  if (amount < 0 || amount > Wide{1} << 116) return malformed("an amount is out of bounds");
  return amount;
}

}  // namespace busbar::codec

#include "server/format/values.hpp"

#include <algorithm>

namespace busbar::format {
namespace {

constexpr int64_t total_base = 1'000'000'000'000'000'000;

// The format counts faces backwards, so that the default, north, takes no bytes.
constexpr uint64_t last_face = all_faces.size() - 1;

constexpr Field field_of(Face face) {
  return field::block::east + static_cast<Field>(index_of(face));
}

struct OptionalSetting {
  Field field;
  OptionalAmount MachineSettings::* member;
  Amount most;
};

constexpr std::array<OptionalSetting, 5> optional_settings{{
    {field::settings::budget, &MachineSettings::budget, max_budget},
    {field::settings::pace, &MachineSettings::pace, max_rate},
    {field::settings::capacity, &MachineSettings::capacity, max_capacity},
    {field::settings::charge_rate, &MachineSettings::charge_rate, max_rate},
    {field::settings::discharge_rate, &MachineSettings::discharge_rate, max_rate},
}};

template <typename Id>
Result<std::vector<Id>> find_all(const std::vector<std::string>& names, const Content& content,
                                 Result<Id> (*find)(const Content&, std::string_view)) {
  std::vector<Id> ids;
  for (const std::string& name : names) {
    const Result<Id> id = find(content, name);
    if (!id) return malformed(id.error().message);
    ids.push_back(*id);
  }
  return ids;
}

}  // namespace

void write_position(Writer& out, Position position) {
  out.signed_number(field::position::x, position.x);
  out.signed_number(field::position::y, position.y);
  out.signed_number(field::position::z, position.z);
}

Position read_position(Reader in) {
  return {in.sint32(field::position::x), in.sint32(field::position::y),
          in.sint32(field::position::z)};
}

void write_box(Writer& out, Box box) {
  out.message(field::box::low, write_position, box.low);
  out.message(field::box::high, write_position, box.high);
}

Box read_box(Reader in) {
  return {read_position(in.message(field::box::low)), read_position(in.message(field::box::high))};
}

void write_block(Writer& out, Block block) {
  out.number(field::block::type, block.type);
  out.number(field::block::disabled, !block.enabled);
  out.number(field::block::facing, last_face - index_of(block.facing));
  for (const Face face : all_faces)
    out.number(field_of(face), std::to_underlying(block.mode(face)));
}

Result<Block> read_block(Reader in, size_t types) {
  const uint64_t type = in.number(field::block::type);
  if (type >= types) return malformed("a block names no type");
  Block block{.type = static_cast<TypeId>(type), .enabled = !in.flag(field::block::disabled)};
  if (const uint64_t facing = in.number(field::block::facing); facing <= last_face)
    block.facing = static_cast<Face>(last_face - facing);
  for (const Face face : all_faces)
    block.set_mode(face, static_cast<FaceMode>(in.number(field_of(face)) & 3));

  // Older saves list the one-way faces of conduits apart, as the protocol does.
  for (const auto& [list, mode] : {std::pair{field::block::in_faces, FaceMode::in},
                                   std::pair{field::block::out_faces, FaceMode::out}}) {
    for (const uint64_t face : in.numbers(list)) {
      if (face <= last_face) block.set_mode(static_cast<Face>(last_face - face), mode);
    }
  }
  return block;
}

void write_chunk_position(Writer& out, ChunkPos chunk) {
  out.signed_number(field::chunk_position::x, chunk.x);
  out.signed_number(field::chunk_position::z, chunk.z);
}

Result<ChunkPos> read_chunk_position(Reader in) {
  const ChunkPos chunk{in.sint32(field::chunk_position::x), in.sint32(field::chunk_position::z)};
  if (!inside_world(chunk)) return malformed("it names a chunk outside the world");
  return chunk;
}

void write_extent(Writer& out, Extent extent) {
  write_position(out, {extent.x, extent.y, extent.z});
}

Result<Extent> read_extent(Reader in) {
  const Position size = read_position(in);
  if (!encloses(box_at({1, 1, 1}, {max_extent, max_extent, max_extent}), {size, size}))
    return malformed("a machine's size is out of bounds");
  return extent_of({{1, 1, 1}, size});
}

void write_total(Writer& out, Wide amount) {
  out.signed_number(field::total::low, static_cast<int64_t>(amount % total_base));
  out.signed_number(field::total::high, static_cast<int64_t>(amount / total_base));
}

Result<Wide> read_total(Reader in, Wide most) {
  const Wide amount =
      Wide{in.sint64(field::total::high)} * total_base + in.sint64(field::total::low);
  if (amount < 0 || amount > most) return malformed("an amount is out of bounds");
  return amount;
}

void write_settings(Writer& out, const MachineSettings& settings) {
  out.number(field::settings::load, settings.load);
  out.signed_number(field::settings::priority, settings.priority);
  for (const auto& [number, member, most] : optional_settings) {
    if (settings.*member) out.optional_number(number, *(settings.*member));
  }
}

Result<MachineSettings> read_settings(Reader in) {
  constexpr std::string_view out_of_bounds = "a machine's settings are out of bounds";
  const uint64_t load = in.number(field::settings::load);
  const int32_t priority = in.sint32(field::settings::priority);
  if (load > max_load || priority < -max_priority || priority > max_priority)
    return malformed(out_of_bounds);
  MachineSettings settings{static_cast<int32_t>(load), static_cast<int16_t>(priority)};
  for (const auto& [number, member, most] : optional_settings) {
    const std::optional<uint64_t> value = in.optional_number(number);
    if (!value) continue;
    if (std::cmp_greater(*value, most)) return malformed(out_of_bounds);
    settings.*member = static_cast<Amount>(*value);
  }
  return settings;
}

void write_link(Writer& out, LongLink link) {
  out.message(field::long_link::a, write_position, link.a);
  out.message(field::long_link::b, write_position, link.b);
}

Result<LongLink> read_link(Reader in) {
  const Position a = read_position(in.message(field::long_link::a));
  const Position b = read_position(in.message(field::long_link::b));
  if (!inside_world(a) || !inside_world(b) || a == b) return malformed("a link is out of bounds");
  return LongLink{a, b};
}

uint16_t intern(std::vector<std::string_view>& names, std::string_view name) {
  const auto index = static_cast<uint16_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) names.push_back(name);
  return index;
}

Result<std::vector<TypeId>> read_type_names(Reader in, Field field, const Content& content) {
  return find_all(in.texts(field), content, find_type);
}

Result<std::vector<ResourceId>> read_resource_names(Reader in, Field field,
                                                    const Content& content) {
  return find_all(in.texts(field), content, find_resource);
}

}  // namespace busbar::format

#include "server/format/chunk.hpp"

#include <algorithm>

#include "server/format/values.hpp"

namespace busbar::format {
namespace {

// The place 0 has this y. Lower places are negative, and are stored in two's complement.
constexpr int32_t y_of_first_place = -2048;

// No chunk stores more, not even with the whole pool of a network that spans the world.
constexpr Wide max_stored = Wide{1} << 88;

uint32_t place_of(Position p) {
  return static_cast<uint32_t>((p.y - y_of_first_place) << 8 | (p.x & 15) << 4 | (p.z & 15));
}

Result<Position> position_of(ChunkPos chunk, uint64_t place) {
  const auto bits = static_cast<int32_t>(place);
  const int32_t y = (bits >> 8) + y_of_first_place;
  const Position position{chunk.x * 16 + (bits >> 4 & 15), y, chunk.z * 16 + (bits & 15)};
  if (!inside_world(position)) return malformed("it names a place outside its chunk");
  return position;
}

Result<> check_position(Reader position, ChunkPos chunk) {
  if (TRY(read_chunk_position(position)) != chunk) return malformed("it belongs elsewhere");
  return {};
}

struct Runs {
  std::vector<Block> palette;     // In the order in which they first occur.
  std::vector<uint32_t> numbers;  // Pairs of an index into the palette and a length.
};

Runs runs_of(const Section& section) {
  std::vector<Block> blocks(section_volume);
  section.for_each_group({}, [&](Selection group, Block block) {
    for_each_position(group, [&](Position at) { blocks[index_in_section(at)] = block; });
  });
  Runs runs;
  HashMap<uint32_t, uint32_t> indices;
  for (auto start = blocks.begin(); start != blocks.end();) {
    const auto end = std::find_if(start, blocks.end(), [&](Block next) { return next != *start; });
    const auto [index, is_new] =
        indices.try_emplace(std::bit_cast<uint32_t>(*start), static_cast<uint32_t>(indices.size()));
    if (is_new) runs.palette.push_back(*start);
    runs.numbers.push_back(index->second);
    runs.numbers.push_back(static_cast<uint32_t>(end - start));
    start = end;
  }
  return runs;
}

void write_runs(Writer& out, const Runs& runs) {
  out.messages(field::blocks::palette, write_block, runs.palette);
  out.numbers(field::blocks::runs, runs.numbers);
}

void set_run(Section& section, uint32_t index, uint32_t end, Block block) {
  while (index < end) {
    // Four indices in a row lie in one brick.
    Selection row = selection_of(position_in_section({}, index));
    const uint32_t row_end = std::min(end, index / 4 * 4 + 4);
    while (++index < row_end) row.blocks |= bit_of(position_in_section({}, index));
    section.set(row, block);
  }
}

// The last chunks on the positive sides reach past the world's edge.
bool lies_inside_world(const Section& section, Position origin) {
  if (inside_world(origin + Position{15, 15, 15})) return true;
  bool inside = true;
  section.for_each_group(origin, [&](Selection group, Block /*block*/) {
    inside = inside && inside_world(box_around(group).high);
  });
  return inside;
}

void write_machine(Writer& out, const MachineImage& machine) {
  out.number(field::machine::place, place_of(machine.position));
  out.message(field::machine::settings, write_settings, machine.settings);
  if (machine.total != 0) out.message(field::machine::total, write_total, machine.total);
}

Result<MachineImage> read_machine(Reader in, ChunkPos chunk) {
  return MachineImage{TRY(position_of(chunk, in.number(field::machine::place))),
                      TRY(read_settings(in.message(field::machine::settings))),
                      TRY(read_total(in.message(field::machine::total)))};
}

void write_holding(Writer& out, const Holding& holding, uint16_t resource) {
  out.number(field::holding::place, place_of(holding.position));
  out.number(field::holding::use, std::to_underlying(holding.use));
  out.number(field::holding::resource, resource);
  out.message(field::holding::amount, write_total, holding.amount);
}

constexpr Wide max_held(Use use) {
  if (use == Use::conducts) return max_stored;
  return use == Use::stores ? max_capacity : max_rate * max_tank;
}

Result<Holding> read_holding(Reader in, ChunkPos chunk, const std::vector<ResourceId>& resources) {
  const uint64_t resource = in.number(field::holding::resource);
  if (resource >= resources.size()) return malformed("a holding names no resource");
  const auto use = static_cast<Use>(in.number(field::holding::use));
  return Holding{TRY(position_of(chunk, in.number(field::holding::place))), use,
                 resources[static_cast<size_t>(resource)],
                 TRY(read_total(in.message(field::holding::amount), max_held(use)))};
}

TypeId type_at(const ChunkImage& chunk, Position position) {
  const int32_t y = section_of(position).y;
  const auto slot = std::ranges::lower_bound(chunk.sections, y, {}, &SectionSlot::y);
  return slot != chunk.sections.end() && slot->y == y ? slot->blocks->at(position).type : air;
}

Result<> read_body(Reader in, ChunkImage& chunk) {
  const Box body = read_box(in);
  const Box column = box_of(chunk.position);
  if (!inside_world(body.low) || !inside_world(body.high) || !meet(body, column) ||
      !encloses(box_at(body.low, {max_extent, max_extent, max_extent}), body)) {
    return malformed("a large machine is out of bounds");
  }
  const Box part = overlap(body, column);
  const TypeId type = type_at(chunk, part.low);
  bool is_filled = type != air;
  for_each_position(part,
                    [&](Position at) { is_filled = is_filled && type_at(chunk, at) == type; });
  if (!is_filled) return malformed("a large machine lacks some of its blocks");

  const size_t before = chunk.bodies.size();
  add_body(chunk.position, chunk.bodies, body);
  if (chunk.bodies.size() - before != volume_of(part)) return malformed("large machines overlap");
  return {};
}

void write_stored(Writer& out, std::string_view resource, Wide amount) {
  out.text(field::stored::resource, resource);
  out.message(field::stored::amount, write_total, amount);
}

}  // namespace

void write_section(Writer& out, const Content& content, ChunkPos chunk, const SectionSlot& slot) {
  Runs runs = runs_of(*slot.blocks);
  std::vector<std::string_view> types;
  for (Block& block : runs.palette) block.type = intern(types, content.types[block.type].name);
  out.message(field::section::origin, write_position, origin_of(chunk, slot));
  out.texts(field::section::types, types);
  out.message(field::section::blocks, write_runs, runs);
}

Result<SectionSlot> read_section(Reader in, const Content& content, Position origin) {
  if (read_position(in.message(field::section::origin)) != origin)
    return malformed("it belongs elsewhere");
  const std::vector<TypeId> types = TRY(read_type_names(in, field::section::types, content));
  const Reader blocks = in.message(field::section::blocks);
  std::vector<Block> palette = TRY(blocks.list(field::blocks::palette, read_block, types.size()));
  for (Block& block : palette) block.type = types[block.type];

  SectionSlot slot{.y = origin.y, .blocks = std::make_shared<Section>()};
  const std::vector<uint64_t> runs = blocks.numbers(field::blocks::runs);
  uint32_t index = 0;
  for (size_t i = 0; i + 1 < runs.size(); i += 2) {
    if (runs[i] >= palette.size() || runs[i + 1] > section_volume - index)
      return malformed("a run of blocks is out of bounds");
    const Block block = palette[static_cast<size_t>(runs[i])];
    const uint32_t end = index + static_cast<uint32_t>(runs[i + 1]);
    if (block.type != air) set_run(*slot.blocks, index, end, block);
    index = end;
  }
  if (index != section_volume || slot.blocks->empty()) return malformed("it lacks blocks");
  if (!lies_inside_world(*slot.blocks, origin)) return malformed("it reaches out of the world");
  return slot;
}

void write_amounts(Writer& out, const Content& content, const ChunkImage& chunk) {
  std::vector<int64_t> heights;
  std::ranges::transform(chunk.sections, std::back_inserter(heights), &SectionSlot::y);
  std::vector<std::string_view> resources;
  const auto index_of_resource = [&](const Holding& holding) {
    return intern(resources, content.resources[holding.resource].name);
  };
  std::ranges::for_each(chunk.holdings, index_of_resource);

  out.message(field::amounts::position, write_chunk_position, chunk.position);
  out.signed_numbers(field::amounts::sections, heights);
  out.texts(field::amounts::resources, resources);
  out.messages(field::amounts::machines, write_machine, chunk.machines);
  for (const Holding& holding : chunk.holdings)
    out.message(field::amounts::holdings, write_holding, holding, index_of_resource(holding));
  out.messages(field::amounts::bodies, write_box, distinct_bodies(chunk.position, chunk.bodies));
  out.messages(field::amounts::links, write_link, list_ends(chunk.links));
}

Result<std::vector<Position>> read_section_origins(Reader in, ChunkPos chunk) {
  TRY(check_position(in.message(field::amounts::position), chunk));
  std::vector<Position> origins;
  for (const int64_t y : in.signed_numbers(field::amounts::sections)) {
    if (y < min_y || y > max_y || y % 16 != 0 || (!origins.empty() && y <= origins.back().y))
      return malformed("its list of sections is out of order");
    origins.push_back(origin_of(chunk, {.y = static_cast<int32_t>(y)}));
  }
  return origins;
}

Result<ChunkImage> read_amounts(Reader in, const Content& content, ChunkPos chunk,
                                std::vector<SectionSlot> sections) {
  ChunkImage image{chunk, std::move(sections)};
  const auto resources = TRY(read_resource_names(in, field::amounts::resources, content));
  image.machines = TRY(in.list(field::amounts::machines, read_machine, chunk));
  image.holdings = TRY(in.list(field::amounts::holdings, read_holding, chunk, resources));
  for (const Reader body : in.messages(field::amounts::bodies)) TRY(read_body(body, image));
  for (const auto& [block, far_end] : TRY(in.list(field::amounts::links, read_link))) {
    add_end(image.links, block, far_end);
    if (chunk_of(block) != chunk || image.links[block].size() > max_links)
      return malformed("a link is out of bounds");
  }
  return image;
}

void write_summary(Writer& out, const Content& content, ChunkPos chunk,
                   const ChunkSummary& summary) {
  out.message(field::summary::position, write_chunk_position, chunk);
  out.fixed64(field::summary::digest, summary.digest);
  for (const auto& [resource, amount] : summary.stored)
    out.message(field::summary::stored, write_stored, content.resources[resource].name, amount);
}

Result<ChunkSummary> read_summary(Reader in, const Content& content, ChunkPos chunk) {
  TRY(check_position(in.message(field::summary::position), chunk));
  ChunkSummary summary{.digest = in.fixed64(field::summary::digest)};
  for (const Reader stored : in.messages(field::summary::stored)) {
    const Result<ResourceId> resource =
        find_resource(content, stored.text(field::stored::resource));
    if (!resource) return malformed(resource.error().message);
    summary.stored.emplace_back(*resource,
                                TRY(read_total(stored.message(field::stored::amount), max_stored)));
  }
  return summary;
}

}  // namespace busbar::format

#include "tests/simulation/kit/random_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/state/blocks.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

RandomEdit fill_edit(Box box, const std::string& what) {
  return {fmt::format("fill {} {} {}", to_string(box.low), to_string(box.high), what),
          [=](Inspected& world) { put(world, box, what); }};
}

RandomEdit set_edit(Position position, const std::string& property, const std::string& value) {
  return {fmt::format("set {} {} {}", to_string(position), property, value), [=](Inspected& world) {
            std::ignore = apply_as_host(world, SetProperty{position, property, value});
          }};
}

}  // namespace

Position RandomEdits::position() {
  const auto between = [&](int32_t low, int32_t high) {
    return low + static_cast<int32_t>(below(high - low + 1));
  };
  const auto [low, high] = arena_;
  return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
}

// Mostly a block, sometimes a line or a sheet, and seldom a solid.
Box RandomEdits::box() {
  const Position a = position();
  Position b = position();
  for (const auto axis : {&Position::x, &Position::y, &Position::z}) {
    if (below(4) != 0) b.*axis = a.*axis;
  }
  return box_between(a, b).value();
}

std::string RandomEdits::part_of(Wide whole) {
  return format_amount(whole * std::min<int64_t>(below(1200), 997) / 997);
}

std::pair<std::string, std::string> RandomEdits::setting(const Inspected& world, TypeId id) {
  const BlockType& type = world->type(id);
  const bool conducts = type.kind == Kind::conduit;
  const PortType port = pick(type.ports);
  switch (below(conducts ? 3 : 6)) {
    case 0: return {"enabled", below(3) == 0 ? "false" : "true"};
    case 1:
      return {std::string(pick(face_names)),
              std::string(conducts ? pick(std::array{"both", "off"}) : pick(face_mode_names))};
    case 3: return {"priority", std::to_string(below(3) - 1)};
    case 4: return {"load", part_of(unit)};
    default: break;
  }
  if (!conducts && !holds_amounts(type.kind)) {
    return {"budget", below(5) == 0 ? "none" : part_of(Wide{port.rate} * 60)};
  }
  return {"stored." + world->content->resources[port.resource].name,
          part_of(capacity_for(type, port.resource, unit, world->scales[id]))};
}

RandomEdit RandomEdits::placement(const Inspected& world, Box where) {
  constexpr std::array conduits{"wire", "wire", "wire", "cable", "cable", "tube", "pipe", "tank"};
  const Content& content = *world->content;
  std::string what = below(2) == 0 ? pick(conduits) : pick(content.types).name;
  const TypeId type = find_type(content, what).value();
  if (world->type(type).size != Extent()) {
    where.high = where.low;
    what += fmt::format(" facing={}", pick(face_names));
  }
  if (world->type(type).kind != Kind::inert && below(2) == 0) {
    const auto [property, value] = setting(world, type);
    what += fmt::format(" {}={}", property, value);
  }
  return fill_edit(where, what);
}

RandomEdit RandomEdits::change(const Inspected& world) {
  const Position where = position();
  const TypeId type = block_at(world, where).type;
  if (world->type(type).kind == Kind::inert) return placement(world, {where, where});
  const auto [property, value] = setting(world, type);
  return set_edit(where, property, value);
}

RandomEdit RandomEdits::exchange(const Inspected& world) {
  const Position where = position();
  const BlockType& type = world->type(block_at(world, where).type);
  if (type.kind != Kind::conduit && type.kind != Kind::storage) return change(world);
  const PortType port = pick(type.ports);
  const bool inward = below(2) == 0;
  const Transfer request{where, inward ? Transfer::Direction::insert : Transfer::Direction::extract,
                         below(2 * port.rate), world->content->resources[port.resource].name};
  return {fmt::format("{} {} {} {}", inward ? "insert" : "extract", to_string(where),
                      format_amount(request.amount), request.resource),
          [=](Inspected& target) { std::ignore = apply_as_host(target, request); }};
}

RandomEdit RandomEdits::rescale(const Inspected& world) {
  const auto type = static_cast<TypeId>(below(std::ssize(world->content->types)));
  const Amount factor = pick(std::array<Amount, 5>{0, 1, 333, unit, unit});
  return {fmt::format("scale {} {}", world->type(type).name, format_amount(factor)),
          [=](Inspected& target) {
            std::ignore = apply_as_host(target, Scale{target->type(type).name, factor});
          }};
}

RandomEdit RandomEdits::pinning(bool pinned) {
  const ChunkPos chunk = chunk_of(position());
  if (!pinned) {
    return {"chunk unpin " + to_string(chunk), [=](Inspected& world) { unpin(world, {chunk}); }};
  }
  return {"chunk pin " + to_string(chunk),
          [=](Inspected& world) { pin(world, {&chunk, 1}).value(); }};
}

RandomEdit RandomEdits::any(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 30) return placement(world, box());
  if (percent < 40) return cut();
  if (percent < 72) return change(world);
  if (percent < 86) return exchange(world);
  if (percent < 92) return rescale(world);
  return pinning(percent < 97);
}

RandomEdit RandomEdits::cut() {
  const int64_t percent = below(100);
  if (percent < 50) return fill_edit(box(), "air");
  if (percent < 60) return pinning(false);
  const Position where = position();
  return percent < 80 ? set_edit(where, "enabled", "false")
                      : set_edit(where, std::string(pick(face_names)), "off");
}

std::vector<RandomEdit> RandomEdits::factory(const Inspected& world) {
  std::vector<RandomEdit> edits;
  for (const Position where : positions_in(arena_)) {
    edits.push_back(placement(world, {where, where}));
  }
  return edits;
}

RandomEdit RandomEdits::run_of_machines(const Inspected& world, Box where) {
  std::string what = pick(std::array{"source", "source", "sink", "sink", "sink", "cell", "cell"});
  if (below(3) == 0) {
    const auto [property, value] = setting(world, find_type(*world->content, what).value());
    what += fmt::format(" {}={}", property, value);
  }
  return fill_edit(where, what);
}

std::vector<RandomEdit> RandomEdits::grid(const Inspected& world) {
  const auto [low, high] = arena_;
  std::vector<RandomEdit> edits{fill_edit(arena_, "cable")};
  const bool has_spurs = below(3) == 0;
  for (int32_t z = low.z; z <= high.z; ++z) {
    const bool conducts = (z - low.z) % 3 == 1;
    if (conducts && has_spurs)
      edits.push_back(fill_edit({{low.x + 1, low.y, z}, {high.x, high.y, z}}, "wire"));
    for (int32_t x = low.x + 1; !conducts && x <= high.x;) {
      const int32_t last = std::min(x + static_cast<int32_t>(below(12)), high.x);
      edits.push_back(run_of_machines(world, {{x, low.y, z}, {last, high.y, z}}));
      x = last + 1;
    }
  }
  return edits;
}

RandomEdit RandomEdits::on_grid(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 35) return any(world);
  if (percent < 60) return change(world);
  if (percent < 70) return rescale(world);
  if (percent < 80) return pinning(true);
  const Position where = position();
  const bool conducts = where.x == arena_.low.x || (where.z - arena_.low.z) % 3 == 1;
  return conducts ? fill_edit({where, where}, "cable") : run_of_machines(world, {where, where});
}

}  // namespace busbar

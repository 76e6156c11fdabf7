#include "tests/simulation/kit/random_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/state/survey.hpp"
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

std::string move_command(Box box, Position destination) {
  return fmt::format("move {} {} {}", to_string(box.low), to_string(box.high),
                     to_string(destination));
}

RandomEdit one_after_another(const std::vector<RandomEdit>& edits) {
  std::string lines;
  for (const RandomEdit& edit : edits) lines += (lines.empty() ? "" : "\n") + edit.command;
  return {lines, [=](Inspected& world) {
            for (const RandomEdit& edit : edits) edit.apply(world);
          }};
}

RandomEdit restoring_contents(bool restores) {
  return {fmt::format("world option restore_contents {}", restores), [=](Inspected& world) {
            apply_as_host(world, SetOption{&WorldOptions::restore_contents, restores}).value();
          }};
}

}  // namespace

RandomEdit command_edit(const std::string& line) {
  return {line, [edit = parse_edit(line).value()](Inspected& world) {
            std::ignore = apply_as_host(world, edit);
          }};
}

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

Amount RandomEdits::below_or_all(Wide whole) {
  return static_cast<Amount>(whole * std::min<int64_t>(below(1200), 997) / 997);
}

std::string RandomEdits::part_of(Wide whole) { return format_amount(below_or_all(whole)); }

std::pair<std::string, std::string> RandomEdits::setting(const Inspected& world, TypeId id) {
  const BlockType& type = world->type(id);
  const bool conducts = type.kind == Kind::conduit;
  const PortType port = pick(type.ports);
  switch (below(conducts ? 3 : 6)) {
    case 0: return {"enabled", below(3) == 0 ? "false" : "true"};
    case 1: return {std::string(pick(face_names)), std::string(pick(face_mode_names))};
    case 3: return {"priority", std::to_string(below(3) - 1)};
    case 4: return {"load", part_of(unit)};
    default: break;
  }
  if (counts_amounts(type.kind) && below(2) == 0) return {"pace", part_of(port.rate)};
  if (is_simple_storage(type) && below(3) == 0) {
    if (below(2) == 0) return {"capacity", part_of(port.capacity)};
    return {pick(std::array{"charge_rate", "discharge_rate"}), part_of(port.rate)};
  }
  if (!conducts && !holds_amounts(type.kind)) {
    return {"budget", below(5) == 0 ? "none" : part_of(Wide{port.rate} * 60)};
  }
  return {"stored." + world->content->resources[port.resource].name,
          part_of(capacity_for(type, port.resource, {}, world->scales[id]))};
}

RandomEdit RandomEdits::placement(const Inspected& world, Box where) {
  constexpr std::array conduits{"wire", "wire", "wire", "cable", "cable", "cable",
                                "tube", "pipe", "tank", "pylon", "pole"};
  const Content& content = *world->content;
  // Without enough of these, little would flow.
  constexpr std::array staples{"source", "source", "source", "spring", "sink", "cell"};
  std::string what = below(2) == 0   ? pick(conduits)
                     : below(4) == 0 ? pick(staples)
                                     : pick(content.types).name;
  const TypeId type = find_type(content, what).value();
  if (world->type(type).size != Extent()) {
    where.high = where.low;
    what += fmt::format(" facing={}", pick(face_names));
  }
  if (world->type(type).kind == Kind::conduit && below(4) == 0) {
    const std::string_view face = pick(face_names);
    what += fmt::format(" {}={}", face, pick(std::array{"in", "out"}));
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

RandomEdit RandomEdits::drive(const Inspected& world) {
  constexpr std::array names{"pace",        "budget",         "capacity",
                             "charge_rate", "discharge_rate", "stored"};
  const auto figure = below(2) == 0 ? Figure::pace : static_cast<Figure>(below(names.size()));
  const int64_t percent = pick(std::array{3, 10, 90});
  Drive drive;
  std::string command = "# driven:";
  for (const Position at : positions_in(arena_)) {
    const BlockType& type = world->type(block_at(world, at).type);
    if (type.ports.empty() || below(100) >= percent) continue;
    const PortType& port = type.ports[0];
    Wide most = std::min(port.rate * 2, max_rate);
    if (figure == Figure::budget) most *= 30;
    if (figure == Figure::capacity || figure == Figure::stored) most = port.capacity;
    const bool clears = figure != Figure::stored && below(8) == 0;
    const Amount value = clears ? DriveInput::none : below_or_all(most);
    drive.inputs.push_back({at, figure, value});
    command += fmt::format("\nset {} {} {}", to_string(at), names[std::to_underlying(figure)],
                           clears ? "none" : format_amount(value));
  }
  return {command, [=](Inspected& target) { apply_as_host(target, drive).value(); }};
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

std::vector<Position> RandomEdits::linkable_conduits(const Inspected& world) const {
  std::vector<Position> conduits = positions_in(arena_);
  std::erase_if(conduits,
                [&](Position at) { return world->type(peek(world, at).type).reach == 0; });
  return conduits;
}

std::string RandomEdits::link(const Inspected& world) {
  const std::vector<Position> conduits = linkable_conduits(world);
  const auto end = [&] { return conduits.empty() || below(20) == 0 ? position() : pick(conduits); };
  const Position from = end();
  return fmt::format("link {} {}", to_string(from), to_string(end()));
}

std::string RandomEdits::unlink(const Inspected& world) {
  std::vector<LongLink> links;
  for (const Position near : linkable_conduits(world)) {
    for (const Position far : world.links_at(near)) links.push_back({near, far});
  }
  if (links.empty() || below(10) == 0) return "un" + link(world);
  const auto [near, far] = pick(links);
  return fmt::format("unlink {} {}", to_string(near), to_string(far));
}

std::string RandomEdits::move() {
  const Box chosen = below(3) == 0 ? hull(box(), box()) : box();
  return move_command(chosen, position());
}

// The arena is often full, so it mostly breaks what is in the way first.
RandomEdit RandomEdits::move_within(const Inspected& world) {
  const Box chosen = hull(box(), box());
  const Box whole = hull(chosen, occupants(world, selections_of(chosen)).bounds().value_or(chosen));
  const Position last = higher_of(arena_.high - (whole.high - whole.low), arena_.low);
  const Position destination = lower_of(position(), last);

  std::vector<RandomEdit> edits;
  const Position offset = destination - whole.low;
  const bool clears = below(4) != 0;
  for (const Position from : positions_in(chosen)) {
    const Box to{from + offset, from + offset};
    if (clears && !meet(to, whole) && peek(world, from).type != air &&
        peek(world, to.low).type != air)
      edits.push_back(fill_edit(to, "air"));
  }
  edits.push_back(command_edit(move_command(chosen, destination)));
  return one_after_another(edits);
}

RandomEdit RandomEdits::any(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 28) return placement(world, box());
  if (percent < 37) return cut(world);
  if (percent < 57) return change(world);
  if (percent < 62) return drive(world);
  if (percent < 73) return command_edit(link(world));
  if (percent < 76) return move_within(world);
  if (percent < 87) return exchange(world);
  if (percent < 92) return rescale(world);
  return pinning(percent < 97);
}

RandomEdit RandomEdits::any_or_revert(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 80) return any(world);
  if (percent < 91) return command_edit("undo");
  if (percent < 95) return command_edit("redo");
  if (percent < 96) return command_edit(fmt::format("rollback * 1h {} 1", to_string(position())));
  return restoring_contents(below(4) != 0);
}

RandomEdit RandomEdits::cut(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 35) return fill_edit(box(), "air");
  if (percent < 50) return command_edit(unlink(world));
  if (percent < 60) return pinning(false);
  const Position where = position();
  return percent < 80
             ? set_edit(where, "enabled", "false")
             : set_edit(where, std::string(pick(face_names)), pick(std::array{"off", "in", "out"}));
}

std::vector<RandomEdit> RandomEdits::factory(const Inspected& world) {
  std::vector<RandomEdit> edits;
  for (const Position where : positions_in(arena_)) {
    edits.push_back(placement(world, {where, where}));
  }
  return edits;
}

RandomEdit RandomEdits::diode() {
  const int32_t z = position().z;
  const std::string conduit = pick(std::array{"wire", "cable", "pole"});
  std::vector<RandomEdit> edits;
  for (int32_t x = arena_.low.x; const std::string& what : {conduit, conduit + " west=in"}) {
    const Position at{x++, arena_.low.y, z};
    edits.push_back(fill_edit({at, at}, what));
  }
  return one_after_another(edits);
}

std::vector<RandomEdit> RandomEdits::wiring(const Inspected& world) {
  std::vector<RandomEdit> edits(std::min<size_t>(linkable_conduits(world).size(), 15));
  std::ranges::generate(edits, [&] { return command_edit(link(world)); });
  return edits;
}

RandomEdit RandomEdits::run_of_machines(const Inspected& world, Box where) {
  std::string what = pick(
      std::array{"source", "source", "source", "sink", "sink", "sink", "cell", "cell", "flare"});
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

std::vector<RandomEdit> RandomEdits::base(const Inspected& world) {
  const auto [low, high] = arena_;
  std::vector<RandomEdit> edits;
  for (int32_t z = low.z; z <= high.z; ++z) {
    for (int32_t x = low.x; x <= high.x; x += 6)
      edits.push_back(run_of_machines(world, overlap(arena_, {{x, low.y, z}, {x + 5, high.y, z}})));
  }
  const std::string type = pick(std::array{"pole", "mast"});
  for (int32_t z = low.z + 1; z <= high.z; z += 3) {
    for (int32_t x = low.x + 1; x <= high.x; x += 3) {
      const Position pole{x, low.y, z};
      edits.push_back(fill_edit({pole, pole}, type));
      for (const Position other : {Position{x - 3, low.y, z}, Position{x, low.y, z - 3}}) {
        if (encloses(arena_, {other, other}) && below(5) != 0)
          edits.push_back(
              command_edit(fmt::format("link {} {}", to_string(pole), to_string(other))));
      }
    }
  }
  return edits;
}

RandomEdit RandomEdits::on_base(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 30) return any_or_revert(world);
  if (percent < 40) return change(world);
  if (percent < 48) return drive(world);
  if (percent < 60) return command_edit(link(world));
  if (percent < 72) return command_edit(unlink(world));
  if (percent < 80) return pinning(true);
  const Position where = position();
  return percent < 88 ? fill_edit({where, where}, pick(std::array{"pole", "mast"}))
                      : run_of_machines(world, {where, where});
}

RandomEdit RandomEdits::on_grid(const Inspected& world) {
  const int64_t percent = below(100);
  if (percent < 35) return any_or_revert(world);
  if (percent < 50) return change(world);
  if (percent < 62) return drive(world);
  if (percent < 70) return rescale(world);
  if (percent < 80) return pinning(true);
  const Position where = position();
  const bool conducts = where.x == arena_.low.x || (where.z - arena_.low.z) % 3 == 1;
  return conducts ? fill_edit({where, where}, "cable") : run_of_machines(world, {where, where});
}

}  // namespace busbar

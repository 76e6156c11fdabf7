#include "server/simulation/edits/blueprints.hpp"

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar::editing {
namespace {

using world::Blueprint;
using world::Box;
using world::Style;

// About the origin.
Position turn(Position p, Turning turning) {
  for (uint32_t i = 0; i < turning.quarter_turns; ++i) p = {-p.z, p.y, p.x};
  if (turning.mirror == Mirror::x) p.x = -p.x;
  if (turning.mirror == Mirror::z) p.z = -p.z;
  return p;
}

Box turn(Box box, Turning turning) {
  const Position a = turn(box.low, turning);
  const Position b = turn(box.high, turning);
  return {world::lower_of(a, b), world::higher_of(a, b)};
}

Face turn(Face face, Turning turning) {
  const Position step = turn(neighbour({}, face), turning);
  return *std::ranges::find(all_faces, step, [](Face each) { return neighbour({}, each); });
}

// What was in one brick comes to lie in up to eight.
auto turn(topology::Selection old, Turning turning, Position offset) {
  absl::InlinedVector<topology::Selection, 8> parts;
  world::for_each_position(old, [&](Position position) {
    const auto [brick, block] = world::selection_of(turn(position, turning) + offset);
    auto* part = std::ranges::find(parts, brick, &topology::Selection::brick);
    if (part == parts.end()) part = &parts.emplace_back(topology::Selection{brick, 0});
    part->blocks |= block;
  });
  return parts;
}

// A string may hold anything, so this keeps only what the type can have.
Style turn(const Style& old, TypeId id, const world::BlockType& type, Turning turning) {
  Style style{.block = Block{.type = id},
              .extent = extent_of(turn(world::box_at({}, old.extent), turning))};
  if (type.kind == world::Kind::inert) return style;
  style.block.enabled = old.block.enabled;
  for (const Face face : all_faces) {
    const FaceMode mode = old.block.mode(face);
    if (is_machine(type.kind) || mode == FaceMode::off)
      style.block.set_mode(turn(face, turning), mode);
  }
  if (!is_machine(type.kind)) return style;
  style.block.facing = turn(Face{old.block.facing}, turning);
  style.settings = old.settings;
  if (!counts_amounts(type.kind)) style.settings.budget.reset();
  return style;
}

// One that faces up or down may lie either way round.
bool has_size_of(const world::BlockType& type, const Style& style) {
  const Face facing = style.block.facing;
  const auto [x, y, z] = footprint(type, facing);
  return style.extent == world::Extent{x, y, z} ||
         ((facing == Face::up || facing == Face::down) && style.extent == world::Extent{z, y, x});
}

Box box_of(const Blueprint& blueprint) { return {{}, blueprint.size - Position{1, 1, 1}}; }

size_t bytes_of(const world::World& world, const world::OwnedName& key) {
  const auto found = world.blueprints.find(key);
  return found != world.blueprints.end() ? saved_bytes(*found->second) : 0;
}

}  // namespace

Result<Blueprint> copy_box(const world::World& world, Box box, bool trusted) {
  const std::vector<topology::Selection> area = selections_of(box);
  const world::Region blocks = occupants(world, area);
  if (blocks.size() > world::max_blueprint_blocks) {
    return fail(ErrorCode::too_large,
                fmt::format("a blueprint of {} blocks is over the limit of {}", blocks.size(),
                            world::max_blueprint_blocks),
                box.high);
  }
  box = hull(box, blocks.bounds().value_or(box));

  if (!world::fits_blueprint(size_of(box)))
    return fail(ErrorCode::too_large, "that box spans too many chunks for a blueprint", box.high);
  Blueprint blueprint{.size = size_of(box)};
  for_each_piece(survey(world, area), [&](Box piece, Style style) {
    const std::string& name = world.type(style.block.type).name;
    style.block.type =
        static_cast<TypeId>(std::ranges::find(blueprint.types, name) - blueprint.types.begin());
    if (style.block.type == blueprint.types.size()) blueprint.types.push_back(name);
    if (!trusted) style.settings = {.priority = style.settings.priority};
    append(blueprint.strokes, {world::selection_of(piece.low - box.low), style});
  });
  blueprint.strokes = compact(std::move(blueprint.strokes));
  return blueprint;
}

Box paste_box(const Blueprint& blueprint, Position at, Turning turning) {
  const Box turned = turn(box_of(blueprint), turning);
  return {at, at + turned.high - turned.low};
}

Result<world::Patch> paste_patch(const world::Content& content, const Blueprint& blueprint,
                                 Position at, Turning turning) {
  TRY(check_types(content, blueprint));
  std::vector<TypeId> types;
  types.reserve(blueprint.types.size());
  for (const std::string& name : blueprint.types) types.push_back(TRY(find_type(content, name)));
  const Position shift = at - turn(box_of(blueprint), turning).low;

  world::Strokes strokes;
  for (const world::Stroke& stroke : blueprint.strokes) {
    const TypeId id = types[stroke.style.block.type];
    const Style style = turn(stroke.style, id, content.types[id], turning);
    // Each piece's lowest corner lies the same way from where its old one is turned to.
    const Position offset = shift + turn(world::box_at({}, stroke.style.extent), turning).low;
    for (const topology::Selection& corners : turn(stroke.corners, turning, offset)) {
      strokes.push_back({corners, style});
    }
  }
  return world::Patch{compact(std::move(strokes))};
}

Result<> check_types(const world::Content& content, const Blueprint& blueprint) {
  std::vector<const world::BlockType*> types;
  std::vector<std::string_view> missing;
  for (const std::string& name : blueprint.types) {
    const auto type = std::ranges::find(content.types, name, &world::BlockType::name);
    if (type == content.types.end() || type->missing) missing.push_back(name);
    types.push_back(std::to_address(type));
  }
  if (!missing.empty()) {
    return fail(ErrorCode::not_found,
                fmt::format("the blueprint needs block types that this server lacks: {}",
                            fmt::join(missing, ", ")));
  }
  for (const world::Stroke& stroke : blueprint.strokes) {
    if (const world::BlockType& type = *types[stroke.style.block.type];
        !has_size_of(type, stroke.style)) {
      return invalid(fmt::format("the blueprint's {} has another size on this server", type.name));
    }
  }
  return {};
}

world::OwnedName name_for(const Editor& editor, std::string_view name) {
  const size_t slash = editor.is_console ? name.find('/') : std::string_view::npos;
  if (slash == std::string_view::npos) return {editor.player, lower_case(name)};
  return {lower_case(name.substr(0, slash)), lower_case(name.substr(slash + 1))};
}

Result<std::shared_ptr<const Blueprint>> find_blueprint(const world::World& world,
                                                        const Editor& editor,
                                                        std::string_view name) {
  for (const world::OwnedName& key : {name_for(editor, name), {"", lower_case(name)}}) {
    if (const auto found = world.blueprints.find(key); found != world.blueprints.end())
      return found->second;
  }
  return fail(ErrorCode::not_found, fmt::format("there is no blueprint {}", quote(name)));
}

Result<> keep_blueprint(world::World& world, const Editor& editor, std::string_view name,
                        Blueprint blueprint) {
  TRY(check_name(name, "a blueprint's name"));
  const world::OwnedName key = name_for(editor, name);
  if (const size_t most = world.limits.blueprints_per_player;
      !editor.is_console && !world.blueprints.contains(key) &&
      std::cmp_greater_equal(std::ranges::distance(owned_by(world.blueprints, key.owner)), most)) {
    return fail(ErrorCode::too_large,
                fmt::format("a player may keep {} blueprints; remove one first", most));
  }
  TRY(check_room(world,
                 saved_bytes(blueprint) - std::min(saved_bytes(blueprint), bytes_of(world, key))));
  file_blueprint(world, {key, std::make_shared<const Blueprint>(std::move(blueprint))});
  return {};
}

Result<> remove_blueprint(world::World& world, const Editor& editor, std::string_view name) {
  const world::OwnedName key = name_for(editor, name);
  if (!world.blueprints.contains(key)) {
    return fail(ErrorCode::not_found, fmt::format("you have no blueprint {}", quote(name)));
  }
  file_blueprint(world, {key});
  return {};
}

void file_blueprint(world::World& world, const world::BlueprintKept& change) {
  world.kept_bytes -= bytes_of(world, change.key);
  if (change.blueprint) {
    world.kept_bytes += saved_bytes(*change.blueprint);
    world.blueprints[change.key] = change.blueprint;
  } else {
    world.blueprints.erase(change.key);
  }
  world.record(change);
}

Result<> check_room(const world::World& world, size_t bytes) {
  if (bytes == 0 || world.kept_bytes + bytes <= world.limits.kept_bytes) return {};
  return fail(ErrorCode::too_large, "this world has no room for more blueprints and triggers");
}

}  // namespace busbar::editing

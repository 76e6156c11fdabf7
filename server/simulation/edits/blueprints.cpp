#include "server/simulation/edits/blueprints.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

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
  return {lower_of(a, b), higher_of(a, b)};
}

Face turn(Face face, Turning turning) {
  const Position step = turn(neighbour({}, face), turning);
  return *std::ranges::find(all_faces, step, [](Face each) { return neighbour({}, each); });
}

// A string may hold anything, so this keeps only what the type can have.
BlockSpec turn(const BlockSpec& old, TypeId id, const BlockType& type, Turning turning) {
  BlockSpec spec{.block = Block{.type = id},
                 .extent = extent_of(turn(box_at({}, old.extent), turning))};
  if (type.kind == Kind::inert) return spec;
  spec.block.enabled = old.block.enabled;
  for (const Face face : all_faces) spec.block.set_mode(turn(face, turning), old.block.mode(face));
  if (!is_machine(type.kind)) return spec;
  spec.block.facing = turn(Face{old.block.facing}, turning);
  spec.settings = fit_to(type, old.settings);
  return spec;
}

// One that faces up or down may lie either way round.
bool has_size_of(const BlockType& type, const BlockSpec& spec) {
  const Face facing = spec.block.facing;
  const auto [x, y, z] = footprint(type, facing);
  return spec.extent == Extent{x, y, z} ||
         ((facing == Face::up || facing == Face::down) && spec.extent == Extent{z, y, x});
}

Box box_of(const Blueprint& blueprint) { return {{}, blueprint.size - Position{1, 1, 1}}; }

size_t bytes_of(const World& world, const OwnedName& key) {
  const auto found = world.blueprints.find(key);
  return found != world.blueprints.end() ? saved_bytes(*found->second) : 0;
}

Result<> check_own_room(const World& world, const Editor& editor, size_t bytes) {
  for (const auto& [key, blueprint] : owned_by(world.blueprints, editor.player()))
    bytes += saved_bytes(*blueprint);
  const size_t limit = editor.limits.blueprint_bytes_per_builder;
  if (bytes <= limit) return {};
  return fail(
      ErrorCode::too_large,
      fmt::format("a builder's blueprints may take {} KiB; remove one first", limit >> 10U));
}

}  // namespace

Result<Blueprint> copy_box(const World& world, Box box, const Editor& editor) {
  const std::vector<Selection> area = selections_of(box);
  const Region blocks = occupants(world, area);
  if (blocks.size() > max_blueprint_blocks) {
    return fail(ErrorCode::too_large,
                fmt::format("a blueprint of {} blocks is over the limit of {}", blocks.size(),
                            max_blueprint_blocks),
                box.high);
  }
  box = hull(box, blocks.bounds().value_or(box));

  if (!fits_blueprint(size_of(box)))
    return fail(ErrorCode::too_large, "that box spans too many chunks for a blueprint", box.high);
  Blueprint blueprint{.size = size_of(box)};
  for_each_piece(survey(world, area), [&](Box piece, BlockSpec spec) {
    const std::string& name = world.type(spec.block.type).name;
    spec.block.type =
        static_cast<TypeId>(std::ranges::find(blueprint.types, name) - blueprint.types.begin());
    if (spec.block.type == blueprint.types.size()) blueprint.types.push_back(name);
    spec.settings = settable_part(editor, spec.settings);
    append(blueprint.placements, {selection_of(piece.low - box.low), spec});
  });
  blueprint.placements = compact(std::move(blueprint.placements));
  for (const auto& [a, b] : links_of(world, area)) {
    if (blocks.contains(a) && blocks.contains(b))
      blueprint.links.push_back({a - box.low, b - box.low});
  }
  return blueprint;
}

Box paste_box(const Blueprint& blueprint, Position at, Turning turning) {
  const Box turned = turn(box_of(blueprint), turning);
  return {at, at + turned.high - turned.low};
}

Result<Patch> paste_patch(const Content& content, const Blueprint& blueprint, Position at,
                          Turning turning) {
  TRY(check_types(content, blueprint));
  std::vector<TypeId> types;
  types.reserve(blueprint.types.size());
  for (const std::string& name : blueprint.types) types.push_back(TRY(find_type(content, name)));
  const Position shift = at - turn(box_of(blueprint), turning).low;

  Placements placements;
  for (const Placement& placement : blueprint.placements) {
    const TypeId id = types[placement.spec.block.type];
    const BlockSpec spec = turn(placement.spec, id, content.types[id], turning);
    // Each piece's lowest corner lies the same way from where its old one is turned to.
    const Position offset = shift + turn(box_at({}, placement.spec.extent), turning).low;
    const auto place = [&](Position corner) { return turn(corner, turning) + offset; };
    for (const Selection& corners : map_positions(placement.corners, place))
      placements.push_back({corners, spec});
  }
  Patch patch{compact(std::move(placements))};
  for (const auto& [a, b] : blueprint.links)
    patch.linked.push_back(link_between(turn(a, turning), turn(b, turning)) + shift);
  return patch;
}

Result<> check_types(const Content& content, const Blueprint& blueprint) {
  std::vector<const BlockType*> types;
  std::vector<std::string_view> missing;
  for (const std::string& name : blueprint.types) {
    const BlockType& type = content.types[type_named(content, name).value_or(air)];
    if (type.missing || &type == &content.types[air]) missing.push_back(name);
    types.push_back(&type);
  }
  if (!missing.empty()) {
    return fail(ErrorCode::not_found,
                fmt::format("the blueprint needs block types that this server lacks: {}",
                            fmt::join(missing, ", ")));
  }
  for (const Placement& placement : blueprint.placements) {
    if (const BlockType& type = *types[placement.spec.block.type];
        !has_size_of(type, placement.spec)) {
      return invalid(fmt::format("the blueprint's {} has another size on this server", type.name));
    }
  }
  return {};
}

OwnedName name_for(const Editor& editor, std::string_view name) {
  const size_t slash = editor.is_host() ? name.find('/') : std::string_view::npos;
  if (slash == std::string_view::npos) return {editor.player(), lower_case(name)};
  return {lower_case(name.substr(0, slash)), lower_case(name.substr(slash + 1))};
}

Result<std::shared_ptr<const Blueprint>> find_blueprint(const World& world, const Editor& editor,
                                                        std::string_view name) {
  for (const OwnedName& key : {name_for(editor, name), {"", lower_case(name)}}) {
    if (const auto found = world.blueprints.find(key); found != world.blueprints.end())
      return found->second;
  }
  return fail(ErrorCode::not_found, fmt::format("there is no blueprint {}", quote(name)));
}

Result<> keep_blueprint(World& world, const Editor& editor, std::string_view name,
                        Blueprint blueprint) {
  TRY(check_name(name, "a blueprint's name"));
  const OwnedName key = name_for(editor, name);
  if (const size_t most = editor.limits.blueprints_per_player;
      !editor.is_host() && !world.blueprints.contains(key) &&
      std::cmp_greater_equal(std::ranges::distance(owned_by(world.blueprints, key.owner)), most)) {
    return fail(ErrorCode::too_large,
                fmt::format("a player may keep {} blueprints; remove one first", most));
  }
  const size_t more_bytes =
      saved_bytes(blueprint) - std::min(saved_bytes(blueprint), bytes_of(world, key));
  if (!editor.is_trusted() && more_bytes > 0) TRY(check_own_room(world, editor, more_bytes));
  TRY(check_saved_bytes(world, editor, more_bytes));
  file_blueprint(world, {key, std::make_shared<const Blueprint>(std::move(blueprint))});
  return {};
}

Result<> remove_blueprint(World& world, const Editor& editor, std::string_view name) {
  const OwnedName key = name_for(editor, name);
  if (!world.blueprints.contains(key)) {
    return fail(ErrorCode::not_found, fmt::format("you have no blueprint {}", quote(name)));
  }
  file_blueprint(world, {key});
  return {};
}

void file_blueprint(World& world, const BlueprintKept& change) {
  world.kept_bytes -= bytes_of(world, change.key);
  if (change.blueprint) {
    world.kept_bytes += saved_bytes(*change.blueprint);
    world.blueprints[change.key] = change.blueprint;
  } else {
    world.blueprints.erase(change.key);
  }
  world.record(change);
}

Result<> check_saved_bytes(const World& world, const Editor& editor, size_t bytes) {
  if (bytes == 0 || world.kept_bytes + bytes <= editor.limits.kept_bytes) return {};
  return fail(ErrorCode::too_large, "this world has no room for more blueprints and triggers");
}

}  // namespace busbar

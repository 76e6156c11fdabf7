#include "server/simulation/edits/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/reversal.hpp"
#include "server/simulation/edits/shapes.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar::editing {
namespace {

using world::Box;
using world::World;

// Changing one block takes about as long as each of these.
constexpr uint64_t searched_per_block = 2;
constexpr uint64_t read_per_block = 32;
constexpr uint64_t max_route_search = 500'000;

constexpr Box whole_world{{-max_horizontal, min_y, -max_horizontal},
                          {max_horizontal, max_y, max_horizontal}};

Box grown(Box box, int32_t margin) {
  const Position step{margin, margin, margin};
  return overlap({box.low - step, box.high + step}, whole_world);
}

Box span_of(const Place& place) {
  return {world::lower_of(place.from, place.to), world::higher_of(place.from, place.to)};
}

Result<> check_ends(const Editor& editor, const Place& place) {
  TRY(check_reach(editor, place.from));
  return check_reach(editor, place.to);
}

Box route_bounds(const Editor& editor, const Place& place) {
  return overlap(grown(span_of(place), route_margin), editor.reach.value_or(whole_world));
}

// A route has at least that many, but for its ends.
Result<uint64_t> size_of(const Place& place) {
  if (place.shape == Shape::line) return line_length(place.from, place.to);
  const Box box = TRY(world::box_between(place.from, place.to));
  if (place.shape == Shape::route) return line_length(place.from, place.to);
  uint64_t size = 0;
  for (const Box part : place.shape == Shape::box ? std::vector{box} : sides_of(box))
    size += volume_of(part);
  return size;
}

Result<world::Region> blocks_of(const World& world, Editor& editor, const Place& place) {
  if (place.shape == Shape::line) return line_between(place.from, place.to);
  if (place.shape == Shape::hollow) {
    world::Region sides;
    for (const Box side : sides_of(span_of(place))) sides.add(selections_of(side));
    return sides;
  }
  Route route = find_route(world, place.from, place.to, route_bounds(editor, place),
                           std::min(editor.allowance.limit * searched_per_block, max_route_search));
  editor.allowance.searched += route.searched / searched_per_block;
  return std::move(route.blocks);
}

Result<Plan> plan_for(const World& world, Editor& editor, const Place& place) {
  TRY(check_ends(editor, place));
  const world::Design design = TRY(design_of(world, editor, place));
  Plan plan{.purpose = editor.purpose, .replace = place.replace, .paid = TRY(size_of(place))};
  TRY(spend(editor.allowance, plan.paid, place.to));
  if (place.shape == Shape::box) {
    plan.patch = TRY(fill_patch(*world.content, span_of(place), design));
    return plan;
  }

  const world::BlockType& type = world.type(design.block.type);
  if (type.size != world::Extent()) {
    return invalid(fmt::format("{} is a large machine: place one, or a box of them", type.name));
  }
  if (place.shape == Shape::route && type.kind != world::Kind::conduit) {
    return invalid(fmt::format("a route is made of a conduit, and {} is none", type.name));
  }
  plan.patch.stored = design.stored;
  const world::Region blocks = TRY(blocks_of(world, editor, place));
  for (const topology::Selection& selection : blocks.selections()) {
    plan.patch.strokes.push_back({selection, style_of(*world.content, design)});
  }
  return plan;
}

Result<Plan> plan_for(const World& world, Editor& editor, const Paste& paste) {
  const auto blueprint = TRY(find_blueprint(world, editor, paste.name));
  TRY(check_reach(editor, paste.at));
  TRY(check_reach(editor, paste_box(*blueprint, paste.at, paste.turning)));
  Plan plan{
      .purpose = editor.purpose, .replace = paste.replace, .paid = volume_of(blueprint->strokes)};
  TRY(spend(editor.allowance, plan.paid, paste.at));
  plan.patch = TRY(paste_patch(*world.content, *blueprint, paste.at, paste.turning));
  for (const world::Stroke& stroke : plan.patch.strokes) {
    if (stroke.style.settings.load != unit) TRY(check_trusted(editor, "load"));
    if (stroke.style.settings.budget) TRY(check_trusted(editor, "budget"));
  }
  return plan;
}

Result<Plan> plan_for(const World& world, Editor& editor, const Revert& revert) {
  const world::LogEntry* entry = world.logbook.next_to_revert(editor.player, revert.purpose);
  if (entry == nullptr) {
    return fail(ErrorCode::not_found,
                fmt::format("there is nothing to {}", name_of(revert.purpose)));
  }
  const uint64_t size = std::max(volume_of(entry->before), volume_of(entry->after));
  if (size > 0) TRY(check_reach(editor, entry->bounds));
  // A rollback can be larger than any one edit.
  const uint64_t paid = editor.trusted ? 0 : size;
  TRY(spend(editor.allowance, paid, entry->bounds.low));
  Reversal reversal = reverse(world, {entry}, entry->bounds);
  editor.allowance.searched += reversal.read / read_per_block;
  for (const world::Stroke& stroke : reversal.patch.strokes) {
    if (!stroke.style.stays) continue;
    for (const world::Stroke& now : survey(world, {&stroke.corners, 1})) {
      if (now.style.settings.load != stroke.style.settings.load) TRY(check_trusted(editor, "load"));
    }
  }
  return Plan{std::move(reversal.patch), revert.purpose, true, std::move(reversal.skipped), paid};
}

Box bounds_of(const Rollback& rollback) {
  if (!rollback.radius || !inside_world(rollback.centre)) return whole_world;
  return grown({rollback.centre, rollback.centre},
               static_cast<int32_t>(std::min<uint32_t>(*rollback.radius, 2 * max_horizontal)));
}

Entries entries_of(const World& world, const Rollback& rollback) {
  return entries_since(world, lower_case(rollback.player), world.unix_seconds - rollback.seconds,
                       bounds_of(rollback));
}

Result<Plan> plan_for(const World& world, Editor& editor, const Rollback& rollback) {
  TRY(check_trusted(editor, "rollback"));
  TRY(check_name(rollback.player, "a player's name"));
  TRY(world::check_inside_world(rollback.centre));
  Reversal reversal = reverse(world, entries_of(world, rollback), bounds_of(rollback));
  return Plan{std::move(reversal.patch), world::Purpose::rollback, true,
              std::move(reversal.skipped)};
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor, const Place& place) {
  if (!check_ends(editor, place)) return {};
  const Result<uint64_t> size = size_of(place);
  if (!size || *size > editor.allowance.limit) return {};
  if (place.shape == Shape::line) return line_between(place.from, place.to).chunks();
  if (place.shape == Shape::route) return chunks_of(route_bounds(editor, place));
  const Result<world::Design> design = design_of(world, editor, place);
  if (!design) return {};
  const Box first = world::box_at(span_of(place).low, style_of(*world.content, *design).extent);
  return chunks_of(hull(span_of(place), first));
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor, const Paste& paste) {
  const auto blueprint = find_blueprint(world, editor, paste.name);
  if (!blueprint || !check_reach(editor, paste.at)) return {};
  const Box box = paste_box(**blueprint, paste.at, paste.turning);
  return check_reach(editor, box) ? chunks_of(box) : std::vector<ChunkPos>();
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor, const Revert& revert) {
  const world::LogEntry* entry = world.logbook.next_to_revert(editor.player, revert.purpose);
  if (entry == nullptr || !check_reach(editor, entry->bounds)) return {};
  return editor.reach ? chunks_of(entry->bounds) : area_of(*entry).chunks();
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor,
                                 const Rollback& rollback) {
  std::vector<ChunkPos> chunks;
  if (!editor.trusted) return chunks;
  for (const world::LogEntry* entry : entries_of(world, rollback)) {
    std::ranges::copy(area_of(*entry).chunks(), std::back_inserter(chunks));
  }
  return world::distinct(std::move(chunks));
}

Result<> check_free(const World& world, const world::Patch& patch) {
  for (const world::Stroke& stroke : patch.strokes) {
    for (const topology::Selection& selection : selections_of(stroke)) {
      const auto [brick, blocks] = occupied(world, selection);
      if (blocks == 0) continue;
      const Position position = topology::position_in_brick(brick, std::countr_zero(blocks));
      return fail(ErrorCode::occupied,
                  fmt::format("{} is occupied by {}", to_string(position),
                              world.type(peek(world, position).type).name),
                  position);
    }
  }
  return {};
}

}  // namespace

Result<world::Design> design_of(const World& world, const Editor& editor, const Place& place) {
  const world::Content& content = *world.content;
  world::Design design = default_design(content, TRY(find_type(content, place.type)));
  for (const auto& [name, value] : place.properties) {
    if (world::makes_resources(name)) TRY(check_trusted(editor, name));
    TRY(set_property(content, design, name, value));
  }
  TRY(check_design(world, design));
  return design;
}

std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const Build& build) {
  return std::visit([&](const auto& order) { return chunks_for(world, editor, order); }, build);
}

Result<Plan> plan(const World& world, Editor& editor, const Build& build) {
  return std::visit([&](const auto& order) { return plan_for(world, editor, order); }, build);
}

Result<world::Reckoning> approve(const World& world, Editor& editor, const Plan& plan) {
  // Large machines can make it more than was paid for, before and after they are looked up.
  const uint64_t written = std::max(plan.paid, editor.trusted ? 0 : volume_of(plan.patch.strokes));
  TRY(spend_more(editor.allowance, plan.paid, written));
  world::Reckoning reckoning = TRY(reckon(world, plan.patch));
  if (!plan.replace) TRY(check_free(world, plan.patch));
  if (editor.trusted || reckoning.changed.size() == 0) return reckoning;
  TRY(check_reach(editor, *reckoning.changed.bounds()));
  TRY(spend_more(editor.allowance, written, std::max(written, reckoning.changed.size())));
  return reckoning;
}

}  // namespace busbar::editing

#include "server/simulation/edits/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/edits/growth.hpp"
#include "server/simulation/edits/keeping.hpp"
#include "server/simulation/edits/reversal.hpp"
#include "server/simulation/edits/shapes.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

// Changing one block takes about as long as each of these.
constexpr uint64_t searched_per_block = 2;
constexpr uint64_t scanned_per_block = 16;
constexpr uint64_t read_per_block = 32;
constexpr uint64_t max_route_search = 500'000;

constexpr Box whole_world{{-max_horizontal, min_y, -max_horizontal},
                          {max_horizontal, max_y, max_horizontal}};

Box grown_within_world(Box box, int32_t margin) { return overlap(grown(box, margin), whole_world); }

uint64_t scan_cost(Box box) { return volume_of(box) / scanned_per_block; }

Box span_of(const Place& place) {
  return {lower_of(place.from, place.to), higher_of(place.from, place.to)};
}

Result<> check_ends(const Editor& editor, const Place& place) {
  TRY(check_reach(editor, place.from));
  return check_reach(editor, place.to);
}

Box route_bounds(const Editor& editor, const Place& place) {
  return overlap(grown_within_world(span_of(place), route_margin),
                 editor.reach.value_or(whole_world));
}

// A route has at least that many, but for its ends.
Result<uint64_t> size_of(const Place& place) {
  if (place.shape == Shape::line) return line_length(place.from, place.to);
  const Box box = TRY(box_between(place.from, place.to));
  if (place.shape == Shape::route) return line_length(place.from, place.to);
  uint64_t size = 0;
  for (const Box part : place.shape == Shape::box ? std::vector{box} : sides_of(box))
    size += volume_of(part);
  return size;
}

Result<Region> blocks_of(const World& world, Editor& editor, const Place& place) {
  if (place.shape == Shape::line) return line_between(place.from, place.to);
  if (place.shape == Shape::hollow) {
    Region sides;
    for (const Box side : sides_of(span_of(place))) sides.add(selections_of(side));
    return sides;
  }
  Route route = find_route(world, place.from, place.to, route_bounds(editor, place),
                           std::min(editor.allowance.limit * searched_per_block, max_route_search));
  editor.allowance.searched += route.searched / searched_per_block;
  return std::move(route.blocks);
}

Result<Plan> plan_shape(const World& world, Editor& editor, const Place& place) {
  TRY(check_ends(editor, place));
  const BlockState state = TRY(state_of(world, editor, place));
  Plan plan{.purpose = editor.purpose, .replace = place.replace, .paid = TRY(size_of(place))};
  TRY(spend(editor.allowance, plan.paid, place.to));
  if (place.shape == Shape::box) {
    plan.patch = TRY(fill_patch(*world.content, span_of(place), state));
    return plan;
  }

  const BlockType& type = world.type(state.block.type);
  if (type.size != Extent()) {
    return invalid(fmt::format("{} is a large machine: place one, or a box of them", type.name));
  }
  if (place.shape == Shape::route && type.kind != Kind::conduit) {
    return invalid(fmt::format("a route is made of a conduit, and {} is none", type.name));
  }
  plan.patch.stored = state.stored;
  const Region blocks = TRY(blocks_of(world, editor, place));
  for (const Selection& selection : blocks.selections()) {
    plan.patch.placements.push_back({selection, spec_of(*world.content, state)});
  }
  return plan;
}

Result<Plan> plan_for(const World& world, Editor& editor, const Place& place) {
  Plan plan = TRY(plan_shape(world, editor, place));
  if (place.replace && !place.rebuild && plan.patch.stored.empty())
    keep_same_types(world, editor, plan.patch);
  return plan;
}

Result<Plan> plan_for(const World& world, Editor& editor, const Paste& paste) {
  const auto blueprint = TRY(find_blueprint(world, editor, paste.name));
  TRY(check_reach(editor, paste.at));
  TRY(check_reach(editor, paste_box(*blueprint, paste.at, paste.turning)));
  Plan plan{.purpose = editor.purpose,
            .replace = paste.replace,
            .paid = volume_of(blueprint->placements)};
  TRY(spend(editor.allowance, plan.paid, paste.at));
  plan.patch = TRY(paste_patch(*world.content, *blueprint, paste.at, paste.turning));
  for (const Placement& placement : plan.patch.placements)
    TRY(check_may_change(editor, {}, placement.spec.settings));
  if (paste.replace) keep_same_types(world, editor, plan.patch);
  TRY(charge(editor, plan.patch.linked.size()));
  return plan;
}

Result<Plan> plan_for(const World& world, Editor& editor, const Move& move) {
  const Box box = TRY(box_between(move.from, move.to));
  TRY(check_reach(editor, move.destination));
  const Region blocks = TRY(blocks_to_lift(world, editor, box));
  const Box whole = hull(box, blocks.bounds().value_or(box));
  const Position offset = move.destination - whole.low;
  TRY(check_reach(editor, whole.high + offset));
  Plan plan{.purpose = editor.purpose, .paid = std::max(scan_cost(box), blocks.size())};
  if (offset == Position()) return plan;
  plan.patch = TRY(move_patch(world, blocks, offset));
  plan.moved = blocks.size();
  return plan;
}

Result<Plan> plan_for(const World& /*world*/, Editor& editor, const SetLink& link) {
  TRY(check_reach(editor, Box{link.from, link.to}));
  Plan plan{.purpose = editor.purpose, .paid = 2};
  TRY(spend(editor.allowance, plan.paid, link.to));
  (link.linked ? plan.patch.linked : plan.patch.unlinked) = {link_between(link.from, link.to)};
  return plan;
}

Result<> check_may_restore(const World& world, const Editor& editor, const Patch& patch) {
  for (const Placement& placement : patch.placements) {
    if (!placement.spec.stays) continue;
    for (const Placement& now : survey(world, {&placement.corners, 1})) {
      MachineSettings restored = placement.spec.settings;
      restored.budget = now.spec.settings.budget;  // A block that stays keeps its budget.
      TRY(check_may_change(editor, now.spec.settings, restored));
    }
  }
  return {};
}

// A step that the editor could never take back is passed over, or it would block all before it.
Result<Plan> plan_for(const World& world, Editor& editor, const Revert& revert) {
  const HistoryEntry* entry = world.history.next_to_revert(editor.player(), revert.purpose);
  if (entry == nullptr) {
    return fail(ErrorCode::not_found,
                fmt::format("there is nothing to {}", name_of(revert.purpose)));
  }
  const uint64_t size = std::max(volume_of(entry->before), volume_of(entry->after));
  const auto pass_over = [&] { return Plan{{}, revert.purpose, true, area_of(*entry)}; };
  const auto [length, height, width] = busbar::size_of(entry->bounds);
  if (!editor.is_trusted() &&
      (size > editor.allowance.limit || std::max(length, width) > editor.limits.widest_reach))
    return pass_over();
  if (size > 0 || entry->details) TRY(check_reach(editor, entry->bounds));
  // A rollback can be larger than any one edit.
  const uint64_t paid = editor.is_trusted() ? 0 : size;
  TRY(spend(editor.allowance, paid, entry->bounds.low));
  Reversal reversal = reverse(world, {entry}, entry->bounds);
  editor.allowance.searched += reversal.read / read_per_block;
  if (!check_may_restore(world, editor, reversal.patch)) return pass_over();
  return Plan{std::move(reversal.patch), revert.purpose, true, std::move(reversal.skipped), paid};
}

Box bounds_of(const Rollback& rollback) {
  if (!rollback.radius || !inside_world(rollback.centre)) return whole_world;
  return grown_within_world(
      {rollback.centre, rollback.centre},
      static_cast<int32_t>(std::min<uint32_t>(*rollback.radius, 2 * max_horizontal)));
}

// As the history knows the player, or nothing for everyone.
std::optional<std::string> player_of(const Rollback& rollback) {
  if (rollback.player == everyone) return std::nullopt;
  return same_word(rollback.player, console_name) ? "" : lower_case(rollback.player);
}

Entries entries_of(const World& world, const Rollback& rollback) {
  return entries_since(world, player_of(rollback), world.batch.unix_seconds - rollback.seconds,
                       bounds_of(rollback));
}

Result<Plan> plan_for(const World& world, Editor& editor, const Rollback& rollback) {
  TRY(check_trusted(editor, "rollback"));
  if (rollback.player != everyone && !same_word(rollback.player, console_name))
    TRY(check_name(rollback.player, "a player's name"));
  TRY(check_inside_world(rollback.centre));
  Reversal reversal = roll_back(world, entries_of(world, rollback), bounds_of(rollback));
  const bool is_whole =
      world.history.remembers(player_of(rollback), world.batch.unix_seconds - rollback.seconds);
  return Plan{std::move(reversal.patch),
              Purpose::rollback,
              true,
              std::move(reversal.skipped),
              0,
              !is_whole};
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor, const Place& place) {
  if (!check_ends(editor, place)) return {};
  const Result<uint64_t> size = size_of(place);
  if (!size || *size > editor.allowance.limit) return {};
  if (place.shape == Shape::line) return line_between(place.from, place.to).chunks();
  if (place.shape == Shape::route) return chunks_of(route_bounds(editor, place));
  const Result<BlockState> state = state_of(world, editor, place);
  if (!state) return {};
  const Box first = box_at(span_of(place).low, spec_of(*world.content, *state).extent);
  return chunks_of(hull(span_of(place), first));
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor, const Paste& paste) {
  const auto blueprint = find_blueprint(world, editor, paste.name);
  if (!blueprint || !check_reach(editor, paste.at)) return {};
  const Box box = paste_box(**blueprint, paste.at, paste.turning);
  return check_reach(editor, box) ? chunks_of(box) : std::vector<ChunkPos>();
}

std::vector<ChunkPos> chunks_for(const World& /*world*/, const Editor& editor, const Move& move) {
  const Result<Box> box = box_between(move.from, move.to);
  if (!box || !check_reach(editor, *box) || !check_reach(editor, move.destination)) return {};
  // Large machines may make the box grow at both ends.
  const Position far_corner =
      move.destination + busbar::size_of(*box) + Position{2 * max_extent, 0, 2 * max_extent};
  std::vector<ChunkPos> chunks = chunks_of(Box{move.destination, far_corner});
  std::ranges::copy(chunks_of(*box), std::back_inserter(chunks));
  return distinct(std::move(chunks));
}

std::vector<ChunkPos> chunks_for(const World& /*world*/, const Editor& editor,
                                 const SetLink& link) {
  if (!check_reach(editor, Box{link.from, link.to})) return {};
  return distinct({chunk_of(link.from), chunk_of(link.to)});
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor, const Revert& revert) {
  const HistoryEntry* entry = world.history.next_to_revert(editor.player(), revert.purpose);
  if (entry == nullptr || !check_reach(editor, entry->bounds)) return {};
  std::vector<ChunkPos> chunks = editor.reach ? chunks_of(entry->bounds) : area_of(*entry).chunks();
  std::ranges::copy(chunks_of_links(*entry), std::back_inserter(chunks));
  return distinct(std::move(chunks));
}

std::vector<ChunkPos> chunks_for(const World& world, const Editor& editor,
                                 const Rollback& rollback) {
  std::vector<ChunkPos> chunks;
  if (!editor.is_trusted()) return chunks;
  for (const HistoryEntry* entry : entries_of(world, rollback)) {
    std::ranges::copy(area_of(*entry).chunks(), std::back_inserter(chunks));
    std::ranges::copy(chunks_of_links(*entry), std::back_inserter(chunks));
  }
  return distinct(std::move(chunks));
}

Result<> check_free(const World& world, const Patch& patch) {
  for (const Placement& placement : patch.placements) {
    for (const Selection& selection : selections_of(placement)) TRY(check_free(world, selection));
  }
  return {};
}

}  // namespace

Result<BlockState> state_of(const World& world, const Editor& editor, const Place& place) {
  const Content& content = *world.content;
  BlockState state = default_state(content, TRY(find_type(content, place.type)));
  for (const auto& [name, value] : place.properties) {
    TRY(check_may_set(editor, name));
    TRY(set_property(content, state, name, value));
  }
  TRY(check_load(world.type(state.block.type), state.settings.load));
  TRY(check_state(world, state));
  return state;
}

Result<Region> blocks_to_lift(const World& world, Editor& editor, Box box) {
  TRY(check_reach(editor, box));
  const uint64_t scanned = scan_cost(box);
  TRY(spend(editor.allowance, scanned, box.high));
  Region blocks = occupants(world, selections_of(box));
  TRY(spend_more(editor.allowance, scanned, std::max(scanned, blocks.size())));
  TRY(check_in_memory(world, chunks_of(hull(box, blocks.bounds().value_or(box)))));
  return blocks;
}

std::vector<ChunkPos> needs_of(const World& world, const Editor& editor, const Build& build) {
  return std::visit([&](const auto& edit) { return chunks_for(world, editor, edit); }, build);
}

Result<Plan> plan(const World& world, Editor& editor, const Build& build) {
  return std::visit([&](const auto& edit) { return plan_for(world, editor, edit); }, build);
}

Result<Impact> approve(const World& world, Editor& editor, const Plan& plan) {
  // Large machines can make it more than was paid for, before and after they are looked up.
  const uint64_t written =
      std::max(plan.paid, editor.is_trusted() ? 0 : volume_of(plan.patch.placements));
  TRY(spend_more(editor.allowance, plan.paid, written));
  TRY(check_growth(world, editor, plan.patch));
  Impact impact = TRY(assess(world, plan.patch, plan.purpose, editor.limits.loaded_chunks));
  if (!plan.replace) TRY(check_free(world, plan.patch));
  if (editor.is_trusted() || impact.changed.size() == 0) return impact;
  TRY(check_reach(editor, *impact.changed.bounds()));
  TRY(spend_more(editor.allowance, written, std::max(written, impact.changed.size())));
  return impact;
}

}  // namespace busbar

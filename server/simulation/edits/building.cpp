#include "server/simulation/edits/building.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/block_events.hpp"
#include "server/simulation/edits/cargo.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

bool is_new(const Placement& placement) {
  return !placement.spec.stays && placement.spec.block.type != air;
}

bool keeps_load(const World& world, const Placement& placement) {
  const auto has_it = [&](const Placement& now) {
    return now.spec.settings.load == placement.spec.settings.load;
  };
  return placement.spec.stays &&
         std::ranges::all_of(survey(world, {&placement.corners, 1}), has_it);
}

Result<> check_placement(const World& world, const Placement& placement, const Patch& patch) {
  const BlockSpec& spec = placement.spec;
  if (const Result<> load = check_load(world.type(spec.block.type), spec.settings.load);
      !load && patch.carried.empty() && !keeps_load(world, placement))
    return load;
  TRY(check_state(world, {spec.block, spec.settings, patch.stored}));
  Result<> result;
  if (!spec.stays && spec.extent == Extent() && inside_world(placement.corners.brick) &&
      inside_world(placement.corners.brick + Position{3, 3, 3})) {
    return result;
  }
  for_each_piece({&placement, 1}, [&](Box piece, const BlockSpec& /*spec*/) {
    if (result) result = check_inside_world(piece.low);
    if (result) result = check_inside_world(piece.high);
    if (result && spec.stays && !stands_at(world, piece, spec.block.type)) {
      result = fail(ErrorCode::invalid, "the block is no longer there", piece.low);
    }
  });
  return result;
}

void forget_block(World& world, Chunk& chunk, Position position, const BlockType& type) {
  chunk.bodies.erase(position);
  for (const PortType& port : type.ports) world.passed.erase({position, port.resource});
  if (!type.missing) return;
  std::erase_if(chunk.dormant_machines,
                [&](const MachineImage& machine) { return machine.position == position; });
  std::erase_if(chunk.dormant_holdings, [&](const Holding& holding) {
    if (holding.position == position) world.ledger[holding.resource].spilled += holding.amount;
    return holding.position == position;
  });
}

// The links that it cuts go in the same split as the blocks, if they end at one of those.
void clear(World& world, const Region& broken, const LongLinks& cut) {
  const auto goes_with_block = [&](LongLink link) {
    return broken.contains(link.a) || broken.contains(link.b);
  };
  for (const LongLink link : cut) {
    if (!goes_with_block(link)) remove_link(world, link);
  }
  if (broken.size() == 0) return;
  const std::vector<Selection> blocks = broken.selections();
  const Detached detached = detach(world, blocks);
  for (const LongLink link : cut | std::views::filter(goes_with_block)) erase_link(world, link);
  for (size_t resource = 0; resource < world.ledger.size(); ++resource) {
    world.ledger[resource].spilled += detached.held[resource];
  }
  for (const Selection& selection : blocks) {
    Chunk& chunk = world.chunks.at(chunk_of(selection.brick));
    before_change(world, chunk_of(selection.brick), chunk);
    for (const BlockGroup& group :
         find_section(world, selection.brick)->in_brick(selection.brick)) {
      const BlockType& type = world.type(group.block.type);
      if (chunk.bodies.empty() && world.passed.empty() && !type.missing) continue;
      for_each_position(Selection{selection.brick, group.blocks & selection.blocks},
                        [&](Position position) { forget_block(world, chunk, position, type); });
    }
    write_blocks(world, selection, Block{});
  }
  for (const Position position : detached.touched) contacts_changed(world, position);
}

void build(World& world, const Patch& patch) {
  auto placements = patch.placements | std::views::filter(is_new);
  Region area;
  for (const Placement& placement : placements) {
    for (const Selection& selection : selections_of(placement)) {
      write_blocks(world, selection, placement.spec.block);
      area.add(selection);
    }
    // An undo may bring back a large machine of which the pack has since made a conduit.
    if (placement.spec.extent == Extent() ||
        world.type(placement.spec.block.type).kind == Kind::conduit)
      continue;
    for_each_piece({&placement, 1}, [&](Box body, const BlockSpec& /*spec*/) {
      for (const ChunkPos chunk : chunks_of(body))
        add_body(chunk, world.chunks.at(chunk).bodies, body);
    });
  }
  attach(world, area.selections());

  for (const auto& [corners, spec] : placements) {
    const bool machine = is_machine(world.type(spec.block.type).kind);
    if (!machine && patch.stored.empty()) continue;
    for_each_position(corners, [&, &settings = spec.settings](Position position) {
      if (machine) configure(world.machines[machine_at(world, position)], settings, world.tick);
      for (const auto& [resource, amount] : patch.stored) {
        exchange(world, reservoir_at(world, position, resource), amount);
      }
    });
  }
}

// Gives the same pieces as they were.
Placements reconfigure_all(World& world, const Placement& placement, bool sets_budgets) {
  Placements before = survey(world, {&placement.corners, 1});
  for (Placement& old : before) old.spec.stays = true;
  for_each_position(placement.corners, [&](Position position) {
    BlockState state{placement.spec.block, placement.spec.settings};
    if (!sets_budgets || !state.settings.budget)
      state.settings.budget = state_at(world, position).settings.budget;
    reconfigure(world, position, state);
  });
  return before;
}

void count_for_builders(World& world, const HistoryEntry& entry, bool by_builder) {
  if (!by_builder && world.builders.empty()) return;
  for (const Placement& placement : entry.before)
    world.builders.remove(built_by(*world.content, placement, entry.player));
  if (!by_builder) return;
  for (const Placement& placement : entry.after)
    world.builders.add(built_by(*world.content, placement, entry.player));
}

Result<> check_links_inside_world(const Patch& patch) {
  for (const LongLinks* links : {&patch.linked, &patch.unlinked}) {
    for (const auto& [a, b] : *links) {
      TRY(check_inside_world(a));
      TRY(check_inside_world(b));
    }
  }
  return {};
}

// `changed` is the blocks that stand in the patch's way, or that it reconfigures.
Region broken_by(const Patch& patch, Region changed) {
  for (const Placement& placement : patch.placements) {
    if (!placement.spec.stays) continue;
    for (const Selection& selection : selections_of(placement)) changed.remove(selection);
  }
  return changed;
}

}  // namespace

BlockState default_state(const Content& content, TypeId type) {
  return {.block = Block{.type = type}, .settings = {.priority = content.types[type].priority}};
}

BlockSpec spec_of(const Content& content, const BlockState& state) {
  const BlockType& type = content.types[state.block.type];
  return {.block = state.block,
          .extent = footprint(type, state.block.facing),
          .settings = is_machine(type.kind) ? state.settings : MachineSettings()};
}

Result<> check_state(const World& world, const BlockState& state, uint64_t blocks) {
  const BlockType& type = world.type(state.block.type);
  if (type.missing) return invalid(fmt::format("the content pack has no type {}", type.name));
  if (state.settings.budget && !counts_amounts(type.kind)) {
    return invalid(fmt::format("{} has no property budget", type.name));
  }

  if (is_machine(type.kind) && fit_to(type, state.settings) != state.settings)
    return invalid(fmt::format("{} cannot have those settings", type.name));
  for (const auto& [resource, amount] : state.stored) {
    if (counts_amounts(type.kind) ||
        std::ranges::count(type.ports, resource, &PortType::resource) == 0) {
      return invalid(fmt::format("{} cannot store that", type.name));
    }
    const Wide capacity =
        blocks * capacity_for(type, resource, state.settings, world.scales[state.block.type]);
    if (amount > capacity) {
      return invalid(fmt::format("stored {} is over the capacity of {}", format_amount(amount),
                                 format_amount(capacity)));
    }
  }
  return {};
}

Result<> check_load(const BlockType& type, int32_t load) {
  for (const PortType& port : type.ports) {
    if (port.use != Use::stores && Wide{port.rate} * load / unit > max_rate) {
      return invalid(fmt::format("that load would take {} over the highest pace, {}", type.name,
                                 max_rate / unit));
    }
  }
  return {};
}

Result<Patch> fill_patch(const Content& content, Box box, const BlockState& state) {
  const BlockSpec spec = spec_of(content, state);
  Patch patch{.stored = state.stored};
  if (spec.extent == Extent()) {
    for (const Selection& selection : selections_of(box))
      patch.placements.push_back({selection, spec});
    return patch;
  }
  const Position step = size_of(box_at({}, spec.extent));
  if (box.low != box.high &&
      std::ranges::any_of(axes, [&](auto axis) { return size_of(box).*axis % step.*axis != 0; })) {
    return fail(ErrorCode::invalid,
                fmt::format("{} is {} by {} by {} blocks, and does not fill that box evenly",
                            content.types[state.block.type].name, step.x, step.y, step.z),
                box.high);
  }
  Region corners;
  for_each_position(box, [&](Position position) {
    const Position offset = position - box.low;
    if (std::ranges::all_of(axes, [&](auto axis) { return offset.*axis % step.*axis == 0; })) {
      corners.add(selection_of(position));
    }
  });
  for (const Selection& selection : corners.selections())
    patch.placements.push_back({selection, spec});
  return patch;
}

Result<Impact> assess(const World& world, const Patch& patch, Purpose purpose, size_t max_loaded) {
  for (const Placement& placement : patch.placements) TRY(check_placement(world, placement, patch));
  TRY(check_links_inside_world(patch));
  const Region area = area_of(patch.placements);
  if (area.size() != volume_of(patch.placements)) return invalid("some of its blocks overlap");

  Impact impact{.changed = occupants(world, area.selections()), .chunks = area.chunks()};
  std::ranges::copy(impact.changed.chunks(), std::back_inserter(impact.chunks));
  const bool meets_links =
      !patch.linked.empty() || !patch.unlinked.empty() ||
      std::ranges::any_of(impact.chunks, [&](ChunkPos chunk) { return has_links(world, chunk); });
  const Region broken = meets_links ? broken_by(patch, impact.changed) : Region();
  std::ranges::copy(chunks_of_links(patch, broken), std::back_inserter(impact.chunks));
  impact.chunks = distinct(std::move(impact.chunks));
  TRY(plan_loading(world, impact.chunks, max_loaded));
  if (meets_links) impact.links = TRY(plan_links(world, patch, broken, purpose));
  for (const Placement& placement : patch.placements) {
    if (is_new(placement)) impact.changed.add(selections_of(placement));
  }
  return impact;
}

void write_patch(World& world, Patched patched, const Impact& impact) {
  const auto& [patch, purpose, player, by_builder] = patched;
  load_chunks(world, impact.chunks).value();
  // An undo that changes nothing still takes its turn.
  if (impact.changed.size() + impact.links.size() == 0 && purpose != Purpose::undo &&
      purpose != Purpose::redo)
    return;

  HistoryEntry entry{.tick = world.tick,
                     .unix_seconds = world.batch.unix_seconds,
                     .purpose = purpose,
                     .player = lower_case(player)};
  std::vector<Selection> replaced;
  for (const Placement& placement : patch.placements) {
    if (placement.spec.block.type != air) entry.after.push_back(placement);
    if (placement.spec.stays) {
      std::ranges::copy(reconfigure_all(world, placement, patch.sets_budgets),
                        std::back_inserter(entry.before));
    } else {
      std::ranges::copy(selections_of(placement), std::back_inserter(replaced));
    }
  }
  std::ranges::copy(survey(world, replaced), std::back_inserter(entry.before));
  const Region broken = occupants(world, replaced);
  const bool has_cargo = !patch.carried.empty() || world.options.restore_contents;
  Cargo cargo = has_cargo ? cargo_of(world, patch, broken) : Cargo();
  set_details(entry,
              {impact.links.made, impact.links.cut, patch.carried, std::move(cargo.spilled)});
  raise_edit_events(world, entry, impact.changed, player);
  clear(world, broken, impact.links.cut);
  build(world, patch);
  for (const LongLink link : impact.links.made) add_link(world, link);
  unload_cargo(world, patch, cargo);

  // A world that keeps its chunks loaded lets go of those that are now empty.
  if (world.options.keep_loaded)
    std::ranges::copy(impact.chunks, std::back_inserter(world.released));
  count_for_builders(world, entry, by_builder);
  if (purpose != Purpose::game) world.history.add(std::move(entry));
  world.record(std::move(patched));
}

Result<> write_patch(World& world, Patched patched) {
  const Impact impact = TRY(assess(world, patched.patch, patched.purpose));
  write_patch(world, std::move(patched), impact);
  return {};
}

}  // namespace busbar

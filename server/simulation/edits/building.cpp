#include "server/simulation/edits/building.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/survey.hpp"

namespace busbar::world {
namespace {

using topology::Selection;

// An edit of more raises one event for them all.
constexpr uint64_t max_block_events = 1024;

bool is_new(const Stroke& stroke) { return !stroke.style.stays && stroke.style.block.type != air; }

Result<> check_stroke(const World& world, const Stroke& stroke, const Stored& stored) {
  const Style& style = stroke.style;
  TRY(check_design(world, {style.block, style.settings, stored}));
  Result<> result;
  if (!style.stays && style.extent == Extent() && inside_world(stroke.corners.brick) &&
      inside_world(stroke.corners.brick + Position{3, 3, 3})) {
    return result;
  }
  for_each_piece({&stroke, 1}, [&](Box piece, const Style& /*style*/) {
    if (result) result = check_inside_world(piece.low);
    if (result) result = check_inside_world(piece.high);
    if (result && style.stays && !stands_at(world, piece, style.block.type)) {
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

void clear(World& world, std::span<const Selection> blocks) {
  if (blocks.empty()) return;
  const Detached detached = detach(world, blocks);
  for (size_t resource = 0; resource < world.ledger.size(); ++resource) {
    world.ledger[resource].spilled += detached.held[resource];
  }
  for (const Selection& selection : blocks) {
    Chunk& chunk = world.chunks.at(chunk_of(selection.brick));
    before_change(world, chunk_of(selection.brick), chunk);
    for (const Alike& group : find_section(world, selection.brick)->in_brick(selection.brick)) {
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
  auto strokes = patch.strokes | std::views::filter(is_new);
  Region area;
  for (const Stroke& stroke : strokes) {
    for (const Selection& selection : selections_of(stroke)) {
      write_blocks(world, selection, stroke.style.block);
      area.add(selection);
    }
    if (stroke.style.extent == Extent()) continue;
    for_each_piece({&stroke, 1}, [&](Box body, const Style& /*style*/) {
      for (const ChunkPos chunk : chunks_of(body))
        add_body(chunk, world.chunks.at(chunk).bodies, body);
    });
  }
  attach(world, area.selections());

  for (const auto& [corners, style] : strokes) {
    const bool machine = is_machine(world.type(style.block.type).kind);
    if (!machine && patch.stored.empty()) continue;
    for_each_position(corners, [&, &settings = style.settings](Position position) {
      if (machine) configure(world.machines[machine_at(world, position)], settings, world.tick);
      for (const auto& [resource, amount] : patch.stored) {
        exchange(world, vessel_at(world, position, resource), amount);
      }
    });
  }
}

// Gives the same pieces as they were.
Strokes restyle_all(World& world, const Stroke& stroke) {
  Strokes before = survey(world, {&stroke.corners, 1});
  for (Stroke& old : before) old.style.stays = true;
  for_each_position(stroke.corners, [&](Position position) {
    Design design{stroke.style.block, stroke.style.settings};
    design.settings.budget = design_at(world, position).settings.budget;
    restyle(world, position, design);
  });
  return before;
}

void raise_block_events(World& world, const LogEntry& entry, const Region& changed) {
  if (!world.events.wanted) return;
  if (changed.size() > max_block_events) {
    const Box bounds = *changed.bounds();
    return world.raise([&] {
      return Event{EventType::area_changed,
                   bounds,
                   {{"low", bounds.low},
                    {"high", bounds.high},
                    {"blocks", static_cast<int64_t>(changed.size())},
                    {"player", world.actor}}};
    });
  }
  const auto raise_each = [&](EventType type, const Strokes& strokes) {
    for_each_piece(strokes, [&](Box piece, const Style& style) {
      if (style.stays) return;
      world.raise([&] {
        return Event{
            type, piece, {{"type", world.type(style.block.type).name}, {"player", world.actor}}};
      });
    });
  };
  raise_each(EventType::block_broken, entry.before);
  raise_each(EventType::block_placed, entry.after);
}

}  // namespace

Design default_design(const Content& content, TypeId type) {
  return {.block = Block{.type = type}, .settings = {.priority = content.types[type].priority}};
}

Style style_of(const Content& content, const Design& design) {
  const BlockType& type = content.types[design.block.type];
  return {.block = design.block,
          .extent = footprint(type, design.block.facing),
          .settings = is_machine(type.kind) ? design.settings : Settings()};
}

Result<> check_design(const World& world, const Design& design, uint64_t blocks) {
  const BlockType& type = world.type(design.block.type);
  if (type.missing) return invalid(fmt::format("the content pack has no type {}", type.name));
  if (design.settings.budget && !counts_amounts(type.kind)) {
    return invalid(fmt::format("{} has no property budget", type.name));
  }
  for (const PortType& port : type.ports) {
    if (port.use != Use::stores && Wide{port.rate} * design.settings.load / unit > flow::max_rate) {
      return invalid(fmt::format("that load would take {} over the highest pace, {}", type.name,
                                 flow::max_rate / unit));
    }
  }
  for (const auto& [resource, amount] : design.stored) {
    if (counts_amounts(type.kind) ||
        std::ranges::count(type.ports, resource, &PortType::resource) == 0) {
      return invalid(fmt::format("{} cannot store that", type.name));
    }
    const Wide capacity = blocks * capacity_for(type, resource, design.settings.load,
                                                world.scales[design.block.type]);
    if (amount > capacity) {
      return invalid(fmt::format("stored {} is over the capacity of {}", format_amount(amount),
                                 format_amount(capacity)));
    }
  }
  return {};
}

Result<Patch> fill_patch(const Content& content, Box box, const Design& design) {
  const Style style = style_of(content, design);
  Patch patch{.stored = design.stored};
  if (style.extent == Extent()) {
    for (const Selection& selection : selections_of(box))
      patch.strokes.push_back({selection, style});
    return patch;
  }
  const Position step = size_of(box_at({}, style.extent));
  if (box.low != box.high &&
      std::ranges::any_of(axes, [&](auto axis) { return size_of(box).*axis % step.*axis != 0; })) {
    return fail(ErrorCode::invalid,
                fmt::format("{} is {} by {} by {} blocks, and does not fill that box evenly",
                            content.types[design.block.type].name, step.x, step.y, step.z),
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
    patch.strokes.push_back({selection, style});
  return patch;
}

Result<Reckoning> reckon(const World& world, const Patch& patch) {
  for (const Stroke& stroke : patch.strokes) TRY(check_stroke(world, stroke, patch.stored));
  const Region area = area_of(patch.strokes);
  if (area.size() != volume_of(patch.strokes)) return invalid("some of its blocks overlap");

  Reckoning reckoning{.changed = occupants(world, area.selections()), .chunks = area.chunks()};
  std::ranges::copy(reckoning.changed.chunks(), std::back_inserter(reckoning.chunks));
  reckoning.chunks = distinct(std::move(reckoning.chunks));
  TRY(plan_loading(world, reckoning.chunks));
  for (const Stroke& stroke : patch.strokes) {
    if (is_new(stroke)) reckoning.changed.add(selections_of(stroke));
  }
  return reckoning;
}

Result<uint64_t> apply(World& world, Patch patch, Purpose purpose) {
  const Reckoning reckoning = TRY(reckon(world, patch));
  return apply(world, std::move(patch), reckoning, purpose);
}

Result<uint64_t> apply(World& world, Patch patch, const Reckoning& reckoning, Purpose purpose) {
  TRY(load_chunks(world, reckoning.chunks));
  // An undo that changes nothing still takes its turn.
  if (reckoning.changed.size() == 0 && purpose != Purpose::undo && purpose != Purpose::redo)
    return 0;

  LogEntry entry{.tick = world.tick,
                 .unix_seconds = world.unix_seconds,
                 .purpose = purpose,
                 .player = lower_case(world.actor)};
  std::vector<Selection> replaced;
  for (const Stroke& stroke : patch.strokes) {
    if (stroke.style.block.type != air) entry.after.push_back(stroke);
    if (stroke.style.stays) {
      std::ranges::copy(restyle_all(world, stroke), std::back_inserter(entry.before));
    } else {
      std::ranges::copy(selections_of(stroke), std::back_inserter(replaced));
    }
  }
  std::ranges::copy(survey(world, replaced), std::back_inserter(entry.before));
  raise_block_events(world, entry, reckoning.changed);
  clear(world, occupants(world, replaced).selections());
  build(world, patch);

  // A world that keeps its chunks loaded lets go of those that are now empty.
  if (world.options.keep_loaded)
    std::ranges::copy(reckoning.chunks, std::back_inserter(world.released));
  world.logbook.add(std::move(entry));
  world.record(Patched{std::move(patch), purpose});
  return reckoning.changed.size();
}

Result<uint64_t> fill(World& world, Box box, const Design& design) {
  return apply(world, TRY(fill_patch(*world.content, box, design)));
}

}  // namespace busbar::world

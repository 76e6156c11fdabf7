#include "server/world/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "server/world/contacts.hpp"
#include "server/world/loading.hpp"
#include "server/world/machines.hpp"
#include "server/world/networks.hpp"
#include "server/world/parties.hpp"
#include "server/world/schedule.hpp"
#include "server/world/structure.hpp"
#include "server/world/vessel.hpp"

namespace busbar::world {
namespace {

using topology::Selection;

// Moves an amount between the outside and a block. A negative one leaves the world.
void exchange(World& world, const Vessel& vessel, Wide change) {
  add_to(world, vessel, change);
  Account& account = world.ledger[vessel.resource];
  (change > 0 ? account.inserted : account.extracted) += change > 0 ? change : -change;
}

void forget_block(World& world, Position position, const BlockType& type) {
  for (const PortType& port : type.ports) world.passed.erase({position, port.resource});
  if (!type.missing) return;
  Chunk& chunk = world.chunks.at(chunk_of(position));
  std::erase_if(chunk.dormant_machines,
                [&](const MachineImage& machine) { return machine.position == position; });
  std::erase_if(chunk.dormant_holdings, [&](const Holding& holding) {
    if (holding.position == position) world.ledger[holding.resource].spilled += holding.amount;
    return holding.position == position;
  });
}

uint64_t clear(World& world, std::span<const Selection> area) {
  std::vector<Selection> old;
  uint64_t count = 0;
  for (const auto [brick, blocks] : area) {
    const Section* section = find_section(world, brick);
    const topology::Bitboard occupied = section != nullptr ? blocks & section->occupied(brick) : 0;
    if (occupied == 0) continue;
    old.push_back({brick, occupied});
    count += std::popcount(occupied);
    for_each_position(old.back(), [&](Position position) {
      forget_block(world, position, world.type(section->at(position).type));
    });
  }
  if (old.empty()) return 0;

  const Detached detached = detach(world, old);
  for (size_t resource = 0; resource < world.ledger.size(); ++resource) {
    world.ledger[resource].spilled += detached.held[resource];
  }
  for (const Selection& selection : old) write_blocks(world, selection, Block{});
  for (const Position position : detached.touched) contacts_changed(world, position);
  return count;
}

void place(World& world, Box box, std::span<const Selection> area, const Design& design) {
  for (const Selection& selection : area) write_blocks(world, selection, design.block);
  attach(world, area);

  const bool machine = is_machine(world.type(design.block.type).kind);
  if (!machine && design.stored.empty()) return;
  if (!machine && design.block == Block{.type = design.block.type}) {
    // Conduits with every face open are one network.
    const auto [resource, amount] = design.stored.front();
    return exchange(world, vessel_at(world, box.low, resource), amount * volume_of(box));
  }
  for (const Selection& selection : area) {
    for_each_position(selection, [&](Position position) {
      if (machine)
        configure(world.machines[machine_at(world, position)], design.settings, world.tick);
      for (const auto& [resource, amount] : design.stored) {
        exchange(world, vessel_at(world, position, resource), amount);
      }
    });
  }
}

void reconfigure(World& world, MachineId id, const Settings& settings) {
  Machine& machine = world.machines[id];
  if (settings == settings_of(machine, world.tick)) return;
  const bool was_restless = is_restless(world, machine);
  configure(machine, settings, world.tick);
  if (is_restless(world, machine) != was_restless) unsettle_machine(world, id);
  retune(world, id);
}

}  // namespace

Design default_design(const Content& content, TypeId type) {
  return {.block = Block{.type = type}, .settings = {.priority = content.types[type].priority}};
}

Design design_at(const World& world, Position position) {
  Design design{.block = block_at(world, position)};
  if (is_machine(world.type(design.block.type).kind)) {
    design.settings = settings_of(world.machines[machine_at(world, position)], world.tick);
  }
  return design;
}

Result<> check_design(const World& world, const Design& design, uint64_t blocks) {
  const BlockType& type = world.type(design.block.type);
  if (type.missing) return invalid(fmt::format("the content pack has no type {}", type.name));
  for (const PortType& port : type.ports) {
    if (port.use != Use::stores && Wide{port.rate} * design.settings.load / unit > flow::max_rate) {
      return invalid(fmt::format("that load would take {} over the highest pace, {}", type.name,
                                 flow::max_rate / unit));
    }
  }
  for (const auto& [resource, amount] : design.stored) {
    const Wide capacity = blocks * capacity_for(type, resource, design.settings.load,
                                                world.scales[design.block.type]);
    if (amount > capacity) {
      return invalid(fmt::format("stored {} is over the capacity of {}", format_amount(amount),
                                 format_amount(capacity)));
    }
  }
  return {};
}

Result<uint64_t> fill(World& world, Box box, const Design& design) {
  TRY(check_design(world, design));
  TRY(load_chunks(world, chunks_of(box)));
  world.record(Filled{box, design});
  const std::vector<Selection> area = selections_of(box);
  const uint64_t cleared = clear(world, area);
  if (design.block.type == air) {
    // A world that keeps its chunks loaded lets go of those that are now empty.
    if (world.options.keep_loaded)
      std::ranges::copy(chunks_of(box), std::back_inserter(world.released));
    return cleared;
  }
  place(world, box, area, design);
  return volume_of(box);
}

Result<> redesign(World& world, Position position, const Design& design) {
  const std::optional<NetworkId> network = world.topology.network_at(position);
  TRY(check_design(world, design, network ? world.topology.size(*network) : 1));
  world.record(Redesigned{position, design});
  for (const auto& [resource, amount] : design.stored) {
    const Vessel vessel = vessel_at(world, position, resource);
    exchange(world, vessel, amount - level_of(world, vessel));
  }
  reshape(world, position, design.block);
  if (!network) reconfigure(world, machine_at(world, position), design.settings);
  return {};
}

Result<Amount> transfer(World& world, const Transfer& request) {
  if (request.amount < 0) return invalid("the amount must not be negative");
  TRY(check_loaded(world, request.position));
  const BlockType& type = world.type(block_at(world, request.position).type);
  if (type.kind != Kind::conduit && type.kind != Kind::storage) {
    return fail(ErrorCode::invalid, fmt::format("{} is neither a conduit nor a storage", type.name),
                request.position);
  }
  const ResourceId resource = TRY(choose_resource(*world.content, type, request.resource));
  const Vessel vessel = vessel_at(world, request.position, resource);
  const Amount rate = std::ranges::find(type.ports, resource, &PortType::resource)->rate;

  const bool inward = request.direction == Transfer::Direction::insert;
  const auto direction = inward ? &Passed::in : &Passed::out;
  const auto passed = world.passed.find({request.position, resource});
  const Amount rate_left = rate - (passed != world.passed.end() ? passed->second.*direction : 0);
  const Wide level = level_of(world, vessel);
  const Wide possible = inward ? capacity_of(world, vessel) - level : level;
  const auto moved =
      static_cast<Amount>(std::max<Wide>(0, std::min<Wide>({request.amount, rate_left, possible})));
  if (moved > 0 && !request.simulate) {
    world.passed[{request.position, resource}].*direction += moved;
    exchange(world, vessel, inward ? moved : -moved);
    world.record(Transferred{request.position, resource, inward ? moved : -moved});
  }
  return moved;
}

Result<> set_scale(World& world, TypeId type, Wide factor) {
  if (const Kind kind = world.type(type).kind; !is_machine(kind) || kind == Kind::storage) {
    return invalid(fmt::format("{} has no pace to scale", world.type(type).name));
  }
  if (factor < 0 || factor > unit) return invalid("a scale lies within 0..1");
  if (std::exchange(world.scales[type], static_cast<Amount>(factor)) == factor) return {};
  world.record(Scaled{type, world.scales[type]});
  for (MachineId id = 0; id < world.machines.slots(); ++id) {
    if (world.machines[id].type == type) retune(world, id);
  }
  return {};
}

}  // namespace busbar::world

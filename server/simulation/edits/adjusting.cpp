#include "server/simulation/edits/adjusting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/schedule.hpp"
#include "server/simulation/tick/flow_events.hpp"

namespace busbar::world {
namespace {

void reconfigure(World& world, MachineId id, const Settings& settings) {
  Machine& machine = world.machines[id];
  if (settings == settings_of(machine, world.tick)) return;
  const bool was_restless = is_restless(world, machine);
  before_change(world, machine);
  configure(machine, settings, world.tick);
  if (is_restless(world, machine) != was_restless) unsettle_machine(world, id);
  retune(world, id);
}

void move_by_hand(World& world, Position position, const Vessel& vessel, Wide change) {
  exchange(world, vessel, change);
  if (change != 0 && world.type(block_at(world, position).type).kind == Kind::storage) {
    raise_if_at_end(world, world.machines[vessel.machine], vessel.resource, change);
  }
}

}  // namespace

Design design_at(const World& world, Position position) {
  Design design{.block = block_at(world, position)};
  if (is_machine(world.type(design.block.type).kind)) {
    design.settings = settings_of(world.machines[machine_at(world, position)], world.tick);
  }
  return design;
}

void exchange(World& world, const Vessel& vessel, Wide change) {
  add_to(world, vessel, change);
  Account& account = world.ledger[vessel.resource];
  (change > 0 ? account.inserted : account.extracted) += change > 0 ? change : -change;
}

void restyle(World& world, Position position, const Design& design) {
  reshape(world, position, design.block);
  if (is_machine(world.type(design.block.type).kind)) {
    reconfigure(world, machine_at(world, position), design.settings);
  }
}

Result<> redesign(World& world, Position position, const Design& design, Purpose purpose) {
  TRY(check_whole(world, position));
  const Design old = design_at(world, position);
  const BlockType& type = world.type(old.block.type);
  if (design.block.type != old.block.type) {
    return fail(ErrorCode::invalid, "the block is no longer there", position);
  }
  if (footprint(type, design.block.facing) != footprint(type, old.block.facing)) {
    return fail(ErrorCode::invalid,
                fmt::format("that facing needs other blocks: place the {} again", type.name),
                position);
  }
  const Box body = body_at(world, position);
  if (design.stored.empty() && design.settings.budget == old.settings.budget) {
    if (design.block == old.block && design.settings == old.settings) return {};
    const Style style{design.block, extent_of(body), true, design.settings};
    TRY(apply(world, {.strokes = {{selection_of(body.low), style}}}, purpose));
    return {};
  }

  const std::optional<NetworkId> network = world.topology.network_at(position);
  TRY(check_design(world, design, network ? world.topology.size(*network) : 1));
  world.record(Redesigned{position, design});
  for (const auto& [resource, amount] : design.stored) {
    const Vessel vessel = vessel_at(world, position, resource);
    move_by_hand(world, position, vessel, amount - level_of(world, vessel));
  }
  restyle(world, position, design);
  return {};
}

Result<Amount> transfer(World& world, const Transfer& request) {
  if (request.amount < 0) return invalid("the amount must not be negative");
  TRY(check_whole(world, request.position));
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
  const Position corner = body_at(world, request.position).low;
  const auto passed = world.passed.find({corner, resource});
  const Amount rate_left = rate - (passed != world.passed.end() ? passed->second.*direction : 0);
  const Wide level = level_of(world, vessel);
  const Wide possible = inward ? capacity_of(world, vessel) - level : level;
  const auto moved =
      static_cast<Amount>(std::max<Wide>(0, std::min<Wide>({request.amount, rate_left, possible})));
  if (moved > 0 && !request.simulate) {
    world.passed[{corner, resource}].*direction += moved;
    move_by_hand(world, corner, vessel, inward ? moved : -moved);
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

#include "server/simulation/edits/adjusting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/simulation/edits/building.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/survey.hpp"
#include "server/simulation/tick/flow_events.hpp"

namespace busbar {
namespace {

void enter_extraction(World& world, Position position, const std::string& builder) {
  const Selection block = selection_of(position);
  Placements piece = survey(world, {&block, 1});
  piece.at(0).spec.stays = true;
  world.history.add({.tick = world.tick,
                     .unix_seconds = world.batch.unix_seconds,
                     .purpose = Purpose::extract,
                     .player = builder,
                     .before = piece,
                     .after = piece});
}

}  // namespace

void move_by_hand(World& world, const Reservoir& reservoir, Wide change) {
  exchange(world, reservoir, change);
  if (change == 0 || reservoir.network) return;
  const Machine& machine = world.machines[reservoir.machine];
  if (world.type(machine.type).kind == Kind::storage)
    raise_if_at_end(world, machine, reservoir.resource, change);
}

Result<> set_state(World& world, const Editor& editor, const StateSet& change) {
  const auto& [position, state] = change;
  TRY(check_whole(world, position));
  const BlockState old = state_at(world, position);
  const BlockType& type = world.type(old.block.type);
  if (state.block.type != old.block.type) {
    return fail(ErrorCode::invalid, "the block is no longer there", position);
  }
  if (footprint(type, state.block.facing) != footprint(type, old.block.facing)) {
    return fail(ErrorCode::invalid,
                fmt::format("that facing needs other blocks: place the {} again", type.name),
                position);
  }
  const Box body = body_at(world, position);
  if (state.stored.empty() && state.settings.budget == old.settings.budget) {
    if (state.block == old.block && state.settings == old.settings) return {};
    const BlockSpec spec{state.block, extent_of(body), true, state.settings};
    Patch patch{.placements = {{selection_of(body.low), spec}}};
    return write_patch(world, {std::move(patch), editor.purpose, editor.name});
  }

  const std::optional<NetworkId> network = world.topology.network_at(position);
  TRY(check_state(world, state, network ? world.topology.size(*network) : 1));
  if (state.settings.load != old.settings.load) TRY(check_load(type, state.settings.load));
  world.record(change);
  for (const auto& [resource, amount] : state.stored) {
    const Reservoir reservoir = reservoir_at(world, position, resource);
    move_by_hand(world, reservoir, amount - level_of(world, reservoir));
  }
  reconfigure(world, position, state);
  return {};
}

Result<Amount> transfer(World& world, const Transfer& request, const std::string& builder) {
  if (request.amount < 0) return invalid("the amount must not be negative");
  TRY(check_whole(world, request.position));
  const BlockType& type = world.type(block_at(world, request.position).type);
  if (type.kind != Kind::conduit && type.kind != Kind::storage) {
    return fail(ErrorCode::invalid, fmt::format("{} is neither a conduit nor a storage", type.name),
                request.position);
  }
  const ResourceId resource = TRY(choose_resource(*world.content, type, request.resource));
  const Reservoir reservoir = reservoir_at(world, request.position, resource);
  const bool inward = request.direction == Transfer::Direction::insert;
  const Amount rate = rate_of(*std::ranges::find(type.ports, resource, &PortType::resource),
                              state_at(world, request.position).settings, !inward);
  const auto direction = inward ? &Passed::in : &Passed::out;
  const Position corner = body_at(world, request.position).low;
  const auto passed = world.passed.find({corner, resource});
  const Amount rate_left = rate - (passed != world.passed.end() ? passed->second.*direction : 0);
  const Wide level = level_of(world, reservoir);
  const Wide possible = inward ? capacity_of(world, reservoir) - level : level;
  const auto moved =
      static_cast<Amount>(std::max<Wide>(0, std::min<Wide>({request.amount, rate_left, possible})));
  if (moved > 0 && !request.simulate) {
    world.passed[{corner, resource}].*direction += moved;
    move_by_hand(world, reservoir, inward ? moved : -moved);
    world.record(Transferred{request.position, resource, inward ? moved : -moved, builder});
    if (!builder.empty()) enter_extraction(world, corner, builder);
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
  scale_changed(world, type);
  return {};
}

}  // namespace busbar

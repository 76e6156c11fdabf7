#include "server/simulation/edits/effects.hpp"

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/triggers/commands.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar::editing {
namespace {

using world::World;

Result<> repeat(World& world, const world::Patched& patched) {
  TRY(apply(world, patched.patch, patched.purpose));
  return {};
}

Result<> repeat(World& world, const world::Redesigned& redesigned) {
  return redesign(world, redesigned.position, redesigned.design);
}

Result<> repeat(World& world, const world::Transferred& moved) {
  using enum world::Transfer::Direction;
  TRY(transfer(world, {moved.position, moved.amount > 0 ? insert : extract,
                       moved.amount > 0 ? moved.amount : -Wide{moved.amount},
                       world.content->resources[moved.resource].name}));
  return {};
}

Result<> repeat(World& world, const world::Scaled& scaled) {
  return set_scale(world, scaled.type, scaled.factor);
}

Result<> repeat(World& world, const world::ChunksChanged& changed) {
  using enum world::ChunksChanged::How;
  if (changed.how == unloaded) unload_chunks(world, changed.chunks);
  Result<> result;
  for (const ChunkPos chunk : changed.chunks) {
    if (changed.how == pinned) world.pins.insert(chunk);
    if (changed.how == unpinned) world.pins.erase(chunk);
    if (changed.how == reset) discard_chunk(world, chunk);
    if (changed.how != loaded) continue;
    if (Result<> one = load_chunks(world, {&chunk, 1}); !one) result = std::move(one);
  }
  return result;
}

Result<> repeat(World& world, const world::Options& options) {
  world.options = options;
  return {};
}

Result<> repeat(World& world, const world::Answer& answer) {
  world.receipts.add(answer);
  return {};
}

Result<> repeat(World& world, const world::BlueprintKept& kept) {
  file_blueprint(world, kept);
  return {};
}

Result<> repeat(World& world, const world::TriggerImage& trigger) {
  return events::add_trigger(world, trigger);
}

Result<> repeat(World& world, const world::TriggerRemoved& removed) {
  return events::remove_trigger(world, removed.key);
}

Result<> repeat(World& world, const world::CommandRan& outcome) {
  finish_command(world, outcome);
  return {};
}

}  // namespace

world::Batch take_batch(World& world) {
  return {++world.last_batch, world.tick, std::exchange(world.effects, {}), world.unix_seconds};
}

std::vector<Error> replay(World& world, const world::Batch& batch) {
  while (world.tick < batch.tick) events::advance(world, batch.tick);
  world.unix_seconds = batch.unix_seconds;
  std::vector<Error> errors;
  for (const world::Effect& effect : batch.effects) {
    world.actor = effect.actor;
    const Result<> result =
        std::visit([&](const auto& change) { return repeat(world, change); }, effect.change);
    if (!result) errors.push_back(result.error());
  }
  world.last_batch = batch.number;
  world.actor.clear();
  world.effects.clear();
  world.released.clear();
  world.changes.clear();
  return errors;
}

}  // namespace busbar::editing

#include "server/simulation/edits/effects.hpp"

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/triggers/commands.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {
namespace {

Result<> repeat(World& world, const Patched& patched) {
  TRY(apply(world, patched.patch, patched.purpose));
  return {};
}

Result<> repeat(World& world, const StateSet& state_set) {
  return set_state(world, state_set.position, state_set.state);
}

Result<> repeat(World& world, const Transferred& moved) {
  using enum Transfer::Direction;
  TRY(transfer(world, {moved.position, moved.amount > 0 ? insert : extract,
                       moved.amount > 0 ? moved.amount : -Wide{moved.amount},
                       world.content->resources[moved.resource].name}));
  return {};
}

Result<> repeat(World& world, const Scaled& scaled) {
  return set_scale(world, scaled.type, scaled.factor);
}

Result<> repeat(World& world, const ChunksChanged& changed) {
  using enum ChunksChanged::How;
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

Result<> repeat(World& world, const WorldOptions& options) {
  world.options = options;
  return {};
}

Result<> repeat(World& world, const Receipt& answer) {
  world.receipts.add(answer);
  return {};
}

Result<> repeat(World& world, const BlueprintKept& kept) {
  file_blueprint(world, kept);
  return {};
}

Result<> repeat(World& world, const TriggerImage& trigger) { return add_trigger(world, trigger); }

Result<> repeat(World& world, const TriggerRemoved& removed) {
  return remove_trigger(world, removed.key);
}

Result<> repeat(World& world, const CommandRan& outcome) {
  finish_command(world, outcome);
  return {};
}

}  // namespace

Batch take_batch(World& world) {
  return {++world.last_batch, world.tick, std::exchange(world.effects, {}), world.unix_seconds};
}

std::vector<Error> replay(World& world, const Batch& batch) {
  while (world.tick < batch.tick) advance(world, batch.tick);
  world.unix_seconds = batch.unix_seconds;
  std::vector<Error> errors;
  for (const Effect& effect : batch.effects) {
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

}  // namespace busbar

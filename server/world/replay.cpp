#include "server/world/replay.hpp"

#include "server/world/blocks.hpp"
#include "server/world/edits.hpp"
#include "server/world/loading.hpp"
#include "server/world/tick.hpp"

namespace busbar::world {
namespace {

Result<> apply(World& world, const Filled& filled) {
  TRY(fill(world, filled.box, filled.design));
  return {};
}

Result<> apply(World& world, const Redesigned& redesigned) {
  TRY(check_loaded(world, redesigned.position));
  if (block_at(world, redesigned.position).type != redesigned.design.block.type) {
    return fail(ErrorCode::invalid, "the block is no longer there", redesigned.position);
  }
  return redesign(world, redesigned.position, redesigned.design);
}

Result<> apply(World& world, const Transferred& moved) {
  using enum Transfer::Direction;
  TRY(transfer(world, {moved.position, moved.amount > 0 ? insert : extract,
                       moved.amount > 0 ? moved.amount : -Wide{moved.amount},
                       world.content->resources[moved.resource].name}));
  return {};
}

Result<> apply(World& world, const Scaled& scaled) {
  return set_scale(world, scaled.type, scaled.factor);
}

Result<> apply(World& world, const ChunksChanged& changed) {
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

Result<> apply(World& world, const Options& options) {
  world.options = options;
  return {};
}

Result<> apply(World& world, const Answer& answer) {
  world.receipts.add(answer);
  return {};
}

}  // namespace

Batch take_batch(World& world) {
  return {++world.last_batch, world.tick, std::exchange(world.effects, {})};
}

std::vector<Error> replay(World& world, const Batch& batch) {
  step(world, batch.tick - world.tick);
  std::vector<Error> errors;
  for (const Effect& effect : batch.effects) {
    const Result<> result =
        std::visit([&](const auto& change) { return apply(world, change); }, effect.change);
    if (!result) errors.push_back(result.error());
  }
  world.last_batch = batch.number;
  world.effects.clear();
  world.released.clear();
  world.changes.clear();
  return errors;
}

}  // namespace busbar::world

// From a running world to its image, and back.

#include <algorithm>
#include <cassert>
#include <tuple>

#include "server/simulation/chunks/images.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/triggers/triggers.hpp"

namespace busbar {
namespace {

std::vector<Holding> whole_pools(const World& world) {
  std::vector<Holding> pools;
  for (NetworkId id = 0; id < world.networks.size(); ++id) {
    if (const Wide pool = world.networks[id].pool.at(world.tick); pool > 0) {
      pools.push_back(
          {world.topology.root(id), Use::conducts, conduit_of(world, id).resource, pool});
    }
  }
  return pools;
}

}  // namespace

void Simulation::begin_save(Pools pools) {
  World& world = *world_;
  // Apart from the image, since g++ 12 destroys a nested aggregate twice if a later member throws.
  WorldHeader header{.content = world.content,
                     .options = world.options,
                     .tick = world.tick,
                     .last_batch = world.last_batch,
                     .ever_placed = world.ever_placed,
                     .scales = world.scales,
                     .ledger = world.ledger,
                     .passed = world.passed,
                     .pins = {world.pins.begin(), world.pins.end()},
                     .blueprints = world.blueprints,
                     .commands = world.triggers.commands,
                     .paused_owners = world.triggers.paused_owners,
                     .built = world.builders.all(),
                     .cut_links = list_cut_links(world)};
  WorldImage image{.header = std::move(header),
                   .history = world.history.pages(),
                   .epoch = world.saving.epoch++,
                   .saved_epoch = world.saving.saved_epoch};
  for (const auto& [key, id] : world.triggers.by_name) {
    image.header.triggers.push_back(image_of(world.triggers.all[id], world.tick));
  }
  for (LedgerEntry& account : image.header.ledger) {
    account.produced = {.amount = account.produced.at(world.tick)};
    account.consumed = {.amount = account.consumed.at(world.tick)};
  }
  for (const auto& [position, unloaded] : world.unloaded) {
    if (unloaded.unloaded_in > world.saving.saved_epoch) image.chunks.push_back(unloaded.image);
  }
  begin_capture(world, {.image = std::move(image),
                        .pools = pools == Pools::whole ? whole_pools(world)
                                                       : pool_parts(world, loaded_chunks())});
}

bool Simulation::continue_save(size_t machines) { return capture_some(*world_, machines); }
Capture Simulation::end_save() { return end_capture(*world_); }

WorldImage complete_image(Capture capture) {
  WorldImage& image = capture.image;
  image.header.loaded = distinct(std::move(image.header.loaded));
  std::ranges::sort(image.header.pins);

  std::map<ChunkPos, ChunkImage> chunks;
  for (ChunkImage& chunk : capture.chunks) chunks[chunk.position] = std::move(chunk);
  for (; !capture.machines.empty(); capture.machines.pop_front()) {
    const MachineImage& machine = capture.machines.front();
    chunks.at(chunk_of(machine.position)).machines.push_back(machine);
  }
  std::ranges::copy(capture.pools, std::back_inserter(capture.holdings));
  for (const Holding& holding : capture.holdings)
    chunks.at(chunk_of(holding.position)).holdings.push_back(holding);
  for (auto& [position, chunk] : chunks) {
    put_in_order(chunk);
    image.chunks.push_back(std::make_shared<const ChunkImage>(std::move(chunk)));
  }
  return std::move(image);
}

void Simulation::confirm_saved(Epoch epoch) {
  World& world = *world_;
  assert(epoch < world.saving.epoch);
  world.saving.saved_epoch = epoch;
  for (auto entry = world.unloaded.begin(); entry != world.unloaded.end();) {
    const auto unloaded = entry++;
    if (unloaded->second.unloaded_in > epoch) continue;
    unloaded->second.image.reset();
    if (unloaded->second.summary.digest == 0) world.unloaded.erase(unloaded);
  }
}

Result<> Simulation::restore(const WorldHeader& header, const SavedHistory& history,
                             const Fetch& fetch) {
  World& world = *world_;
  assert(world.chunks.empty());
  world.options = header.options;
  world.tick = world.restored_at = header.tick;
  world.last_batch = header.last_batch;
  world.ever_placed = header.ever_placed;
  world.scales = header.scales;
  world.ledger = header.ledger;
  world.passed = header.passed;
  world.pins.insert(header.pins.begin(), header.pins.end());
  world.blueprints = header.blueprints;
  for (const auto& [key, blueprint] : world.blueprints) world.kept_bytes += saved_bytes(*blueprint);
  world.triggers.commands = header.commands;
  world.triggers.paused_owners = header.paused_owners;
  for (const Built& built : header.built) world.builders.add(built);
  for (const LongLink& link : header.cut_links) world.cut_links[chunk_of(link.a)].push_back(link);

  TRY(restore_chunks(world, distinct(header.loaded), fetch));
  for (const TriggerImage& trigger : header.triggers) TRY(add_trigger(world, trigger));
  world.history.restore(history);

  // All this is in the save already, and what was loaded stays until the caller releases it.
  world.batch.effects.clear();
  world.released.clear();
  world.changes.clear();
  return {};
}

}  // namespace busbar

#include "server/simulation/chunks/saving.hpp"

#include <algorithm>
#include <tuple>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/capture.hpp"

namespace busbar {
namespace {

void put_in_order(ChunkImage& image) {
  std::ranges::sort(image.machines, {}, &MachineImage::position);
  std::ranges::sort(image.holdings, {}, [](const Holding& holding) {
    return std::tie(holding.position, holding.use, holding.resource);
  });
}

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

std::vector<ChunkImage> images_of(const World& world, std::span<const ChunkPos> chunks) {
  const std::vector<Holding> parts = pool_parts(world, chunks);
  auto part = parts.begin();
  std::vector<ChunkImage> images;
  for (const ChunkPos position : chunks) {
    const Chunk& chunk = world.chunks.at(position);
    if (!chunk.ever_filled) continue;
    ChunkImage& image = images.emplace_back(frame_of(position, chunk));
    for (; part != parts.end() && chunk_of(part->position) == position; ++part) {
      image.holdings.push_back(*part);
    }
    for (const auto& [where, id] : chunk.machines) {
      const Machine& machine = world.machines[id];
      image.machines.push_back(image_of(world.type(machine.type), machine, world.tick));
      append_holdings(world, machine, image.holdings);
    }
    put_in_order(image);
  }
  return images;
}

PartialImage begin_image(World& world, Pools pools) {
  WorldImage image{.header = {.content = world.content,
                              .options = world.options,
                              .tick = world.tick,
                              .last_batch = world.last_batch,
                              .ever_placed = world.ever_placed,
                              .scales = world.scales,
                              .ledger = world.ledger,
                              .passed = world.passed,
                              .receipts = world.receipts.all(),
                              .pins = {world.pins.begin(), world.pins.end()},
                              .blueprints = world.blueprints,
                              .commands = world.triggers.commands},
                   .history = world.history.pages(),
                   .epoch = world.epoch++,
                   .saved_epoch = world.saved_epoch};
  for (const auto& [key, id] : world.triggers.by_name) {
    image.header.triggers.push_back(image_of(world.triggers.all[id], world.tick));
  }
  for (LedgerEntry& account : image.header.ledger) {
    account.produced = {.amount = account.produced.at(world.tick)};
    account.consumed = {.amount = account.consumed.at(world.tick)};
  }
  for (const auto& [position, unloaded] : world.unloaded) {
    if (unloaded.unloaded_in > world.saved_epoch) image.chunks.push_back(unloaded.image);
  }
  begin_capture(world);
  return {std::move(image),
          pools == Pools::whole ? whole_pools(world) : pool_parts(world, loaded_chunks(world))};
}

WorldImage complete_image(PartialImage draft, Capture capture) {
  WorldImage& image = draft.image;
  image.header.loaded = distinct(std::move(capture.loaded));
  std::ranges::sort(image.header.pins);

  absl::btree_map<ChunkPos, ChunkImage> chunks;
  for (ChunkImage& chunk : capture.chunks) chunks[chunk.position] = std::move(chunk);
  for (; !capture.machines.empty(); capture.machines.pop_front()) {
    const MachineImage& machine = capture.machines.front();
    chunks.at(chunk_of(machine.position)).machines.push_back(machine);
  }
  std::ranges::copy(draft.pools, std::back_inserter(capture.holdings));
  for (const Holding& holding : capture.holdings)
    chunks.at(chunk_of(holding.position)).holdings.push_back(holding);
  for (auto& [position, chunk] : chunks) {
    put_in_order(chunk);
    image.chunks.push_back(std::make_shared<const ChunkImage>(std::move(chunk)));
  }
  return std::move(image);
}

WorldImage take_image(World& world) {
  PartialImage draft = begin_image(world, Pools::divided);
  return complete_image(std::move(draft), end_capture(world));
}

void confirm_saved(World& world, Epoch epoch) {
  world.saved_epoch = epoch;
  for (auto entry = world.unloaded.begin(); entry != world.unloaded.end();) {
    const auto unloaded = entry++;
    if (unloaded->second.unloaded_in > epoch) continue;
    unloaded->second.image.reset();
    if (unloaded->second.summary.digest == 0) world.unloaded.erase(unloaded);
  }
}

void restore(World& world, const WorldHeader& header, const Progress& progress) {
  world.options = header.options;
  world.tick = header.tick;
  world.last_batch = header.last_batch;
  world.ever_placed = header.ever_placed;
  world.scales = header.scales;
  world.ledger = header.ledger;
  world.passed = header.passed;
  world.pins.insert(header.pins.begin(), header.pins.end());
  world.blueprints = header.blueprints;
  for (const auto& [key, blueprint] : world.blueprints) world.kept_bytes += saved_bytes(*blueprint);
  world.triggers.commands = header.commands;
  for (const Receipt& answer : header.receipts) world.receipts.add(answer);
  std::vector<ChunkPos> whole = header.loaded;
  std::erase_if(whole, [&](ChunkPos chunk) { return !check_in_memory(world, {&chunk, 1}); });
  std::ignore = load_chunks(world, distinct(std::move(whole)), progress);
  world.released.clear();
  world.effects.clear();
  world.changes.clear();
}

}  // namespace busbar

#include "server/world/image.hpp"

#include <algorithm>
#include <tuple>

#include "server/world/loading.hpp"
#include "server/world/machines.hpp"
#include "server/world/networks.hpp"

namespace busbar::world {

std::vector<ChunkImage> images_of(const World& world, std::span<const ChunkPos> chunks) {
  const std::vector<Holding> parts = pool_parts(world, chunks);
  auto part = parts.begin();
  std::vector<ChunkImage> images;
  for (const ChunkPos position : chunks) {
    const Chunk& chunk = world.chunks.at(position);
    if (!chunk.ever_filled) continue;
    ChunkImage& image = images.emplace_back(position, chunk.sections, chunk.dormant_machines,
                                            chunk.dormant_holdings, chunk.bodies);
    for (; part != parts.end() && chunk_of(part->position) == position; ++part) {
      image.holdings.push_back(*part);
    }
    for (const auto& [where, id] : chunk.machines) {
      image.machines.push_back(image_of(world, world.machines[id]));
      append_holdings(world, world.machines[id], image.holdings);
    }
    std::ranges::sort(image.machines, {}, &MachineImage::position);
    std::ranges::sort(image.holdings, {}, [](const Holding& holding) {
      return std::tie(holding.position, holding.use, holding.resource);
    });
  }
  return images;
}

WorldImage take_image(World& world) {
  WorldImage image{.header = {.content = world.content,
                              .options = world.options,
                              .tick = world.tick,
                              .last_batch = world.last_batch,
                              .ever_placed = world.ever_placed,
                              .scales = world.scales,
                              .ledger = world.ledger,
                              .passed = world.passed,
                              .answers = world.receipts.answers(),
                              .pins = {world.pins.begin(), world.pins.end()},
                              .loaded = loaded_chunks(world),
                              .blueprints = world.blueprints,
                              .commands = world.triggers.commands},
                   .logbook = world.logbook.pages(),
                   .epoch = world.epoch++,
                   .saved_epoch = world.saved_epoch};
  std::ranges::sort(image.header.pins);
  for (const auto& [key, id] : world.triggers.by_name) {
    image.header.triggers.push_back(image_of(world.triggers.all[id], world.tick));
  }
  for (Account& account : image.header.ledger) {
    account.produced = {.amount = account.produced.at(world.tick)};
    account.consumed = {.amount = account.consumed.at(world.tick)};
  }
  for (ChunkImage& chunk : images_of(world, image.header.loaded)) {
    image.chunks.push_back(std::make_shared<const ChunkImage>(std::move(chunk)));
  }
  for (const auto& [position, shelved] : world.shelf) {
    if (shelved.shelved_in > world.saved_epoch) image.chunks.push_back(shelved.image);
  }
  return image;
}

void confirm_saved(World& world, Epoch epoch) {
  world.saved_epoch = epoch;
  for (auto entry = world.shelf.begin(); entry != world.shelf.end();) {
    const auto shelved = entry++;
    if (shelved->second.shelved_in > epoch) continue;
    shelved->second.image.reset();
    if (shelved->second.summary.digest == 0) world.shelf.erase(shelved);
  }
}

void restore(World& world, const WorldHeader& header) {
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
  for (const Answer& answer : header.answers) world.receipts.add(answer);
  for (const ChunkPos chunk : header.loaded) std::ignore = load_chunks(world, {&chunk, 1});
  world.released.clear();
  world.effects.clear();
  world.changes.clear();
}

}  // namespace busbar::world

#pragma once

// A world at rest: one moment of it, which another thread can write down at leisure.

#include <memory>
#include <span>
#include <vector>

#include "server/simulation/chunks/loading.hpp"

namespace busbar {

// All that is not in a chunk. Ids are those of `content`.
struct WorldHeader {
  std::shared_ptr<const Content> content;
  WorldOptions options;
  Tick tick = 0;
  uint64_t last_batch = 0;
  std::vector<bool> ever_placed;
  std::vector<Amount> scales;
  std::vector<LedgerEntry> ledger;  // At `tick`, with no rates.
  PassedAmounts passed;
  std::vector<Receipt> receipts;
  std::vector<ChunkPos> pins;
  std::vector<ChunkPos> loaded;
  Blueprints blueprints;
  std::deque<FiredCommand> commands;
  std::vector<TriggerImage> triggers;
};

struct WorldImage {
  WorldHeader header;
  HistoryPages history;
  std::vector<std::shared_ptr<const ChunkImage>> chunks;  // Those that may differ from the save.
  Epoch epoch = 0;
  Epoch saved_epoch = 0;  // Sections written in it, or before, are in the save.
};

// What these loaded chunks would leave with, were they to unload together. Those that never held
// anything are left out.
std::vector<ChunkImage> images_of(const World& world, std::span<const ChunkPos> chunks);

// Dividing a pool among its chunks reads the whole network, but limits what a damaged chunk loses.
// A whole pool is held by the network's root.
enum class Pools : uint8_t { divided, whole };

// An image that lacks what the world's capture has yet to take.
struct PartialImage {
  WorldImage image;
  std::vector<Holding> pools;
};

// Fixes the moment, and begins a capture. With whole pools it reads no block and no machine.
PartialImage begin_image(World& world, Pools pools);
// Any thread may do this.
WorldImage complete_image(PartialImage draft, Capture capture);
// All at once, with divided pools.
WorldImage take_image(World& world);

// The image of that epoch is on disk, so the shelf can let go of it.
void confirm_saved(World& world, Epoch epoch);

// Brings a new world to that moment, but for its triggers and its logbook. Its shelf must hold the
// saved chunks, and those that were loaded must be in memory. Damaged ones stay on the shelf.
void restore(World& world, const WorldHeader& header, const Progress& progress = {});

}  // namespace busbar

#pragma once

// One moment of a world, which another thread can write down while the world runs on.

#include <deque>
#include <functional>
#include <set>

#include "server/simulation/batch.hpp"
#include "server/simulation/chunk_image.hpp"

namespace busbar {

// The ledger of one resource.
struct LedgerEntry {
  Level produced;
  Level consumed;
  Wide inserted = 0;
  Wide extracted = 0;
  Wide spilled = 0;
};

// What insert and extract have moved through one block in this tick.
struct Passed {
  Amount in = 0;
  Amount out = 0;
};

using PassedAmounts = std::map<std::pair<Position, ResourceId>, Passed>;

// What stands of one builder's work in one chunk. A large machine is one block here.
struct Built {
  ChunkPos chunk;
  std::string builder;
  uint32_t blocks = 0;
  uint32_t machines = 0;
};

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
  std::vector<ChunkPos> pins;
  std::vector<ChunkPos> loaded;
  Blueprints blueprints;
  std::deque<FiredCommand> commands;
  std::vector<TriggerImage> triggers;
  std::set<std::string> paused_owners;
  std::vector<Built> built;
  LongLinks cut_links;  // They were cut while the chunk of `a` was away, which still lists them.
};

struct WorldImage {
  WorldHeader header;
  HistoryPages history;
  std::vector<std::shared_ptr<const ChunkImage>> chunks;  // Those that may differ from the save.
  Epoch epoch = 0;
  Epoch saved_epoch = 0;  // Sections written in it, or before, are in the save.
};

// Dividing a pool among its chunks reads the whole network, but limits what a damaged chunk loses.
// A whole pool is held by the network's root.
enum class Pools : uint8_t { divided, whole };

// What has been taken of a moment so far, in no order. Deques grow without a pause.
struct Capture {
  WorldImage image;  // It lacks the loaded chunks, which the lists below make up.
  std::deque<ChunkImage> chunks;
  std::deque<MachineImage> machines;
  std::deque<Holding> holdings;
  std::vector<Holding> pools;
};

// Any thread may do this.
WorldImage complete_image(Capture capture);

// A saved world's header under another content pack. Types that the world has used and the pack
// lacks stay, inert, and so do resources that the ledger knows. An alias gives way to its type.
WorldHeader with_content(const WorldHeader& saved, const Content& pack);

// Delivers a chunk that is on disk. An error ends the restoring of the world.
using Fetch = std::function<Result<>(ChunkPos)>;

}  // namespace busbar

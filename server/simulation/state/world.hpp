#pragma once

// A world is plain data; the other headers of this folder hold what is done to it.
//
// Nothing in it is updated each tick. Every amount that moves is a `Level`, and only an island
// whose flows may have changed is looked at.

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "server/simulation/batch.hpp"
#include "server/simulation/content.hpp"
#include "server/simulation/event.hpp"
#include "server/simulation/state/chunk.hpp"
#include "server/simulation/state/island.hpp"
#include "server/simulation/state/network_history.hpp"
#include "server/simulation/topology/topology.hpp"

namespace busbar {

// Unlike a NetworkId, it is never used again.
using NetworkSerial = uint64_t;

struct Network {
  Level pool;
  Activity activity;
  NetworkHistory history;
  NetworkSerial serial = 0;  // 0 in a free slot.
  uint64_t noted_in = 0;     // The serial of the last change set that lists it.
  TypeId type = air;
  IslandId island = no_island;
  flow::NodeIndex node = 0;  // In its island's problem.
  bool lacking = false;      // A consumer on it gets less than it asks for.
  bool watched = false;      // A trigger may be waiting for it to change.
};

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
using PassedAmounts = absl::btree_map<std::pair<Position, ResourceId>, Passed>;

struct Regrouping {
  NetworkSerial survivor = 0;
  NetworkSerial other = 0;
};

// What viewers have yet to be told. A slot that it lists may be free, or used again, by now.
struct Changes {
  uint64_t serial = 1;
  std::vector<Selection> blocks;
  std::vector<MachineId> machines;
  std::vector<Box> bodies;  // Of large machines that gained or lost a chunk.
  std::vector<NetworkId> networks;
  std::vector<Regrouping> merges;
  std::vector<Regrouping> splits;

  void clear();
};

// The host's, and not saved.
struct Limits {
  size_t loaded_chunks = SIZE_MAX;
  size_t triggers_per_player = SIZE_MAX;
  size_t blueprints_per_player = SIZE_MAX;
  size_t kept_bytes = SIZE_MAX;
};

struct World {
  explicit World(std::shared_ptr<const Content> types_and_resources);
  World(const World&) = delete;  // The topology's listeners point at it.
  World& operator=(const World&) = delete;

  std::shared_ptr<const Content> content;
  WorldOptions options;
  Limits limits;
  bool sleep = true;  // Off only to show that it changes nothing.

  Tick tick = 0;
  std::vector<Amount> scales;       // By type.
  std::vector<LedgerEntry> ledger;  // By resource.
  std::vector<bool> ever_placed;    // By type.
  PassedAmounts passed;
  Receipts receipts;
  Triggers triggers;
  Blueprints blueprints;
  size_t kept_bytes = 0;  // Of those two, which one blob of the save holds.
  EditHistory history;

  uint64_t last_batch = 0;
  int64_t unix_seconds = 0;     // When the open batch began.
  std::string actor;            // Whose task is running.
  std::vector<Effect> effects;  // Of the batch that is open.

  absl::flat_hash_map<ChunkPos, Chunk> chunks;
  absl::flat_hash_map<ChunkPos, UnloadedChunk> unloaded;
  absl::flat_hash_set<ChunkPos> pins;
  absl::flat_hash_map<ChunkPos, uint32_t> view_counts;
  std::vector<ChunkPos> released;  // They unload after this batch, unless something holds them.
  std::vector<ChunkPos> misread;   // Their `damage` is forgotten after this batch.
  bool has_ticked = false;         // Until then, what was loaded in the save stays loaded.
  Epoch epoch = 1;
  Epoch saved_epoch = 0;
  std::optional<Capture> capture;
  bool capture_mark = false;  // Chunks and machines with the other mark have yet to be captured.

  topology::Topology topology;
  std::vector<Network> networks;  // By the topology's id.
  size_t network_count = 0;
  NetworkSerial last_network_serial = 0;
  Slab<Machine> machines;
  Islands islands;
  Changes changes;
  Events events;

  [[nodiscard]] const BlockType& type(TypeId id) const { return content->types[id]; }
  void record(Change change) { effects.push_back({actor, std::move(change)}); }

  // Calls `make` for an event, if anybody listens.
  template <typename Make>
  void raise(Make&& make, std::optional<Tick> at = std::nullopt) {
    if (!events.wanted) return;
    if (events.raised.size() < Events::capacity) {
      events.raised.emplace_back(make()).tick = at.value_or(tick);
    } else {
      ++events.dropped;
    }
  }
};

}  // namespace busbar

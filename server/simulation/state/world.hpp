#pragma once

// The state behind a `Simulation`. It is plain data, and the folders after this one work on it.
//
// Nothing in it is updated each tick. Every amount that moves is a `Level`, and only an island
// whose flows may have changed is looked at.

#include <cstdint>
#include <memory>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/event.hpp"
#include "server/simulation/state/builders.hpp"
#include "server/simulation/state/chunk.hpp"
#include "server/simulation/state/edit_history.hpp"
#include "server/simulation/state/island.hpp"
#include "server/simulation/state/network_history.hpp"
#include "server/simulation/state/poles.hpp"
#include "server/simulation/state/trigger.hpp"
#include "server/simulation/topology/topology.hpp"
#include "server/simulation/world_image.hpp"

namespace busbar {

struct Network {
  Level pool;
  Activity activity;
  Wide unmet = 0;  // The part of the demand that the consumers did not get.
  NetworkHistory history;
  NetworkSerial serial = 0;  // 0 in a free slot.
  uint32_t noted_in = 0;     // The serial of the last change set that lists it.
  TypeId type = air;
  IslandId island = no_island;
  flow::NodeIndex node = 0;  // In its island's problem.
  bool watched = false;      // A trigger may be waiting for it to change.
  bool untidy = false;       // Some of its cohorts may be alike enough to be merged.
  bool split_off = false;    // It is listed as such.
  std::vector<CohortId> cohorts;
  // These two may list some twice, or that have left it, until its island is built again.
  std::vector<MachineId> individuals;
  std::vector<Position> junctions;
  Position first_contact = after_all;  // No conduit with a contact lies before it.
};

// The changes, with what it takes to list each machine and network once.
struct ChangeSet : Changes {
  uint32_t serial = 1;
  std::vector<MachineId> machines;  // A slot may be free, or used again, by now.
  std::vector<CohortId> cohorts;
  std::vector<Box> bodies;  // Of large machines that gained or lost a chunk.

  void clear() {
    ++serial;
    blocks.clear();
    link_ends.clear();
    machines.clear();
    cohorts.clear();
    bodies.clear();
    networks.clear();
    merges.clear();
    splits.clear();
  }
};

// What players' edits have left for the coming tick to solve.
struct Causes {
  struct Cause {
    std::string player;
    std::vector<NetworkId> networks;
    std::vector<MachineId> machines;
  };

  std::vector<Cause> all;
  // How far each of these lists of `Islands` has been attributed.
  size_t awake = 0;
  size_t stale = 0;
  size_t pending = 0;
  size_t unassigned_networks = 0;
};

// Saves share memory with the running world, which copies a thing before it changes it.
struct Saving {
  Epoch epoch = 1;
  Epoch saved_epoch = 0;
  std::optional<Capture> capture;  // While a save is being taken.
  size_t chunks_left = 0;
  MachineId machines_left = 0;
  HashMap<CohortId, Cohort> cohorts;  // Those that have changed, as they were.
  bool mark = false;  // Chunks and machines with the other mark have yet to be captured.
};

struct World {
  World(std::shared_ptr<const Content> types_and_resources,
        topology::Listeners (*listeners_for)(World&))
      : content(std::move(types_and_resources)),
        scales(content->types.size(), unit),
        ledger(content->resources.size()),
        ever_placed(content->types.size()),
        topology(listeners_for(*this)) {}
  World(const World&) = delete;  // The topology's listeners point at it.
  World& operator=(const World&) = delete;

  // What the header of a save holds.
  std::shared_ptr<const Content> content;
  WorldOptions options;
  Tick tick = 0;
  std::vector<Amount> scales;       // By type.
  std::vector<LedgerEntry> ledger;  // By resource.
  std::vector<bool> ever_placed;    // By type.
  PassedAmounts passed;
  Triggers triggers;
  Blueprints blueprints;
  size_t kept_bytes = 0;  // Of those two, which one blob of the save holds.
  uint64_t last_batch = 0;
  Builders builders;
  // Links that were cut while the chunk of `a` was not loaded. It drops them when it next loads.
  HashMap<ChunkPos, LongLinks> cut_links;

  // The blocks.
  HashMap<ChunkPos, Chunk> chunks;
  size_t section_bytes = 0;   // Of the loaded chunks, by estimate.
  size_t link_end_count = 0;  // Likewise.
  UnloadedChunks unloaded;
  HashSet<ChunkPos> pins;
  std::vector<ChunkPos> released;  // They unload after this batch, unless something holds them.
  std::vector<ChunkPos> misread;   // Their `damage` is forgotten after this batch.
  EditHistory history;
  Saving saving;

  // What the loaded blocks make up.
  topology::Topology topology;
  std::vector<Network> networks;  // By the topology's id.
  size_t network_count = 0;
  NetworkSerial last_network_serial = 0;
  Slab<Machine> machines;
  std::vector<MachineId> last_driven;  // By input of the last `Drive`. They are only hints.
  Poles poles;
  Islands islands;
  Causes causes;
  std::vector<Amount> last_scales;  // As they were in the last tick.
  Tick restored_at = 0;             // The networks' histories know nothing of earlier ticks.
  uint32_t rules = rules_version;
  bool sleep = true;  // Off only to show that it changes nothing.

  // What the caller has yet to take.
  bool is_recording = true;
  Batch batch;
  ChangeSet changes;
  Events events;

  [[nodiscard]] const BlockType& type(TypeId id) const { return content->types[id]; }
  void record(Effect effect) {
    if (is_recording) batch.effects.push_back(std::move(effect));
  }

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

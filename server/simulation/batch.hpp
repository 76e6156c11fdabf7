#pragma once

// What a batch did, resolved: the same effects on the same world give the same world again.

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "server/simulation/blueprint.hpp"
#include "server/simulation/state/edit_history.hpp"
#include "server/storage/receipts.hpp"

namespace busbar {

// A block with all that can be set on it.
struct BlockState {
  Block block;
  MachineSettings settings;
  Stored stored;  // Only those that are to be set.
};

// Saved with the world.
struct WorldOptions {
  bool keep_loaded = false;
  bool backends_only = false;
};

struct Patched {
  Patch patch;
  Purpose purpose = Purpose::edit;
};

// For a level or a budget. Other settings change by a patch, which can be undone.
struct StateSet {
  Position position;
  BlockState state;
};

struct Transferred {
  Position position;
  ResourceId resource = 0;
  Amount amount = 0;  // Negative when extracted.
};

struct Scaled {
  TypeId type = air;
  Amount factor = 0;
};

struct ChunksChanged {
  // The numbers are those of the save format.
  enum class How : uint8_t { loaded, unloaded, pinned, unpinned, reset };

  How how = How::loaded;
  std::vector<ChunkPos> chunks;
};

struct BlueprintKept {
  OwnedName key;
  std::shared_ptr<const Blueprint> blueprint;  // Null if it was removed.
};

struct TriggerRemoved {
  OwnedName key;
};

// The first of the fired commands has run. What it did are the effects before this one.
struct CommandRan {
  std::string error;
};

using Change = std::variant<Patched, StateSet, Transferred, Scaled, ChunksChanged, WorldOptions,
                            Receipt, BlueprintKept, TriggerImage, TriggerRemoved, CommandRan>;

struct Effect {
  std::string actor;
  Change change;
};

// One run of the start phase that did something, or a step of the clock that was asked for.
struct Batch {
  uint64_t number = 0;
  Tick tick = 0;
  std::vector<Effect> effects;
  int64_t unix_seconds = 0;
};

}  // namespace busbar

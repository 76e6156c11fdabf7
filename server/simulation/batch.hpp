#pragma once

// What edits did, with every name and choice resolved. The same effects on the same world give the
// same world again, so they are what the journal holds.

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "server/simulation/history.hpp"
#include "server/simulation/trigger.hpp"

namespace busbar {

// Raise it when the same effects can lead to other amounts than before, and keep the older way for
// replaying older journals. Under version 1, a converter that feeds itself runs.
inline constexpr uint32_t rules_version = 2;

// A century of ticks is 6 * 10^10. Up to here, no level can overflow.
inline constexpr Tick max_tick = 1'000'000'000'000'000;

// Saved with the world.
struct WorldOptions {
  bool keep_loaded = false;
  bool backends_only = false;
  bool restore_contents = false;
};

struct Patched {
  Patch patch;
  Purpose purpose = Purpose::edit;
  std::string player;       // As the player writes it. Empty for the console.
  bool by_builder = false;  // Then it counts towards that player's limits.
};

// For a level or a budget. Other settings change by a patch, which can be undone.
struct StateSet {
  Position position;
  BlockState state;
};

struct Transferred {
  Position position;
  ResourceId resource = 0;
  Amount amount = 0;    // Negative when extracted.
  std::string builder;  // Whom the history names for it, if anybody.
};

// What a game can set for many machines at once. The numbers are those of the protocol.
enum class Figure : uint8_t { pace, budget, capacity, charge_rate, discharge_rate, stored };

struct DriveInput {
  static constexpr Amount none = -1;

  Position position;
  Figure figure = Figure::pace;
  Amount value = none;
};

// It is no step of undo, and leaves no history. An input is skipped unless a loaded machine that
// has its figure is there, since a player may just have broken it.
struct Drive {
  std::vector<DriveInput> inputs;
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

// A fired command has run. What it did are the effects before this one.
struct CommandRan {
  std::string error;
  uint32_t index = 0;  // Among the fired commands. Those before it are waiting.
};

// Stops or resumes the testing of the triggers that a builder has added.
struct TriggersPaused {
  std::string owner;
  bool paused = true;
};

using Effect =
    std::variant<Patched, StateSet, Transferred, Scaled, ChunksChanged, WorldOptions, BlueprintKept,
                 TriggerImage, TriggerRemoved, CommandRan, TriggersPaused, Drive>;

// One run of the start phase that did something, or a step of the clock that was asked for.
struct Batch {
  uint64_t number = 0;
  Tick tick = 0;
  std::vector<Effect> effects;
  int64_t unix_seconds = 0;
};

}  // namespace busbar

#pragma once

// What a batch did, resolved: the same effects on the same world give the same world again.

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "server/world/box.hpp"
#include "server/world/machine.hpp"
#include "server/world/receipts.hpp"

namespace busbar::world {

// A block with all that can be set on it.
struct Design {
  Block block;
  Settings settings;
  std::vector<std::pair<ResourceId, Wide>> stored;  // Only those that are to be set.
};

// Saved with the world.
struct Options {
  bool keep_loaded = false;
  bool backends_only = false;
};

struct Filled {
  Box box;
  Design design;
};

struct Redesigned {
  Position position;
  Design design;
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

using Change =
    std::variant<Filled, Redesigned, Transferred, Scaled, ChunksChanged, Options, Answer>;

struct Effect {
  std::string actor;
  Change change;
};

// One run of the start phase that did something, or a step of the clock that was asked for.
struct Batch {
  uint64_t number = 0;
  Tick tick = 0;
  std::vector<Effect> effects;
};

}  // namespace busbar::world

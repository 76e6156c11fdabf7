#pragma once

// What a world tells of its networks.

#include <array>
#include <vector>

#include "common/amount.hpp"
#include "common/block.hpp"
#include "server/simulation/brick.hpp"

namespace busbar {

// Unlike a NetworkId, it is never used again.
using NetworkSerial = uint64_t;

// A network's last tick.
struct Activity {
  Wide supply = 0;  // What the producers on it offered.
  Wide demand = 0;  // What the consumers on it asked for.
  Wide flow = 0;    // What it passed to machines and to other networks.

  friend bool operator==(const Activity&, const Activity&) = default;
};

// The fraction of the demand that was met.
constexpr Wide satisfaction_of(const Activity& activity, Wide unmet) {
  return activity.demand > 0 ? (activity.demand - unmet) * unit / activity.demand : unit;
}

// What the storage machines that touch a network hold together.
struct Stores {
  Level level;
  Wide capacity = 0;
};

struct NetworkStatus {
  NetworkSerial serial = 0;
  TypeId type = air;
  uint64_t size = 0;
  Position root;
  Level pool;
  Wide capacity = 0;
  Activity activity;
  Wide unmet = 0;  // The part of the demand that the consumers did not get.
  Stores stores;
  Tick formed_at = 0;  // When it was built, loaded or split off.
};

struct Sample {
  Tick tick = 0;  // At the end of its step.
  Activity mean;
  Wide pool = 0;
  Wide stored = 0;
};

inline constexpr std::array<std::string_view, 3> history_step_names{"second", "minute", "hour"};
inline constexpr std::array<Tick, 3> history_steps{ticks_per_second, Tick{60} * ticks_per_second,
                                                   Tick{3600} * ticks_per_second};

// One set of conduits that are linked by their faces within their section.
struct Label {
  uint32_t index = 0;
  NetworkId network = 0;
  NetworkSerial serial = 0;
  Anchor anchor{};
};

// A merge or a split.
struct Regrouping {
  NetworkSerial survivor = 0;
  NetworkSerial other = 0;
};

// What has happened to blocks and networks since the changes were last cleared.
struct Changes {
  std::vector<Selection> blocks;
  std::vector<Position> link_ends;  // Blocks that gained or lost a long link.
  std::vector<NetworkId> networks;  // An id may be free, or used again, by now.
  std::vector<Regrouping> merges;
  std::vector<Regrouping> splits;
};

}  // namespace busbar

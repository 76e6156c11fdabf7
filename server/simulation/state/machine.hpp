#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <limits>
#include <optional>

#include "common/amount.hpp"
#include "common/position.hpp"
#include "server/simulation/content.hpp"

namespace busbar {

using MachineId = uint32_t;
using IslandId = uint32_t;
inline constexpr IslandId no_island = std::numeric_limits<IslandId>::max();

inline constexpr Amount max_load = 1000 * unit;
inline constexpr Amount max_budget = 1'000'000'000'000'000 * unit;

// What a player sets on a machine, beyond its `Block`.
struct MachineSettings {
  Amount load = unit;
  int16_t priority = 0;
  std::optional<Amount> budget;

  friend bool operator==(const MachineSettings&, const MachineSettings&) = default;
};

struct Port {
  Level level;        // A storage's or a tank's contents; a producer's or a consumer's total.
  Amount flow = 0;    // In the last tick: + given, - taken.
  Amount worked = 0;  // What it made or used up in the last tick.
};

struct Machine {
  absl::InlinedVector<Port, 1> ports;  // As its type's.
  std::optional<Wide> last_total;      // The total at which its budget runs out.
  Position position;
  TypeId type = air;  // Air in a free slot.
  int16_t priority = 0;
  Amount load = unit;
  int32_t efficiency = 0;
  Extent extent;
  bool whole : 1 = true;     // All of its chunks are loaded.
  bool watched : 1 = false;  // A trigger may be waiting for it to change.
  bool capture_mark : 1 = false;
  IslandId island = no_island;
  uint32_t first_party = 0;  // In its island's problem.
  uint64_t noted_in = 0;     // The serial of the last change set that lists it.
};

constexpr Box body_of(const Machine& machine) { return box_at(machine.position, machine.extent); }

std::optional<Amount> budget_of(const Machine& machine, Tick now);
MachineSettings settings_of(const Machine& machine, Tick now);
void configure(Machine& machine, const MachineSettings& settings, Tick now);

Amount pace_of(const PortType& port, Amount load, Amount scale);

// What one block's port can hold. A converter's tank holds one pace.
Amount capacity_of(const BlockType& type, size_t port, Amount load, Amount scale);

// Whether the levels of its ports are contents, and not totals.
constexpr bool holds_amounts(Kind kind) { return kind == Kind::converter || kind == Kind::storage; }

constexpr bool counts_amounts(Kind kind) {
  return kind == Kind::producer || kind == Kind::consumer;
}

// One run of a converter.
struct Conversion {
  Amount efficiency = 0;
  absl::InlinedVector<Amount, 4> worked;  // By port.
  std::optional<size_t> slowed_by;        // The port whose tank allows the least.
};

Conversion convert(const Machine& machine, const BlockType& type, Amount scale, Tick now);

}  // namespace busbar

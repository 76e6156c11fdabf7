#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <limits>
#include <optional>

#include "server/simulation/chunk_image.hpp"

namespace busbar {

using MachineId = uint32_t;
using IslandId = uint32_t;
inline constexpr IslandId no_island = std::numeric_limits<IslandId>::max();

struct Port {
  Level level;        // A storage's or a tank's contents; a producer's or a consumer's total.
  Amount flow = 0;    // In the last tick: + given, - taken.
  Amount worked = 0;  // What it made or used up in the last tick.
};

struct Machine {
  absl::InlinedVector<Port, 1> ports;  // As its type's.
  MachineSettings settings;  // The budget is as it was set; `budget_of` tells what is left.
  uint64_t noted_in = 0;     // The serial of the last change set that lists it.
  Wide last_total = 0;       // The total at which its budget runs out, if it has one.
  Position position;
  TypeId type = air;  // Air in a free slot.

  Extent extent;
  bool whole : 1 = true;     // All of its chunks are loaded.
  bool watched : 1 = false;  // A trigger may be waiting for it to change.
  bool capture_mark : 1 = false;
  int32_t efficiency = 0;
  IslandId island = no_island;
  uint32_t first_party = 0;  // In its island's problem.
};

constexpr Box body_of(const Machine& machine) { return box_at(machine.position, machine.extent); }

std::optional<Amount> budget_of(const Machine& machine, Tick now);
MachineSettings settings_of(const Machine& machine, Tick now);
void configure(Machine& machine, const MachineSettings& settings, Tick now);

MachineImage image_of(const BlockType& type, const Machine& machine, Tick now);

void for_each_holding(const BlockType& type, const Machine& machine, Tick now, auto&& visit) {
  if (!holds_amounts(type.kind)) return;
  for (size_t i = 0; i < type.ports.size(); ++i) {
    if (const Wide amount = machine.ports[i].level.at(now); amount > 0) {
      visit(Holding{machine.position, type.ports[i].use, type.ports[i].resource, amount});
    }
  }
}

Amount pace_of(const PortType& port, Amount load, Amount scale);

// What one block's port can hold. A converter's tank holds one pace.
Amount capacity_of(const BlockType& type, size_t port, Amount load, Amount scale);

// One run of a converter.
struct Conversion {
  Amount efficiency = 0;
  absl::InlinedVector<Amount, 4> worked;  // By port.
  std::optional<size_t> slowed_by;        // The port whose tank allows the least.
};

Conversion convert(const Machine& machine, const BlockType& type, Amount scale, Tick now);

}  // namespace busbar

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

// How a machine takes part in the flow.
enum class Standing : uint8_t {
  idle,        // It has no contact.
  pending,     // It has changed, and the next tick works out its standing again.
  member,      // It is solved, and its figures are kept, together with others like it.
  individual,  // It has parties of its own.
};

// Read a member's ports and efficiency through `with_figures`, since its cohort keeps them.
struct Machine {
  absl::InlinedVector<Port, 1> ports;  // As its type's.
  MachineSettings settings;  // The budget is as it was set; `budget_of` tells what is left.
  uint64_t last_total = 0;   // The low 64 bits of the total at which its budget runs out.
  Position position;
  uint32_t slot = 0;      // Its index among the pending, its cohort, or its `Individual`.
  uint32_t noted_in = 0;  // The serial of the last change set that lists it.
  TypeId type = air;      // Air in a free slot.
  int16_t efficiency = 0;
  Extent extent;
  Standing standing = Standing::idle;
  bool whole : 1 = true;          // All of its chunks are loaded.
  bool watched : 1 = false;       // A trigger may be waiting for it to change.
  bool ever_watched : 1 = false;  // Then it joins no cohort, which could not tell of its changes.
  bool just_joined : 1 = false;   // Its own flow and efficiency hold until its cohort is solved.
  bool one_contact : 1 = false;   // A member that has no contact but one, with a conduit.
  bool capture_mark : 1 = false;
  bool feeds_itself : 1 = false;  // A converter that stands still, as all would go in a circle.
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

// What one block's port can hold. A converter's tank holds a number of paces.
Amount capacity_of(const BlockType& type, size_t port, Amount load, Amount scale);

// One run of a converter.
struct Conversion {
  Amount efficiency = 0;
  absl::InlinedVector<Amount, 4> worked;  // By port.
  std::optional<size_t> slowed_by;        // The port whose tank allows the least.
};

Conversion convert(const Machine& machine, const BlockType& type, Amount scale, Tick now);

}  // namespace busbar

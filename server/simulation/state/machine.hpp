#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "common/small_vector.hpp"
#include "server/simulation/chunk_image.hpp"

namespace busbar {

using MachineId = uint32_t;
inline constexpr MachineId no_machine = std::numeric_limits<MachineId>::max();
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
//
// A game may change every pace in every tick, so all that this takes lies in the first cache line.
struct alignas(64) Machine {
  uint32_t slot = 0;          // Its index among the pending, its cohort, or its `Individual`.
  uint32_t member_hint = 0;   // Where it last stood among mixed members.
  uint32_t repaced_hint = 0;  // Where its cohort last listed a `PaceChange` of it.
  uint32_t noted_in = 0;      // The serial of the last change set that lists it.
  Position position;
  TypeId type = air;  // Air in a free slot.
  Standing standing = Standing::idle;
  uint8_t contacts = 0;           // Of a mixed member.
  bool whole : 1 = true;          // All of its chunks are loaded.
  bool watched : 1 = false;       // A trigger may be waiting for it to change.
  bool ever_watched : 1 = false;  // Then it joins no cohort, which could not tell of its changes.
  bool just_joined : 1 = false;   // Its own flow and efficiency hold until its cohort is solved.
  bool one_contact : 1 = false;   // A member that has no contact but one, with a conduit.
  bool touches_machines : 1 = false;
  bool capture_mark : 1 = false;
  bool feeds_itself : 1 = false;  // A converter that stands still, as all would go in a circle.
  Extent extent;
  int16_t efficiency = 0;
  MachineSettings settings;    // The budget is as it was set; `budget_of` tells what is left.
  uint64_t last_total = 0;     // The low 64 bits of the total at which its budget runs out.
  SmallVector<Port, 1> ports;  // As its type's.
};
static_assert(offsetof(Machine, settings.pace) < 64);

constexpr Box body_of(const Machine& machine) { return box_at(machine.position, machine.extent); }

OptionalAmount budget_of(const Machine& machine, Tick now);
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

// For a storage, both give its type's rate of charging.
Amount pace_of(const PortType& port, Amount load, Amount scale);
constexpr Amount scaled(Amount pace, Amount scale) {
  return scale == unit ? pace : pace * scale / unit;
}
inline Amount pace_of(const PortType& port, const MachineSettings& settings, Amount scale) {
  return settings.pace ? scaled(*settings.pace, scale) : pace_of(port, settings.load, scale);
}

// The most that a storage, or a contact of a conduit, moves that way in a tick.
inline Amount rate_of(const PortType& port, const MachineSettings& settings, bool giving) {
  return giving ? settings.discharge_rate.value_or(port.discharge_rate.value_or(port.rate))
                : settings.charge_rate.value_or(port.rate);
}

// The most that the port of any machine tries to move that way.
inline Amount pace_of(const PortType& port, const MachineSettings& settings, Amount scale,
                      bool giving) {
  return port.use == Use::stores ? rate_of(port, settings, giving) : pace_of(port, settings, scale);
}

// What one block's port can hold. A converter's tank holds a number of paces.
Amount capacity_of(const BlockType& type, size_t port, const MachineSettings& settings,
                   Amount scale);

// One run of a converter.
struct Conversion {
  Amount efficiency = 0;
  SmallVector<Amount, 4> worked;    // By port.
  std::optional<size_t> slowed_by;  // The port whose tank allows the least.
};

Conversion convert(const Machine& machine, const BlockType& type, Amount scale, Tick now);

}  // namespace busbar

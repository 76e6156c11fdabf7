#pragma once

// A machine as parties of its island's flow problem.

#include "server/simulation/state/world.hpp"

namespace busbar {

constexpr uint32_t party_count(const BlockType& type) {
  return static_cast<uint32_t>(type.ports.size()) * (type.kind == Kind::storage ? 2 : 1);
}

// Counted from the machine's first party.
constexpr uint8_t party_of(const BlockType& type, size_t port, bool giving) {
  return static_cast<uint8_t>(type.kind == Kind::storage ? 2 * port + (giving ? 1 : 0) : port);
}

constexpr uint16_t port_of(const BlockType& type, uint32_t party) {
  return static_cast<uint16_t>(type.kind == Kind::storage ? party / 2 : party);
}

// Whether its limits follow its levels.
bool has_drifting_limits(const World& world, const Machine& machine);

// Writes its roles, paces, weights and limits for the coming tick. It must have its figures.
void offer(const World& world, const Machine& machine, std::span<flow::Party> parties,
           std::span<PartyOwner> owners);
// The same for an individual of that island.
void offer(const World& world, const Machine& machine, Island& island);

// Tells the islands that have machines of the type.
void scale_changed(World& world, TypeId type);

// Its settings or its scale changed.
void renew_offer(World& world, MachineId id);

// Sets its flows, from this tick on, to what its parties move.
void set_flows(World& world, MachineId id, std::span<const Wide> amounts);

// For how many further ticks a flow can stay as it is, given that `available` limits it and changes
// by `drift` a tick. `cap` is a limit that does not change.
Tick ticks_unaffected(Wide available, Wide drift, Wide moved, Wide cap);

// The same for all flows of an individual with drifting limits whose flows have just been set.
Tick ticks_unaffected(const World& world, const Machine& machine, const Island& island);

}  // namespace busbar

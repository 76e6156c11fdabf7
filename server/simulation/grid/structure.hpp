#pragma once

// Keeps networks, machines and contacts in step with the blocks.

#include <span>

#include "server/simulation/state/world.hpp"

namespace busbar {

// Brings blocks to life that have just been written, with the long links that their chunk lists.
// They start empty, with default settings.
void attach(World& world, std::span<const Selection> blocks);

struct Detached {
  std::vector<Wide> held;         // By resource.
  std::vector<Position> touched;  // Each is due a `contacts_changed` once the blocks are gone.
};

// Takes blocks out of their networks and islands, as one split, while they can still be read.
Detached detach(World& world, std::span<const Selection> blocks);

// The chunks of both ends must be loaded.
void add_link(World& world, LongLink link);
void remove_link(World& world, LongLink link);

// What a lowered capacity cannot hold is spilled.
void change_settings(World& world, MachineId id, const MachineSettings& settings);

// Changes the faces, the switch and the settings of a block that stays, and of all its body.
void reconfigure(World& world, Position position, const BlockState& state);

}  // namespace busbar

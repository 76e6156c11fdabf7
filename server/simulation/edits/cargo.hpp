#pragma once

// What the blocks that a patch breaks hold. The break spills all of it, and what is then given to
// new blocks comes off the ledger's `spilled` again.

#include "server/simulation/state/region.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

struct Cargo {
  std::vector<std::pair<Contents, Position>> carried;  // Each with its offset.
  std::vector<MachineImage> machines;                  // Those that are carried, where they arrive.
  std::vector<Contents> spilled;  // The rest, by brick, if the world restores contents.
};

// The blocks must be loaded, and not broken yet.
Cargo cargo_of(const World& world, const Patch& patch, Region broken);

// To be called once the patch is built. It gives the patch's refunds too.
void unload_cargo(World& world, const Patch& patch, const Cargo& cargo);

}  // namespace busbar

#pragma once

// Edits of blocks that stay. Each happens wholly, or fails and changes nothing.

#include "server/simulation/edit.hpp"
#include "server/simulation/editor.hpp"
#include "server/simulation/grid/reservoir.hpp"

namespace busbar {

// Books a change of a level that does not come from the flow, and raises its event.
void move_by_hand(World& world, const Reservoir& reservoir, Wide change);

// The state must be of the block's type, and its `stored` is a conduit's whole pool.
Result<> set_state(World& world, const Editor& editor, const StateSet& change);

// Gives the amount moved. The history lists it only if a builder is named: a game's own transfers
// would soon push everything else out.
Result<Amount> transfer(World& world, const Transfer& request, const std::string& builder = {});

Result<> set_scale(World& world, TypeId type, Wide factor);

}  // namespace busbar

#pragma once

#include "server/simulation/state/region.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// For an edit that changes those blocks. `player` is the name as the player writes it.
void raise_edit_events(World& world, const HistoryEntry& entry, const Region& changed,
                       const std::string& player);

}  // namespace busbar

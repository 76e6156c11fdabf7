#pragma once

// Patches whose blocks keep what they hold.

#include "server/simulation/editor.hpp"
#include "server/simulation/state/region.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// Carries whole pieces that far. It fails if another block is in the way.
Result<Patch> move_patch(const World& world, const Region& blocks, Position offset);

// Where the patch would replace a piece by one of the same type on the same box, that piece stays
// and only takes on the settings that the editor may set.
void keep_same_types(const World& world, const Editor& editor, Patch& patch);

// Fails as occupied unless those blocks are all air.
Result<> check_free(const World& world, Selection selection);

}  // namespace busbar

#pragma once

#include "server/simulation/chunks/saving.hpp"

namespace busbar::world {

// A saved world's header under another content pack. Types that the world has used and the pack
// lacks stay, inert, and so do resources that the ledger knows.
WorldHeader repack(const WorldHeader& saved, const Content& pack);

}  // namespace busbar::world

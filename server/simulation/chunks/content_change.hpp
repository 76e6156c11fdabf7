#pragma once

#include "server/simulation/chunks/saving.hpp"

namespace busbar {

// A saved world's header under another content pack. Types that the world has used and the pack
// lacks stay, inert, and so do resources that the ledger knows.
WorldHeader with_content(const WorldHeader& saved, const Content& pack);

}  // namespace busbar

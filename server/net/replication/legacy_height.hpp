#pragma once

// A client that does not ask for the world's full height may be one that refuses any section beyond
// these bounds.

#include "common/wire.hpp"

namespace busbar::net {

inline constexpr int32_t legacy_min_y = -2048;
inline constexpr int32_t legacy_max_y = 2047;

// Leaves out what lies beyond them, and cuts the bodies of large machines off there. It tells
// whether that changed anything.
bool clip_to_legacy_height(v1::Chunk& chunk);

}  // namespace busbar::net

#include "common/position.hpp"

#include <fmt/core.h>

namespace busbar {

std::string to_string(Position p) { return fmt::format("{} {} {}", p.x, p.y, p.z); }

std::string to_string(ChunkPos c) { return fmt::format("{} {}", c.x, c.z); }

}  // namespace busbar

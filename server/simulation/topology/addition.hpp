#pragma once

#include <array>

#include "server/simulation/brick.hpp"

namespace busbar::topology {

// New blocks of one brick. A link between two new blocks is given from both of its ends.
struct Addition {
  Position brick;
  Bitboard blocks = 0;
  std::array<Bitboard, 6> links{};  // By face: the blocks that link to their neighbour there.
  Bitboard marks = 0;
};

}  // namespace busbar::topology

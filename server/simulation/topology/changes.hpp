#pragma once

// The changes that the topology takes, and those that it tells of.

#include <array>
#include <functional>
#include <vector>

#include "server/simulation/brick.hpp"

namespace busbar::topology {

// Bit `index_of(face)` for each face.
using FaceSet = uint8_t;

// Each may be empty. They may read `size`, `root` and `mark_count` of the networks that they are
// given, and must not edit the topology.
struct Listeners {
  // After a network appears that was no part of another.
  std::function<void(NetworkId)> created;
  // Before a network loses its last block.
  std::function<void(NetworkId)> destroyed;
  // Before `other` becomes a part of `survivor`, the larger of the two.
  std::function<void(NetworkId survivor, NetworkId other)> merging;
  // After `other`, a new network, has come off `survivor`, the larger of the two.
  std::function<void(NetworkId survivor, NetworkId other)> split;
};

// What a removal would take from one network.
struct Loss {
  NetworkId network = 0;
  uint64_t removed = 0;
  std::vector<Position> cut_ends;  // Blocks that stay and are linked to one that goes, in order.
};

// New blocks of one brick. A link between two new blocks is given from both of its ends.
struct Addition {
  Position brick;
  Bitboard blocks = 0;
  std::array<Bitboard, 6> links{};  // By face: the blocks that link to their neighbour there.
  Bitboard marks = 0;
};

}  // namespace busbar::topology

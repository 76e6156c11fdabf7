#pragma once

// The three parts of a topology, and the edits that keep them in step:
//
//   grid        position -> brick -> leaf
//   hierarchy   leaf -> top, whose label is a NetworkId
//   networks    NetworkId -> what the listeners have been told
//
// An edit changes the grid and the hierarchy in whatever order is cheapest. A network's record
// changes apart from them, so that listeners see none of the steps in between.

#include <cstdint>
#include <span>
#include <vector>

#include "server/simulation/topology/changes.hpp"
#include "server/simulation/topology/grid.hpp"
#include "server/simulation/topology/hierarchy.hpp"
#include "server/simulation/topology/pool.hpp"

namespace busbar::topology {

struct Network {
  Position root;
  uint32_t size = 0;
  uint32_t marks = 0;

  void adjust(const Tally& change) {
    size += change.blocks;
    marks += change.marks;
  }
};

// What a removal or a cut has done so far, for `settle` to announce.
struct Damage {
  struct Hit {
    NetworkId network = 0;
    Tally lost;
  };
  struct Part {
    NetworkId network = 0;
    uint32_t size = 0;
    NodeId top = no_node;
    Position block;
  };

  std::vector<Hit> hits;
  std::vector<Position> cut_ends;  // At least one in each part that remains. Some may be gone.
  bool serious = false;            // A network may have come apart, vanished or lost its root.
  std::vector<Part> parts;         // Found from the cut ends.
};

struct LinkEnd {
  Position block;
  Position far_end;
  NodeId node = no_node;  // Of the long link itself.
};

struct State {
  Grid grid;
  Hierarchy hierarchy;
  Pool<Network> networks;
  Listeners listeners;
  HashMap<PackedBrick, SmallVector<LinkEnd, 1>> link_ends;  // By brick.

  // Empty between edits, and kept to save allocations.
  Damage damage;
  std::vector<Position> newcomers;  // At least one block of each network that has no id yet.
  std::vector<Handover> handovers;
};

// The top above a block, or `no_node` if the place is empty.
inline NodeId top_at(const State& state, Position position) {
  const Brick* brick = state.grid.find(position);
  const Leaf* leaf = brick != nullptr ? find_leaf(*brick, bit_of(position)) : nullptr;
  return leaf != nullptr ? state.hierarchy.top(leaf->node) : no_node;
}

inline std::span<const LinkEnd> link_ends_in(const State& state, Position brick) {
  if (state.link_ends.empty()) return {};
  const auto found = state.link_ends.find(pack(brick));
  if (found == state.link_ends.end()) return {};
  return found->second;
}

// An end of a long link among the blocks, or null.
inline const LinkEnd* find_link_end(const State& state, Selection blocks) {
  for (const LinkEnd& end : link_ends_in(state, blocks.brick)) {
    if ((bit_of(end.block) & blocks.blocks) != 0) return &end;
  }
  return nullptr;
}

// One link between neighbours, named by the end at which it is stored.
struct Link {
  Link(Position position, Face face)
      : lower(is_forward(face) ? position : neighbour(position, face)),
        forward(is_forward(face) ? face : opposite(face)),
        upper(neighbour(lower, forward)) {}

  [[nodiscard]] bool leaves_brick() const { return (bit_of(lower) & border(forward)) != 0; }

  Position lower;
  Face forward;
  Position upper;
};

// shortcuts.cpp. Each returns false, having changed nothing, unless the block is a simple case.
bool add_simple_block(State& state, Position position, FaceSet links);
bool remove_simple_block(State& state, Position position);

// joining.cpp
void add_blocks(State& state, std::span<const Addition> additions);
void add_link(State& state, const Link& link);

// splitting.cpp
void remove_blocks(State& state, std::span<const Selection> selections);
void remove_link(State& state, const Link& link);

// long_links.cpp
void add_long_link(State& state, Position a, Position b);
void remove_long_link(State& state, Position a, Position b);
// For blocks that are about to be removed.
void drop_long_links(State& state, Selection blocks);
// Lists the handovers for a part that comes off a leaf, of which `rest` stays.
void hand_over_long_links(State& state, Selection part, Bitboard rest);

// networks.cpp
// Gives two nodes' networks one id, ahead of their being joined.
void unite(State& state, NodeId a, NodeId b);
void name_newcomers(State& state);
// Brings the records up to date with `state.damage`.
void settle(State& state);

}  // namespace busbar::topology

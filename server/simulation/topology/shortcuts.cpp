// A simple block is one that comes or goes without any change to the graph of leaves, as nearly all
// in a dense network do. Only bits and sizes change then, and no node has to be loaded.
//
// The loops over axes are unrolled, which turns their masks and shifts into constants.

#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

constexpr Face forward_face(size_t axis) { return all_faces[2 * axis]; }

// A block, its brick, and the bricks that it touches: at most one along each axis.
struct Site {
  Bitboard block = 0;
  Brick* brick = nullptr;
  std::array<Brick*, 3> next{};
};

// Looks only beyond `faces`. Finding all bricks before reading any lets their cache misses overlap.
[[gnu::always_inline]] inline Site locate(Grid& grid, Position position, FaceSet faces) {
  const Section* const section = grid.find_section(position);
  const Bitboard slot = Section::slot_of(position);
  Site site{bit_of(position), find_brick(section, slot)};
  if (site.brick == nullptr) return site;
  prefetch(*site.brick);
#pragma GCC unroll 6
  for (const Face face : all_faces) {
    if ((site.block * (faces >> index_of(face) & 1U) & border(face)) == 0) continue;
    Brick*& next = site.next[axis_of(face)];
    next = (slot & border(face)) == 0 ? find_brick(section, step_within(slot, face))
                                      : grid.find(neighbour(position, face));
    if (next != nullptr) prefetch(*next);
  }
  return site;
}

// The block's side of its brick that `site.next[axis]` lies at.
Face outer_face(const Site& site, size_t axis) {
  return all_faces[2 * axis + ((site.block & border(forward_face(axis))) == 0 ? 1 : 0)];
}

// Whether `others` link to the leaf that holds the block's neighbour in the next brick.
[[gnu::always_inline]] inline bool is_bridged(const Site& site, size_t axis, Bitboard others) {
  const Face face = outer_face(site, axis);
  const Brick& next = *site.next[axis];
  const Leaf* far = find_leaf(next, step_across(site.block, face));
  assert(far != nullptr);
  return (linked_across(*site.brick, others, face, next) & far->blocks) != 0;
}

}  // namespace

bool add_simple_block(State& state, Position position, FaceSet links) {
  const Site site = locate(state.grid, position, links);
  if (site.brick == nullptr) return false;
  assert(find_leaf(*site.brick, site.block) == nullptr);
  const auto if_linked = [&](Face face) { return site.block * (links >> index_of(face) & 1U); };

  Bitboard neighbours = 0;
#pragma GCC unroll 6
  for (const Face face : all_faces) neighbours |= step_within(if_linked(face), face);
  Leaf* const leaf = find_leaf(*site.brick, neighbours);
  if (leaf == nullptr || (neighbours & ~leaf->blocks) != 0) return false;
#pragma GCC unroll 3
  for (size_t axis = 0; axis < 3; ++axis) {
    if (site.next[axis] != nullptr && !is_bridged(site, axis, leaf->blocks)) return false;
  }

#pragma GCC unroll 3
  for (size_t axis = 0; axis < 3; ++axis) {
    const Face backward = opposite(forward_face(axis));
    site.brick->links[axis] |=
        if_linked(forward_face(axis)) | step_within(if_linked(backward), backward);
    if (site.next[axis] == nullptr) continue;
    site.next[axis]->links[axis] |= step_across(if_linked(backward), backward);
  }
  leaf->blocks |= site.block;
  ++state.networks[state.hierarchy.label(state.hierarchy.adjust(leaf->node, {1}))].size;
  return true;
}

bool remove_simple_block(State& state, Position position) {
  const Site site = locate(state.grid, position, 0b11'1111);
  assert(site.brick != nullptr && find_leaf(*site.brick, site.block) != nullptr);
  Brick& brick = *site.brick;
  Leaf& leaf = *find_leaf(brick, site.block);
  const Bitboard rest = leaf.blocks & ~site.block;
  if (rest == 0 || (brick.marks & site.block) != 0) return false;
  if (find_link_end(state, {brick_of(position), site.block}) != nullptr) return false;

  state.hierarchy.prefetch_stem(leaf.node);
  const Bitboard cut_ends = spread(site.block, brick.links) & rest;
  if ((cut_ends & ~flood(lowest_bit(cut_ends), brick.links, rest, cut_ends)) != 0) return false;
#pragma GCC unroll 3
  for (size_t axis = 0; axis < 3; ++axis) {
    const Brick* next = site.next[axis];
    if (next == nullptr || linked_across(brick, site.block, outer_face(site, axis), *next) == 0) {
      continue;
    }
    if (!is_bridged(site, axis, rest)) return false;
  }
  Network& network = state.networks[state.hierarchy.label(state.hierarchy.top(leaf.node))];
  if (network.root == position) return false;

#pragma GCC unroll 3
  for (size_t axis = 0; axis < 3; ++axis) {
    const Face backward = opposite(forward_face(axis));
    brick.links[axis] &= ~(site.block | step_within(site.block, backward));
    if (site.next[axis] == nullptr) continue;
    site.next[axis]->links[axis] &= ~step_across(site.block, backward);
  }
  leaf.blocks = rest;
  state.hierarchy.adjust(leaf.node, -Tally{1});
  --network.size;
  return true;
}

}  // namespace busbar::topology

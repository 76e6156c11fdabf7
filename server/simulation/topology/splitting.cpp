// Removed blocks and cut links.

#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

// Moves `part` of a leaf to a new one.
void divide_leaf(State& state, Position corner, Brick& brick, size_t index, Bitboard part) {
  const NodeId old = brick.leaves[index].node;
  const Bitboard rest = brick.leaves[index].blocks &= ~part;
  const auto hand_over = [&](Face face, const Brick& next, Bitboard ends) {
    const Bitboard kept = linked_across(brick, rest, face, next);
    for (const Leaf& other : next.leaves) {
      if ((other.blocks & ends) == 0) continue;
      state.hierarchy.prefetch(other.node);
      state.handovers.push_back({other.node, (other.blocks & kept) != 0});
    }
  };
  for_each_crossing(state.grid, corner, brick, part, hand_over);
  hand_over_long_links(state, {corner, part}, rest);
  const NodeId node =
      state.hierarchy.divide(old, tally_of(corner, part, brick.marks), state.handovers);
  state.handovers.clear();
  brick.leaves.push_back({part, node});
  state.damage.serious |= state.hierarchy.separate(old, node);
}

// Divides a leaf that lost links at `cut_ends` into the parts that still hold together.
void mend_leaf(State& state, Position corner, Brick& brick, size_t index, Bitboard cut_ends) {
  while (true) {
    state.damage.cut_ends.push_back(lowest_position(corner, cut_ends));
    const Bitboard part = flood(lowest_bit(cut_ends), brick.links, ~Bitboard{0}, cut_ends);
    cut_ends &= ~part;
    if (cut_ends == 0) return;
    divide_leaf(state, corner, brick, index, part);
  }
}

// Cuts every link of `blocks`, which belong to `leaf`.
void isolate(State& state, Position corner, Brick& brick, Leaf leaf, Bitboard blocks) {
  for_each_crossing(state.grid, corner, brick, blocks, [&](Face face, Brick& next, Bitboard ends) {
    const Bitboard kept = linked_across(brick, leaf.blocks & ~blocks, face, next);
    if (!is_forward(face)) next.links[axis_of(face)] &= ~ends;
    for (const Leaf& other : next.leaves) {
      const Bitboard cut_ends = other.blocks & ends;
      if (cut_ends == 0 || (other.blocks & kept) != 0) continue;
      state.damage.cut_ends.push_back(lowest_position(next_brick(corner, face), cut_ends));
      state.damage.serious |= state.hierarchy.disconnect(leaf.node, other.node);
    }
  });
  for (const Face backward : {Face::west, Face::down, Face::north}) {
    brick.links[axis_of(backward)] &= ~(blocks | step_within(blocks, backward));
  }
}

void remove_from_leaf(State& state, Position corner, Brick& brick, Leaf& leaf, Bitboard blocks) {
  const Bitboard cut_ends = spread(blocks, brick.links) & ~blocks;
  isolate(state, corner, brick, leaf, blocks);

  const Tally lost = tally_of(corner, blocks, brick.marks);
  const NetworkId network = state.hierarchy.label(state.hierarchy.adjust(leaf.node, -lost));
  const Position root = state.networks[network].root;
  state.damage.hits.push_back({network, lost});
  state.damage.serious |= brick_of(root) == corner && (bit_of(root) & blocks) != 0;
  brick.marks &= ~blocks;
  leaf.blocks &= ~blocks;

  if (leaf.blocks != 0) {
    mend_leaf(state, corner, brick, static_cast<size_t>(&leaf - brick.leaves.data()), cut_ends);
  } else {
    state.hierarchy.destroy_leaf(leaf.node);
    erase_leaf(brick, leaf);
  }
}

void remove_from_brick(State& state, const Selection& selection) {
  if (selection.blocks == 0) return;
  drop_long_links(state, selection);
  Brick& brick = state.grid.at(selection.brick);
  for (Bitboard rest = selection.blocks; rest != 0;) {
    Leaf* const leaf = find_leaf(brick, rest);
    assert(leaf != nullptr);
    const Bitboard blocks = leaf->blocks & rest;
    rest &= ~blocks;
    remove_from_leaf(state, selection.brick, brick, *leaf, blocks);
  }
  if (brick.leaves.empty()) state.grid.erase(selection.brick);
}

}  // namespace

void remove_blocks(State& state, std::span<const Selection> selections) {
  for (const Selection& selection : selections) remove_from_brick(state, selection);
  settle(state);
}

void remove_link(State& state, const Link& link) {
  assert(top_at(state, link.lower) != no_node && top_at(state, link.upper) != no_node);
  Brick& brick = state.grid.at(link.lower);
  Bitboard& links = brick.links[axis_of(link.forward)];
  const Bitboard lower = bit_of(link.lower);
  const Bitboard upper = bit_of(link.upper);
  if ((links & lower) == 0) return;
  links &= ~lower;

  Damage& damage = state.damage;
  const Leaf& leaf = *find_leaf(brick, lower);
  const NodeId node = leaf.node;
  state.hierarchy.prefetch(node);
  if (link.leaves_brick()) {
    const Brick& next = state.grid.at(link.upper);
    const Leaf& other = *find_leaf(next, upper);
    state.hierarchy.prefetch(other.node);
    if ((linked_across(brick, leaf.blocks, link.forward, next) & other.blocks) != 0) return;
    damage.serious = state.hierarchy.disconnect(node, other.node);
    damage.cut_ends = {link.lower, link.upper};
  } else {
    const auto index = static_cast<size_t>(&leaf - brick.leaves.data());
    mend_leaf(state, brick_of(link.lower), brick, index, lower | upper);
  }
  if (damage.serious) damage.hits.push_back({state.hierarchy.label(state.hierarchy.top(node))});
  settle(state);
}

}  // namespace busbar::topology

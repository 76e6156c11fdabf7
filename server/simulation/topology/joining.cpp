// New blocks and links.

#include "server/simulation/topology/rank.hpp"
#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

// Makes one leaf of all that have any of `blocks`. Returns it, or null if there are none.
Leaf* fuse_leaves(State& state, Brick& brick, Bitboard blocks) {
  Leaf* kept = find_leaf(brick, blocks);
  if (kept == nullptr) return nullptr;
  while ((blocks &= ~kept->blocks) != 0) {
    Leaf* const other = find_leaf(brick, blocks);
    assert(other != nullptr && other > kept);
    unite(state, kept->node, other->node);
    *kept = {kept->blocks | other->blocks, state.hierarchy.merge_leaves(kept->node, other->node)};
    const Bitboard fused = kept->blocks;
    erase_leaf(brick, *other);
    kept = find_leaf(brick, fused);
  }
  return kept;
}

// Links the blocks of `leaf` in `starts` to those of the next brick that are there already. A link
// to a block that comes later in the same call is made when that block is added.
void link_across(State& state, Position corner, Brick& brick, Leaf leaf, Bitboard starts,
                 Face face) {
  Brick* const next = state.grid.find(next_brick(corner, face));
  if (next == nullptr) return;
  const Bitboard reached = linked_across(brick, leaf.blocks, face, *next);
  for (const Leaf& other : next->leaves) {
    const Bitboard far = step_across(starts, face) & other.blocks;
    if (far == 0) continue;
    const Bitboard near = step_across(far, opposite(face));
    links_between(brick, face, *next) |= is_forward(face) ? near : far;
    if ((reached & other.blocks) != 0) continue;
    unite(state, leaf.node, other.node);
    state.hierarchy.connect(leaf.node, other.node, rank_of(lowest_position(corner, near), face));
  }
}

// Adds new blocks that are connected to each other inside their brick.
void add_group(State& state, const Addition& addition, Brick& brick, Bitboard group) {
  const Tally tally = tally_of(addition.brick, group, addition.marks);
  Leaf* leaf = fuse_leaves(state, brick, spread(group, brick.links) & ~group);
  Label label = no_label;
  if (leaf == nullptr) {
    const NodeId node = state.hierarchy.create_leaf(tally);
    leaf = &brick.leaves.emplace_back(Leaf{group, node});
  } else {
    leaf->blocks |= group;
    label = state.hierarchy.label(state.hierarchy.adjust(leaf->node, tally));
  }
  if (label == no_label) {
    state.newcomers.push_back(lowest_position(addition.brick, group));
  } else {
    state.networks[label].adjust(tally);
  }

  for (const Face face : all_faces) {
    const Bitboard starts = addition.links[index_of(face)] & group & border(face);
    if (starts != 0) link_across(state, addition.brick, brick, *leaf, starts, face);
  }
}

void add_to_brick(State& state, const Addition& addition) {
  if (addition.blocks == 0) return;
  Brick& brick = state.grid.at(addition.brick);
  Bitboard present = addition.blocks;
  for (const Leaf& leaf : brick.leaves) {
    assert((leaf.blocks & addition.blocks) == 0);
    present |= leaf.blocks;
  }

  brick.marks |= addition.marks & addition.blocks;
  for (const Face forward : {Face::east, Face::up, Face::south}) {
    const Face backward = opposite(forward);
    const Bitboard lower = addition.links[index_of(forward)] & addition.blocks;
    const Bitboard upper = addition.links[index_of(backward)] & addition.blocks;
    brick.links[axis_of(forward)] |=
        (lower & step_within(present, backward)) | (step_within(upper, backward) & present);
  }

  for (Bitboard rest = addition.blocks; rest != 0;) {
    const Bitboard group = flood(lowest_bit(rest), brick.links, rest, rest);
    add_group(state, addition, brick, group);
    rest &= ~group;
  }
}

// Each insertion moves a section's bricks, so additions in a row to one section share one.
void insert_bricks(Grid& grid, std::span<const Addition> additions) {
  Position section;
  Bitboard slots = 0;
  for (const Addition& addition : additions) {
    if (addition.blocks == 0) continue;
    if (slots != 0 && section_of(addition.brick) != section)
      grid.insert(section, std::exchange(slots, 0));
    section = section_of(addition.brick);
    slots |= Section::slot_of(addition.brick);
  }
  if (slots != 0) grid.insert(section, slots);
}

}  // namespace

void add_blocks(State& state, std::span<const Addition> additions) {
  insert_bricks(state.grid, additions);
  for (const Addition& addition : additions) add_to_brick(state, addition);
  if (!state.newcomers.empty()) name_newcomers(state);
}

void add_link(State& state, const Link& link) {
  assert(top_at(state, link.lower) != no_node && top_at(state, link.upper) != no_node);
  Brick& brick = state.grid.at(link.lower);
  Bitboard& links = brick.links[axis_of(link.forward)];
  const Bitboard lower = bit_of(link.lower);
  if ((links & lower) != 0) return;

  if (link.leaves_brick()) {
    link_across(state, brick_of(link.lower), brick, *find_leaf(brick, lower), lower, link.forward);
  } else {
    links |= lower;
    fuse_leaves(state, brick, lower | bit_of(link.upper));
  }
}

}  // namespace busbar::topology

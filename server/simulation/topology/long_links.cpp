// A long link is a leaf of the hierarchy that has no blocks, and an edge to the leaf of each end.
// Those edges rank above a section, so a section's pieces are still what its faces connect.

#include <algorithm>

#include "server/simulation/topology/rank.hpp"
#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

NodeId leaf_at(State& state, Position position) {
  const Leaf* leaf = find_leaf(state.grid.at(position), bit_of(position));
  assert(leaf != nullptr);
  return leaf->node;
}

const LinkEnd* find_end(const State& state, Position block, Position far_end) {
  for (const LinkEnd& end : link_ends_in(state, brick_of(block))) {
    if (end.block == block && end.far_end == far_end) return &end;
  }
  return nullptr;
}

void erase_end(State& state, Position block, NodeId node) {
  const auto entry = state.link_ends.find(pack(brick_of(block)));
  auto& ends = entry->second;
  *std::ranges::find_if(ends, [&](const LinkEnd& end) {
    return end.block == block && end.node == node;
  }) = ends.back();
  ends.pop_back();
  if (ends.empty()) state.link_ends.erase(entry);
}

// The caller settles the damage.
void drop_link(State& state, LinkEnd end) {
  erase_end(state, end.block, end.node);
  erase_end(state, end.far_end, end.node);
  const NodeId ours = leaf_at(state, end.block);
  const NodeId theirs = leaf_at(state, end.far_end);
  if (ours != theirs) state.damage.serious |= state.hierarchy.disconnect(ours, end.node);
  state.hierarchy.disconnect(theirs, end.node);
  state.hierarchy.destroy_leaf(end.node);
  state.damage.cut_ends.push_back(end.far_end);
}

}  // namespace

void add_long_link(State& state, Position a, Position b) {
  assert(a != b);
  if (find_end(state, a, b) != nullptr) return;
  const NodeId node = state.hierarchy.create_leaf({});
  state.link_ends[pack(brick_of(a))].push_back({a, b, node});
  state.link_ends[pack(brick_of(b))].push_back({b, a, node});

  const NodeId first = leaf_at(state, a);
  const NodeId second = leaf_at(state, b);
  unite(state, first, node);
  state.hierarchy.connect(first, node, lowest_long_rank);
  if (first == second) return;
  unite(state, node, second);
  state.hierarchy.connect(node, second, rank_of(a, b));
}

void remove_long_link(State& state, Position a, Position b) {
  const LinkEnd* end = find_end(state, a, b);
  if (end == nullptr) return;
  drop_link(state, *end);
  state.damage.cut_ends.push_back(a);
  state.damage.hits.push_back({state.hierarchy.label(top_at(state, a))});
  settle(state);
}

void drop_long_links(State& state, Selection blocks) {
  while (const LinkEnd* end = find_link_end(state, blocks)) drop_link(state, *end);
}

void hand_over_long_links(State& state, Selection part, Bitboard rest) {
  for (const auto& [block, far_end, node] : link_ends_in(state, part.brick)) {
    if ((bit_of(block) & part.blocks) == 0) continue;
    const Bitboard other = brick_of(far_end) == part.brick ? bit_of(far_end) : 0;
    const bool is_listed_by_other_end = (other & part.blocks) != 0 && far_end < block;
    if (!is_listed_by_other_end) state.handovers.push_back({node, (other & rest) != 0});
  }
}

}  // namespace busbar::topology

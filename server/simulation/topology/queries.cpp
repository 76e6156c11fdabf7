// The questions whose answer is a list.

#include <algorithm>

#include "common/hash_map.hpp"
#include "server/simulation/topology/state.hpp"
#include "server/simulation/topology/topology.hpp"

namespace busbar::topology {
namespace {

void collect_marks(const State& state, NodeId id, std::vector<Position>& marks) {
  const Node& node = state.hierarchy[id];
  if (node.marks == 1) {
    marks.push_back(node.mark_sum.mean(1));
  } else if (node.is_leaf()) {
    const Position corner = brick_of(node.mark_sum.mean(node.marks));
    const Brick& brick = *state.grid.find(corner);
    const Bitboard blocks = std::ranges::find(brick.leaves, id, &Leaf::node)->blocks;
    for_each_position(corner, blocks & brick.marks, [&](Position mark) { marks.push_back(mark); });
  } else {
    uint32_t missing = node.marks;
    for (NodeId child = node.first_child; missing != 0;) {
      const Node& below = state.hierarchy[child];
      if (below.marks != 0) collect_marks(state, child, marks);
      missing -= below.marks;
      child = below.next_sibling;
    }
  }
}

// The blocks that a removal takes, by brick.
using Doomed = HashMap<Position, Bitboard>;

void list_cut_ends(const State& state, Position corner, const Brick& brick, Bitboard blocks,
                   const Doomed& doomed, std::vector<Position>& cut_ends) {
  const auto list = [&](Position cut_end) { cut_ends.push_back(cut_end); };
  for_each_position(corner, spread(blocks, brick.links) & ~blocks, list);
  for_each_crossing(state.grid, corner, brick, blocks, [&](Face face, const Brick&, Bitboard ends) {
    const Position next = next_brick(corner, face);
    if (const auto found = doomed.find(next); found != doomed.end()) ends &= ~found->second;
    for_each_position(next, ends, list);
  });
}

// `blocks` are those of `selection` that lie in one leaf.
void list_far_ends(const State& state, Selection selection, Bitboard blocks, const Doomed& doomed,
                   std::vector<Position>& cut_ends) {
  for (const auto& [block, far_end, node] : link_ends_in(state, selection.brick)) {
    if ((bit_of(block) & blocks) == 0) continue;
    Bitboard going = brick_of(far_end) == selection.brick ? selection.blocks : 0;
    if (const auto found = doomed.find(brick_of(far_end)); found != doomed.end())
      going = found->second;
    if ((going & bit_of(far_end)) == 0) cut_ends.push_back(far_end);
  }
}

// Leaves one loss for each network, with its cut ends in order.
void consolidate(std::vector<Loss>& losses) {
  std::ranges::sort(losses, {}, &Loss::network);
  Loss* first = nullptr;
  for (Loss& loss : losses) {
    if (first == nullptr || first->network != loss.network) {
      first = &loss;
    } else {
      first->removed += std::exchange(loss.removed, 0);
      first->cut_ends.insert(first->cut_ends.end(), loss.cut_ends.begin(), loss.cut_ends.end());
    }
  }
  std::erase_if(losses, [](const Loss& loss) { return loss.removed == 0; });
  for (Loss& loss : losses) {
    std::ranges::sort(loss.cut_ends);
    loss.cut_ends.erase(std::ranges::unique(loss.cut_ends).begin(), loss.cut_ends.end());
  }
}

}  // namespace

void Topology::list_marks(NetworkId network, std::vector<Position>& marks) const {
  if (mark_count(network) != 0) collect_marks(*state_, top_at(*state_, root(network)), marks);
}

std::vector<Piece> Topology::pieces(Position section) const {
  assert(section == section_of(section));
  const Hierarchy& hierarchy = state_->hierarchy;

  // A piece is a node of level 1, or a leaf that is a whole network.
  struct Occurrence {
    NodeId piece = no_node;
    uint32_t index = 0;  // In the section.
    NodeId leaf = no_node;
    auto operator<=>(const Occurrence&) const = default;
  };
  SmallVector<Occurrence, 64> occurrences;
  // Their leaves lie all over the heap, and this way the cache misses overlap.
  state_->grid.for_each_brick(section, [](Position /*corner*/, const Brick& brick) {
    __builtin_prefetch(brick.leaves.data());
  });
  state_->grid.for_each_brick(section, [&](Position /*corner*/, const Brick& brick) {
    for (const Leaf& leaf : brick.leaves) hierarchy.prefetch_stem(leaf.node);
  });
  state_->grid.for_each_brick(section, [&](Position corner, const Brick& brick) {
    for (const Leaf& leaf : brick.leaves) {
      const NodeId piece = hierarchy.is_top(leaf.node) ? leaf.node : hierarchy.parent(leaf.node);
      const uint32_t index = index_in_section(lowest_position(corner, leaf.blocks));
      if (occurrences.empty() || occurrences.back().piece != piece)
        occurrences.push_back({piece, index, leaf.node});
      occurrences.back().index = std::min(occurrences.back().index, index);
    }
  });
  std::ranges::sort(occurrences);
  occurrences.erase(std::ranges::unique(occurrences, {}, &Occurrence::piece).begin(),
                    occurrences.end());
  std::ranges::sort(occurrences, {}, &Occurrence::index);

  std::vector<Piece> pieces;
  pieces.reserve(occurrences.size());
  for (const auto [piece, index, leaf] : occurrences) {
    pieces.push_back({position_in_section(section, index), hierarchy.blocks(piece), Anchor{leaf}});
  }
  return pieces;
}

std::vector<Loss> Topology::survey(std::span<const Selection> selections) const {
  // Only neighbours are looked up, so a lone brick needs no table.
  Doomed doomed;
  if (selections.size() > 1) {
    doomed.reserve(selections.size());
    for (const Selection& selection : selections) doomed[selection.brick] = selection.blocks;
  }

  std::vector<Loss> losses;
  for (const Selection& selection : selections) {
    if (selection.blocks == 0) continue;
    const Brick& brick = state_->grid.at(selection.brick);
    for (const Leaf& leaf : brick.leaves) {
      const Bitboard blocks = leaf.blocks & selection.blocks;
      if (blocks == 0) continue;
      const NetworkId network = state_->hierarchy.label(state_->hierarchy.top(leaf.node));
      if (losses.empty() || losses.back().network != network) losses.push_back({network});
      losses.back().removed += count(blocks);
      list_cut_ends(*state_, selection.brick, brick, blocks, doomed, losses.back().cut_ends);
      list_far_ends(*state_, selection, blocks, doomed, losses.back().cut_ends);
    }
  }
  consolidate(losses);
  return losses;
}

}  // namespace busbar::topology

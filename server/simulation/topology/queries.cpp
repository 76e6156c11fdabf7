// The questions whose answer is a list.

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>

#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

void collect_marks(const State& state, NodeId id, std::vector<Position>& marks) {
  const Node& node = state.hierarchy[id];
  if (node.marks == 1) {
    marks.push_back(unpack(node.mark_sum));
  } else if (node.is_leaf()) {
    const Position corner = unpack(node.brick);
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
using Doomed = absl::flat_hash_map<Position, Bitboard>;

void list_stumps(const State& state, Position corner, const Brick& brick, Bitboard blocks,
                 const Doomed& doomed, std::vector<Position>& stumps) {
  const auto list = [&](Position stump) { stumps.push_back(stump); };
  for_each_position(corner, spread(blocks, brick.links) & ~blocks, list);
  for_each_crossing(state.grid, corner, brick, blocks, [&](Face face, const Brick&, Bitboard ends) {
    const Position next = next_brick(corner, face);
    if (const auto found = doomed.find(next); found != doomed.end()) ends &= ~found->second;
    for_each_position(next, ends, list);
  });
}

// Leaves one loss for each network, with its stumps in order.
void consolidate(std::vector<Loss>& losses) {
  std::ranges::sort(losses, {}, &Loss::network);
  Loss* first = nullptr;
  for (Loss& loss : losses) {
    if (first == nullptr || first->network != loss.network) {
      first = &loss;
    } else {
      first->removed += std::exchange(loss.removed, 0);
      first->stumps.insert(first->stumps.end(), loss.stumps.begin(), loss.stumps.end());
    }
  }
  std::erase_if(losses, [](const Loss& loss) { return loss.removed == 0; });
  for (Loss& loss : losses) {
    std::ranges::sort(loss.stumps);
    loss.stumps.erase(std::ranges::unique(loss.stumps).begin(), loss.stumps.end());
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
  struct Sighting {
    NodeId piece = no_node;
    uint32_t index = 0;  // In the section.
    NodeId leaf = no_node;
    auto operator<=>(const Sighting&) const = default;
  };
  absl::InlinedVector<Sighting, 64> sightings;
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
      if (sightings.empty() || sightings.back().piece != piece)
        sightings.push_back({piece, index, leaf.node});
      sightings.back().index = std::min(sightings.back().index, index);
    }
  });
  std::ranges::sort(sightings);
  sightings.erase(std::ranges::unique(sightings, {}, &Sighting::piece).begin(), sightings.end());
  std::ranges::sort(sightings, {}, &Sighting::index);

  std::vector<Piece> pieces;
  pieces.reserve(sightings.size());
  for (const auto [piece, index, leaf] : sightings) {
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
      list_stumps(*state_, selection.brick, brick, blocks, doomed, losses.back().stumps);
    }
  }
  consolidate(losses);
  return losses;
}

}  // namespace busbar::topology

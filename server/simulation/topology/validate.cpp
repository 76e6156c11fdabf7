// Checks every invariant of the structure from scratch.

#include <map>
#include <set>
#include <string_view>

#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

// What a node should hold, going by the level below it.
struct Expected {
  Tally tally;
  std::map<NodeId, uint32_t> edges;
  std::set<NodeId> children;
};
using Layer = std::map<NodeId, Expected>;

struct Validator {
  const State& state;
  std::string_view fault;
  size_t nodes = 0;
  size_t networks = 0;

  void require(bool holds, std::string_view otherwise) {
    if (!holds && fault.empty()) fault = otherwise;
  }

  void check_brick(Position corner, const Brick& brick, Layer& leaves) {
    require(!brick.leaves.empty(), "an empty brick is kept");
    Bitboard present = 0;
    for (const Leaf& leaf : brick.leaves) {
      const Bitboard all = ~Bitboard{0};
      require(leaf.blocks != 0 && (leaf.blocks & present) == 0, "a leaf is empty or overlaps");
      require(flood(lowest_bit(leaf.blocks), brick.links, all, all) == leaf.blocks,
              "a leaf is not one connected set");
      present |= leaf.blocks;

      Expected& expected = leaves[leaf.node];
      expected.tally = tally_of(corner, leaf.blocks, brick.marks);
      const auto expect_edges = [&](Face, const Brick& next, Bitboard ends) {
        for (const Leaf& other : next.leaves) {
          if ((other.blocks & ends) != 0) expected.edges[other.node] = 1;
          ends &= ~other.blocks;
        }
        require(ends == 0, "a link leads to no block");
      };
      for_each_crossing(state.grid, corner, brick, leaf.blocks, expect_edges);
    }
    for (const auto& [block, far_end, node] : link_ends_in(state, corner)) {
      const Leaf* leaf = find_leaf(brick, bit_of(block));
      require(leaf != nullptr && top_at(state, far_end) != no_node, "a long link has lost an end");
      if (leaf != nullptr) leaves[leaf->node].edges[node] = leaves[node].edges[leaf->node] = 1;
    }
    const Bitboard used = brick.marks | brick.links[0] | brick.links[1] | brick.links[2];
    require((used & ~present) == 0, "an empty place has a mark or a link");
  }

  void check_children(const Node& node, const Expected& expected) {
    std::set<NodeId> listed;
    NodeId previous = no_node;
    for (NodeId child = node.first_child; child != no_node;) {
      require(state.hierarchy[child].previous_sibling == previous, "a list of children is broken");
      listed.insert(child);
      previous = std::exchange(child, state.hierarchy[child].next_sibling);
    }
    require(listed == expected.children, "a node lists the wrong children");
    if (node.is_leaf()) return;

    listed.erase(node.first_child);
    for (std::vector frontier{node.first_child}; !frontier.empty();) {
      const Node& child = state.hierarchy[frontier.back()];
      frontier.pop_back();
      for (const Edge edge : child.edges) {
        if (listed.erase(edge.to) != 0) frontier.push_back(edge.to);
      }
    }
    require(listed.empty(), "a node's children are not connected");
  }

  void check_network(NodeId top) {
    ++networks;
    const Label label = state.hierarchy.label(top);
    require(label != no_label, "a network has no id");
    if (label == no_label) return;
    const Network& network = state.networks[label];
    const Tally tally = state.hierarchy.tally(top);
    require(network.size == tally.blocks && network.marks == tally.marks, "a record is stale");
    require(top_at(state, network.root) == top, "a root lies outside its network");
  }

  // Returns what the next level should be.
  Layer check_layer(const Layer& layer) {
    Layer above;
    for (const auto& [id, expected] : layer) {
      ++nodes;
      const Node& node = state.hierarchy[id];
      std::map<NodeId, uint32_t> edges;
      for (const Edge edge : node.edges) edges[edge.to] = edge.weight;
      require(edges == expected.edges && edges.size() == node.edges.size(), "edges are wrong");
      require(state.hierarchy.tally(id) == expected.tally, "a tally is wrong");
      require(state.hierarchy.is_top(id) == edges.empty(),
              "a top has edges, or another node has none");
      check_children(node, expected);
      if (state.hierarchy.is_top(id)) {
        check_network(id);
        continue;
      }
      Expected& parent = above[state.hierarchy.parent(id)];
      parent.tally += state.hierarchy.tally(id);
      parent.children.insert(id);
      for (const Edge edge : node.edges) {
        const NodeId neighbour = state.hierarchy.parent(edge.to);
        if (neighbour != state.hierarchy.parent(id)) parent.edges[neighbour] += edge.weight;
      }
    }
    return above;
  }
};

}  // namespace

std::string_view Topology::validate() const {
  Validator validator{*state_};
  Layer layer;
  for (const Position section : state_->grid.sections()) {
    state_->grid.for_each_brick(section, [&](Position corner, const Brick& brick) {
      validator.check_brick(corner, brick, layer);
    });
  }
  while (!layer.empty() && validator.fault.empty()) layer = validator.check_layer(layer);
  validator.require(validator.nodes == state_->hierarchy.node_count(), "nodes have leaked");
  validator.require(validator.networks == state_->networks.size(), "ids have leaked");
  return validator.fault;
}

}  // namespace busbar::topology

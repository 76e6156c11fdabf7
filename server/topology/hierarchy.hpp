#pragma once

// Connectivity of a graph, kept as a tower of ever coarser graphs. It knows no geometry.
//
//   level 2            (top)             A node stands for a connected set of nodes one level down,
//                     /     \            its children. An edge counts the links between the blocks
//   level 1        (p)---1---(q)         of two nodes of one level.
//                 /   \     /   \        A node has a parent if and only if it has an edge. One
//   level 0     (a)-4-(b)-1-(c)-2-(d)    without is a top: a whole network, which has a label.
//
// So a lost edge needs a search only among the children of one node, and the level above hears of
// it only if they have really come apart.

#include <absl/container/inlined_vector.h>

#include <array>
#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

#include "server/topology/pool.hpp"
#include "server/topology/tally.hpp"

namespace busbar::topology {

using NodeId = uint32_t;
using Label = uint32_t;

// Ids and labels have 31 bits, so that one field can hold either.
inline constexpr uint32_t label_flag = 1U << 31U;
inline constexpr NodeId no_node = label_flag - 1;
inline constexpr Label no_label = label_flag - 1;

struct Edge {
  NodeId to = no_node;
  uint32_t links = 0;
};

// One cache line.
struct alignas(64) Node {
  NodeId parent = label_flag | no_label;  // In a top, its label with `label_flag`.
  NodeId first_child = no_node;
  NodeId next_sibling = no_node;
  NodeId previous_sibling = no_node;
  absl::InlinedVector<Edge, 2> edges;
  Tally tally;
  PackedPosition brick = 0;  // Only in a leaf, a node of level 0.

  [[nodiscard]] bool is_top() const { return (parent & label_flag) != 0; }
  [[nodiscard]] bool is_leaf() const { return first_child == no_node; }
};

// Labels outlive changes of shape: when a network comes apart, each part has its label. Networks
// must be given the same label before they are joined.
class Hierarchy {
 public:
  // A leaf that is a network of its own, with `no_label`.
  NodeId create_leaf(PackedPosition brick, const Tally& tally);
  // The leaf must have no edges.
  void destroy_leaf(NodeId leaf);
  // Adds `change` to the tallies of a node and its ancestors, and returns their top.
  NodeId adjust(NodeId node, const Tally& change) {
    for (;; node = nodes_[node].parent) {
      nodes_[node].tally += change;
      if (nodes_[node].is_top()) return node;
    }
  }

  // Adds links between two leaves, which will share a node from level `rank` upwards.
  void connect(NodeId a, NodeId b, uint32_t links, int rank);
  // Makes one node of two of the same level, and returns the one that remains.
  NodeId fuse(NodeId a, NodeId b);

  // Removes links between two leaves. True if that split their network.
  bool disconnect(NodeId a, NodeId b, uint32_t links);
  // Moves `tally` and `edges` from a leaf to a new one. `separate` must follow.
  NodeId divide(NodeId leaf, const Tally& tally, std::span<const Edge> edges);
  // Restores order after two siblings lost touch. True if that split their network.
  bool separate(NodeId a, NodeId b);

  [[nodiscard]] NodeId top(NodeId node) const {
    while (!nodes_[node].is_top()) node = nodes_[node].parent;
    return node;
  }
  [[nodiscard]] Label label(NodeId top) const {
    assert(nodes_[top].is_top());
    return nodes_[top].parent & ~label_flag;
  }
  void set_label(NodeId top, Label label) {
    assert(nodes_[top].is_top());
    nodes_[top].parent = label_flag | label;
  }

  const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] size_t node_count() const { return nodes_.size(); }

 private:
  void add_edge(NodeId a, NodeId b, uint32_t links);
  bool remove_edge(NodeId a, NodeId b, uint32_t links);

  void adopt(NodeId parent, NodeId child);
  void disown(NodeId child);
  NodeId ensure_parent(NodeId node);
  void absorb(NodeId kept, NodeId absorbed);
  void make_top(NodeId node);

  std::span<const NodeId> find_stranded(NodeId a, NodeId b);
  NodeId create_sibling(NodeId node, const Tally& tally);
  NodeId split_off(NodeId parent, std::span<const NodeId> children);

  Pool<Node> nodes_;
  std::array<std::vector<NodeId>, 2> searches_;  // Kept to save allocations.
};

}  // namespace busbar::topology

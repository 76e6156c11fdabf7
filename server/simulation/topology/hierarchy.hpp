#pragma once

// Connectivity of a graph, kept as a tower of ever coarser graphs. It knows no geometry.
//
//   level 2            (top)             A node stands for a connected set of nodes one level down,
//                     /     \            its children. An edge's weight is the number of edges
//   level 1        (p)---2---(q)         between leaves that it stands for.
//                 /   \     /   \        A node has a parent if and only if it has an edge. One
//   leaves      (a)---(b)-(c)---(d)      without is a top: a whole network, which has a label.
//                 `-------------'
//
// So a lost edge needs a search only among the children of one node, and the level above hears of
// it only if they have really come apart.

#include <array>
#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

#include "common/small_vector.hpp"
#include "server/simulation/topology/pool.hpp"
#include "server/simulation/topology/tally.hpp"

namespace busbar::topology {

using NodeId = uint32_t;
using Label = uint32_t;

// Ids and labels have 31 bits, so that one field can hold either.
inline constexpr uint32_t label_flag = 1U << 31U;
inline constexpr NodeId no_node = label_flag - 1;
inline constexpr Label no_label = label_flag - 1;

struct Edge {
  NodeId to = no_node;
  uint32_t weight = 0;
};

// What a node has besides its `Stem`, in one cache line.
struct alignas(64) Node {
  SmallVector<Edge, 3> edges;
  NodeId first_child = no_node;
  NodeId next_sibling = no_node;
  NodeId previous_sibling = no_node;
  uint32_t marks = 0;
  PositionSum mark_sum;

  [[nodiscard]] bool is_leaf() const { return first_child == no_node; }
};

// What a walk up the hierarchy needs of a node. Stems are stored apart, to stay in the cache.
struct Stem {
  NodeId parent = label_flag | no_label;  // In a top, its label with `label_flag`.
  uint32_t blocks = 0;
};

// A neighbour of the part that comes off a leaf.
struct Handover {
  NodeId neighbour = no_node;
  bool shared = false;  // The rest of the leaf keeps its edge to it too.
};

// Labels outlive changes of shape: when a network comes apart, each part has its label. Networks
// must be given the same label before they are joined.
class Hierarchy {
 public:
  // A leaf that is a network of its own, with `no_label`.
  NodeId create_leaf(const Tally& tally);
  // The leaf must have no edges.
  void destroy_leaf(NodeId leaf);
  // Adds `change` to the tallies of a node and its ancestors, and returns their top.
  NodeId adjust(NodeId node, const Tally& change) {
    for (;; node = parent(node)) {
      add_tally(node, change);
      if (is_top(node)) return node;
    }
  }

  // Adds an edge between two leaves, which will share a node from level `rank` upwards.
  void connect(NodeId a, NodeId b, int rank);
  // Makes one leaf of two, and returns the one that remains.
  NodeId merge_leaves(NodeId a, NodeId b);

  // Removes the edge between two leaves. True if that split their network.
  bool disconnect(NodeId a, NodeId b);
  // Moves `tally` from a leaf to a new one with the given neighbours. `separate` must follow.
  NodeId divide(NodeId leaf, const Tally& tally, std::span<const Handover> handovers);
  // Restores order after two siblings lost touch. True if that split their network.
  bool separate(NodeId a, NodeId b);

  [[nodiscard]] NodeId parent(NodeId node) const { return stems_[node].parent; }
  [[nodiscard]] bool is_top(NodeId node) const { return (parent(node) & label_flag) != 0; }
  [[nodiscard]] NodeId top(NodeId node) const {
    while (!is_top(node)) node = parent(node);
    return node;
  }
  [[nodiscard]] Label label(NodeId top) const {
    assert(is_top(top));
    return parent(top) & ~label_flag;
  }
  void set_label(NodeId top, Label label) {
    assert(is_top(top));
    stems_[top].parent = label_flag | label;
  }

  [[nodiscard]] uint32_t blocks(NodeId node) const { return stems_[node].blocks; }
  [[nodiscard]] Tally tally(NodeId node) const {
    return {blocks(node), nodes_[node].marks, nodes_[node].mark_sum};
  }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] size_t node_count() const { return nodes_.size(); }

  // Starts to load a node that may be needed soon. Large worlds wait mostly for memory.
  void prefetch_stem(NodeId node) const { __builtin_prefetch(&stems_[node]); }
  void prefetch(NodeId node) const {
    prefetch_stem(node);
    __builtin_prefetch(&nodes_[node]);
  }

 private:
  NodeId create_node(NodeId parent, const Tally& tally);
  void add_tally(NodeId node, const Tally& change) {
    stems_[node].blocks += change.blocks;
    if (change.marks == 0) return;
    nodes_[node].marks += change.marks;
    nodes_[node].mark_sum += change.mark_sum;
  }

  void add_edge(NodeId a, NodeId b, uint32_t weight);
  bool remove_edge(NodeId a, NodeId b, uint32_t weight);

  void adopt(NodeId parent, NodeId child);
  void disown(NodeId child);
  NodeId ensure_parent(NodeId node);
  NodeId fuse(NodeId a, NodeId b);
  void absorb(NodeId kept, NodeId absorbed);
  void make_top(NodeId node);

  std::span<const NodeId> find_stranded(NodeId a, NodeId b);
  NodeId create_sibling(NodeId node, const Tally& tally);
  NodeId split_off(NodeId node, std::span<const NodeId> children);

  Pool<Node> nodes_;
  PagedArray<Stem> stems_;
  std::array<std::vector<NodeId>, 2> searches_;  // Kept to save allocations.
};

}  // namespace busbar::topology

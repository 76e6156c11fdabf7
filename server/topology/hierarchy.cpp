#include "server/topology/hierarchy.hpp"

#include <utility>

namespace busbar::topology {
namespace {

static_assert(sizeof(Node) == 64);

Edge* find_edge(Node& node, NodeId to) {
  for (Edge& edge : node.edges) {
    if (edge.to == to) return &edge;
  }
  return nullptr;
}

// True if that was the last of the edge.
bool remove_half_edge(Node& node, NodeId to, uint32_t links) {
  Edge* edge = find_edge(node, to);
  assert(edge != nullptr && edge->links >= links);
  edge->links -= links;
  if (edge->links != 0) return false;
  *edge = node.edges.back();
  node.edges.pop_back();
  return true;
}

}  // namespace

NodeId Hierarchy::create_leaf(PackedPosition brick, const Tally& tally) {
  const NodeId leaf = nodes_.acquire();
  nodes_[leaf].brick = brick;
  nodes_[leaf].tally = tally;
  return leaf;
}

void Hierarchy::destroy_leaf(NodeId leaf) {
  assert(nodes_[leaf].is_top() && nodes_[leaf].is_leaf());
  nodes_.release(leaf);
}

// Joining.

void Hierarchy::connect(NodeId a, NodeId b, uint32_t links, int rank) {
  assert(rank > 0);
  for (int level = 0; level < rank; ++level) {
    add_edge(a, b, links);
    a = ensure_parent(a);
    b = ensure_parent(b);
    if (a == b) return;
  }
  fuse(a, b);
}

NodeId Hierarchy::fuse(NodeId a, NodeId b) {
  // Keep the one that has ancestors, or else the one that has more to move.
  const auto weight = [this](NodeId node) {
    return std::pair(!nodes_[node].is_top(), nodes_[node].tally.blocks);
  };
  if (weight(a) < weight(b)) std::swap(a, b);
  Node& kept = nodes_[a];
  const Node& absorbed = nodes_[b];

  if (absorbed.is_top()) {
    adjust(a, absorbed.tally);
  } else {
    if (kept.parent != absorbed.parent) fuse(kept.parent, absorbed.parent);
    kept.tally += absorbed.tally;
    disown(b);
  }
  absorb(a, b);
  if (kept.edges.empty()) make_top(a);
  return a;
}

// Takes over the children and edges of a node, which is then gone.
void Hierarchy::absorb(NodeId kept, NodeId absorbed) {
  for (NodeId child = nodes_[absorbed].first_child; child != no_node;) {
    const NodeId next = nodes_[child].next_sibling;
    adopt(kept, child);
    child = next;
  }
  for (const Edge edge : nodes_[absorbed].edges) {
    remove_half_edge(nodes_[edge.to], absorbed, edge.links);
    if (edge.to != kept) add_edge(kept, edge.to, edge.links);
  }
  nodes_.release(absorbed);
}

NodeId Hierarchy::ensure_parent(NodeId node) {
  Node& child = nodes_[node];
  if (child.is_top()) {
    const NodeId parent = nodes_.acquire();
    nodes_[parent].parent = child.parent;
    nodes_[parent].tally = child.tally;
    adopt(parent, node);
  }
  return child.parent;
}

// Splitting.

bool Hierarchy::disconnect(NodeId a, NodeId b, uint32_t links) {
  while (true) {
    const bool vanished = remove_edge(a, b, links);
    if (nodes_[a].parent == nodes_[b].parent) return vanished && separate(a, b);
    a = nodes_[a].parent;
    b = nodes_[b].parent;
  }
}

NodeId Hierarchy::divide(NodeId leaf, const Tally& tally, std::span<const Edge> edges) {
  const NodeId part = create_sibling(leaf, tally);
  nodes_[part].brick = nodes_[leaf].brick;
  for (const Edge edge : edges) {
    remove_edge(leaf, edge.to, edge.links);
    add_edge(part, edge.to, edge.links);
  }
  return part;
}

bool Hierarchy::separate(NodeId a, NodeId b) {
  while (!nodes_[a].edges.empty() && !nodes_[b].edges.empty()) {
    const NodeId parent = nodes_[a].parent;
    const std::span<const NodeId> stranded = find_stranded(a, b);
    if (stranded.empty()) return false;
    a = parent;
    b = split_off(parent, stranded);
  }
  if (nodes_[a].edges.empty()) make_top(a);
  if (nodes_[b].edges.empty()) make_top(b);
  return true;
}

// Searches among siblings from `a` and `b` in turn. Returns the side that ran out first, or nothing
// if the two met. A visited node has its side's flag in place of its parent until the search ends.
std::span<const NodeId> Hierarchy::find_stranded(NodeId a, NodeId b) {
  constexpr std::array<NodeId, 2> flags{no_node - 1, no_node - 2};
  const NodeId parent = nodes_[a].parent;
  const auto visit = [&](size_t side, NodeId node) {
    nodes_[node].parent = flags[side];
    searches_[side].push_back(node);
  };
  const auto search = [&]() -> std::span<const NodeId> {
    for (size_t turn = 0;; ++turn) {
      const size_t side = turn % 2;
      if (turn / 2 == searches_[side].size()) return searches_[side];
      for (const Edge edge : nodes_[searches_[side][turn / 2]].edges) {
        const NodeId owner = nodes_[edge.to].parent;
        if (owner == parent) visit(side, edge.to);
        if (owner == flags[1 - side]) return {};
      }
    }
  };

  for (auto& visited : searches_) visited.clear();
  visit(0, a);
  visit(1, b);
  const std::span<const NodeId> stranded = search();
  for (const auto& visited : searches_) {
    for (const NodeId node : visited) nodes_[node].parent = parent;
  }
  return stranded;
}

// Moves some children of `parent`, which have no edge to its others, to a new sibling of it.
NodeId Hierarchy::split_off(NodeId parent, std::span<const NodeId> children) {
  Tally tally;
  for (const NodeId child : children) tally += nodes_[child].tally;
  const NodeId part = create_sibling(parent, tally);
  for (const NodeId child : children) {
    disown(child);
    adopt(part, child);
  }
  for (const NodeId child : children) {
    for (const Edge edge : nodes_[child].edges) {
      const NodeId neighbour = nodes_[edge.to].parent;
      if (neighbour == part) continue;
      remove_edge(parent, neighbour, edge.links);
      add_edge(part, neighbour, edge.links);
    }
  }
  return part;
}

// The new node takes `tally` from `node`, so their ancestors' tallies hold.
NodeId Hierarchy::create_sibling(NodeId node, const Tally& tally) {
  const NodeId sibling = nodes_.acquire();
  nodes_[sibling].tally = tally;
  nodes_[node].tally -= tally;
  if (nodes_[node].is_top()) {
    nodes_[sibling].parent = nodes_[node].parent;
  } else {
    adopt(nodes_[node].parent, sibling);
  }
  return sibling;
}

// Frees a node that has no edges from its ancestors, then gives way to its child for as long as it
// has only one.
void Hierarchy::make_top(NodeId node) {
  if (!nodes_[node].is_top()) {
    const NodeId parent = nodes_[node].parent;
    disown(node);
    nodes_[node].parent = nodes_[adjust(parent, -nodes_[node].tally)].parent;
    if (nodes_[parent].first_child == no_node) nodes_.release(parent);
  }
  while (!nodes_[node].is_leaf()) {
    const NodeId child = nodes_[node].first_child;
    if (nodes_[child].next_sibling != no_node) return;
    nodes_[child].parent = nodes_[node].parent;
    nodes_.release(node);
    node = child;
  }
}

// Edges and lists of children.

void Hierarchy::add_edge(NodeId a, NodeId b, uint32_t links) {
  // A new edge is known to be new after a look through the shorter list.
  if (nodes_[a].edges.size() > nodes_[b].edges.size()) std::swap(a, b);
  if (Edge* edge = find_edge(nodes_[a], b)) {
    edge->links += links;
    find_edge(nodes_[b], a)->links += links;
  } else {
    nodes_[a].edges.push_back({b, links});
    nodes_[b].edges.push_back({a, links});
  }
}

// True if that was the last of the edge.
bool Hierarchy::remove_edge(NodeId a, NodeId b, uint32_t links) {
  remove_half_edge(nodes_[a], b, links);
  return remove_half_edge(nodes_[b], a, links);
}

void Hierarchy::adopt(NodeId parent, NodeId child) {
  const NodeId next = std::exchange(nodes_[parent].first_child, child);
  Node& node = nodes_[child];
  node.parent = parent;
  node.previous_sibling = no_node;
  node.next_sibling = next;
  if (next != no_node) nodes_[next].previous_sibling = child;
}

void Hierarchy::disown(NodeId child) {
  Node& node = nodes_[child];
  const NodeId next = std::exchange(node.next_sibling, no_node);
  const NodeId previous = std::exchange(node.previous_sibling, no_node);
  if (next != no_node) nodes_[next].previous_sibling = previous;
  (previous == no_node ? nodes_[node.parent].first_child : nodes_[previous].next_sibling) = next;
}

}  // namespace busbar::topology

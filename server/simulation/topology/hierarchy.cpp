#include "server/simulation/topology/hierarchy.hpp"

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
bool remove_half_edge(Node& node, NodeId to, uint32_t weight) {
  Edge* edge = find_edge(node, to);
  assert(edge != nullptr && edge->weight >= weight);
  edge->weight -= weight;
  if (edge->weight != 0) return false;
  *edge = node.edges.back();
  node.edges.pop_back();
  return true;
}

}  // namespace

NodeId Hierarchy::create_leaf(const Tally& tally) {
  return create_node(label_flag | no_label, tally);
}

void Hierarchy::destroy_leaf(NodeId leaf) {
  assert(is_top(leaf) && nodes_[leaf].is_leaf());
  nodes_.release(leaf);
}

NodeId Hierarchy::create_node(NodeId parent, const Tally& tally) {
  const NodeId node = nodes_.acquire();
  stems_.make_room_for(node);
  stems_[node] = {parent};
  add_tally(node, tally);
  if (!is_top(node)) adopt(parent, node);
  return node;
}

// Joining.

void Hierarchy::connect(NodeId a, NodeId b, int rank) {
  assert(rank > 0);
  for (int level = 0; level < rank; ++level) {
    add_edge(a, b, 1);
    a = ensure_parent(a);
    b = ensure_parent(b);
    if (a == b) return;
  }
  fuse(a, b);
}

NodeId Hierarchy::merge_leaves(NodeId a, NodeId b) {
  const NodeId leaf = fuse(a, b);
  // A neighbour of both now has two edges in one.
  for (const Edge edge : nodes_[leaf].edges) {
    if (edge.weight == 1) continue;
    for (a = leaf, b = edge.to; a != b; a = parent(a), b = parent(b)) remove_edge(a, b, 1);
  }
  return leaf;
}

// Makes one node of two of the same level, and returns the one that remains.
NodeId Hierarchy::fuse(NodeId a, NodeId b) {
  // Keep the one that has ancestors, or else the one that has more to move.
  if (std::pair(!is_top(a), blocks(a)) < std::pair(!is_top(b), blocks(b))) std::swap(a, b);
  if (is_top(b)) {
    adjust(a, tally(b));
  } else {
    if (parent(a) != parent(b)) fuse(parent(a), parent(b));
    add_tally(a, tally(b));
    disown(b);
  }
  absorb(a, b);
  if (nodes_[a].edges.empty()) make_top(a);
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
    remove_half_edge(nodes_[edge.to], absorbed, edge.weight);
    if (edge.to != kept) add_edge(kept, edge.to, edge.weight);
  }
  nodes_.release(absorbed);
}

NodeId Hierarchy::ensure_parent(NodeId node) {
  if (is_top(node)) adopt(create_node(parent(node), tally(node)), node);
  return parent(node);
}

// Splitting.

bool Hierarchy::disconnect(NodeId a, NodeId b) {
  for (;; a = parent(a), b = parent(b)) {
    const bool vanished = remove_edge(a, b, 1);
    if (parent(a) == parent(b)) return vanished && separate(a, b);
  }
}

NodeId Hierarchy::divide(NodeId leaf, const Tally& tally, std::span<const Handover> handovers) {
  const NodeId part = create_sibling(leaf, tally);
  for (const auto [neighbour, shared] : handovers) {
    if (shared) {
      for (NodeId a = part, b = neighbour; a != b; a = parent(a), b = parent(b)) add_edge(a, b, 1);
    } else {
      remove_edge(leaf, neighbour, 1);
      add_edge(part, neighbour, 1);
    }
  }
  return part;
}

bool Hierarchy::separate(NodeId a, NodeId b) {
  while (!nodes_[a].edges.empty() && !nodes_[b].edges.empty()) {
    const std::span<const NodeId> stranded = find_stranded(a, b);
    if (stranded.empty()) return false;
    a = parent(a);
    b = split_off(a, stranded);
  }
  if (nodes_[a].edges.empty()) make_top(a);
  if (nodes_[b].edges.empty()) make_top(b);
  return true;
}

// Searches among siblings from `a` and `b` in turn. Returns the side that ran out first, or nothing
// if the two met. A visited node has its side's flag in place of its parent until the search ends.
std::span<const NodeId> Hierarchy::find_stranded(NodeId a, NodeId b) {
  constexpr std::array<NodeId, 2> flags{no_node - 1, no_node - 2};
  const NodeId home = parent(a);
  prefetch(home);
  const auto visit = [&](size_t side, NodeId node) {
    stems_[node].parent = flags[side];
    searches_[side].push_back(node);
  };
  const auto search = [&]() -> std::span<const NodeId> {
    for (size_t turn = 0;; ++turn) {
      const size_t side = turn % 2;
      if (turn / 2 == searches_[side].size()) return searches_[side];
      for (const Edge edge : nodes_[searches_[side][turn / 2]].edges) {
        prefetch(edge.to);
        const NodeId owner = parent(edge.to);
        if (owner == home) visit(side, edge.to);
        if (owner == flags[1 - side]) return {};
      }
    }
  };

  for (auto& visited : searches_) visited.clear();
  visit(0, a);
  visit(1, b);
  const std::span<const NodeId> stranded = search();
  for (const auto& visited : searches_) {
    for (const NodeId node : visited) stems_[node].parent = home;
  }
  return stranded;
}

// Moves some children of `node`, which have no edge to its others, to a new sibling of it.
NodeId Hierarchy::split_off(NodeId node, std::span<const NodeId> children) {
  Tally moved;
  for (const NodeId child : children) moved += tally(child);
  const NodeId part = create_sibling(node, moved);
  for (const NodeId child : children) {
    disown(child);
    adopt(part, child);
  }
  for (const NodeId child : children) {
    for (const Edge edge : nodes_[child].edges) {
      const NodeId neighbour = parent(edge.to);
      if (neighbour == part) continue;
      remove_edge(node, neighbour, edge.weight);
      add_edge(part, neighbour, edge.weight);
    }
  }
  return part;
}

// The new node takes `tally` from `node`, so their ancestors' tallies hold.
NodeId Hierarchy::create_sibling(NodeId node, const Tally& tally) {
  add_tally(node, -tally);
  return create_node(parent(node), tally);
}

// Frees a node that has no edges from its ancestors, then gives way to its child for as long as it
// has only one.
void Hierarchy::make_top(NodeId node) {
  if (!is_top(node)) {
    const NodeId former = parent(node);
    disown(node);
    stems_[node].parent = label_flag | label(adjust(former, -tally(node)));
    if (nodes_[former].first_child == no_node) nodes_.release(former);
  }
  while (!nodes_[node].is_leaf()) {
    const NodeId child = nodes_[node].first_child;
    if (nodes_[child].next_sibling != no_node) return;
    stems_[child].parent = parent(node);
    nodes_.release(node);
    node = child;
  }
}

// Edges and lists of children.

void Hierarchy::add_edge(NodeId a, NodeId b, uint32_t weight) {
  // A new edge is known to be new after a look through the shorter list.
  if (nodes_[a].edges.size() > nodes_[b].edges.size()) std::swap(a, b);
  if (Edge* edge = find_edge(nodes_[a], b)) {
    edge->weight += weight;
    find_edge(nodes_[b], a)->weight += weight;
  } else {
    nodes_[a].edges.push_back({b, weight});
    nodes_[b].edges.push_back({a, weight});
  }
}

// True if that was the last of the edge.
bool Hierarchy::remove_edge(NodeId a, NodeId b, uint32_t weight) {
  remove_half_edge(nodes_[a], b, weight);
  return remove_half_edge(nodes_[b], a, weight);
}

void Hierarchy::adopt(NodeId parent, NodeId child) {
  const NodeId next = std::exchange(nodes_[parent].first_child, child);
  Node& node = nodes_[child];
  stems_[child].parent = parent;
  node.previous_sibling = no_node;
  node.next_sibling = next;
  if (next != no_node) nodes_[next].previous_sibling = child;
}

void Hierarchy::disown(NodeId child) {
  Node& node = nodes_[child];
  const NodeId next = std::exchange(node.next_sibling, no_node);
  const NodeId previous = std::exchange(node.previous_sibling, no_node);
  if (next != no_node) nodes_[next].previous_sibling = previous;
  (previous == no_node ? nodes_[parent(child)].first_child : nodes_[previous].next_sibling) = next;
}

}  // namespace busbar::topology

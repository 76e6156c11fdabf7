#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

// Nodes that are connected to each other, and to no others.
using Nodes = std::span<NodeIndex>;

// Contact i is the arcs 2i, along it, and 2i + 1, back.
using ArcId = uint32_t;
constexpr ArcId reverse(ArcId arc) { return arc ^ 1; }

struct Arc {
  NodeIndex to = 0;
  ArcId id = 0;
};

// The contacts of a problem, and a flow on them that need not balance: a node's `excess` is what
// it has yet to pass on, or if negative, what it lacks. The flow lasts for the whole solve, so each
// trial only routes what has changed.
template <class Number>
class Graph {
 public:
  // No contact will be asked to carry more than `rate_bound`.
  void reset(const Problem& problem, Wide rate_bound);

  [[nodiscard]] size_t node_count() const { return excess_.size(); }
  [[nodiscard]] std::span<const Arc> arcs_of(NodeIndex node) const {
    return std::span(arcs_).subspan(ranges_[node].first, ranges_[node].count);
  }
  [[nodiscard]] Number& excess(NodeIndex node) { return excess_[node]; }
  // How much more the arc can carry.
  [[nodiscard]] const Number& residual(ArcId arc) const { return residual_[arc]; }
  [[nodiscard]] Number flow(size_t contact) const {
    return rates_[contact] - residual_[2 * contact];
  }

  // `amount` must not refer into the graph.
  void send(NodeIndex from, Arc arc, const Number& amount) {
    residual_[arc.id] -= amount;
    residual_[reverse(arc.id)] += amount;
    excess_[from] -= amount;
    excess_[arc.to] += amount;
  }

  // After routing, marks the nodes that the excess which is left can reach, and counts them. Every
  // contact out of them is full: they are the smallest minimum cut.
  size_t mark_surplus(Nodes nodes);
  [[nodiscard]] bool has_surplus(NodeIndex node) const { return surplus_[node]; }

  // Drops the contacts between marked and unmarked nodes, which keep their flows for good. Then
  // reorders `nodes` into connected parts, and returns those.
  std::span<const Nodes> split(Nodes nodes);
  [[nodiscard]] uint32_t part_of(NodeIndex node) const { return part_[node]; }

  // Changes to a unit that is `factor` times smaller, and back. The way back rounds the flows; a
  // full contact stays full.
  void scale_up(Nodes nodes, const Number& factor);
  void scale_down(Nodes nodes, const Number& factor);

 private:
  struct ArcRange {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  static constexpr uint32_t no_part = std::numeric_limits<uint32_t>::max();

  void gather_part(NodeIndex start);

  std::vector<Arc> arcs_;         // Grouped by the node that they leave.
  std::vector<Number> residual_;  // By arc.
  std::vector<Number> rates_;     // By contact.

  // By node.
  std::vector<ArcRange> ranges_;
  std::vector<Number> excess_;
  std::vector<uint32_t> part_;
  std::vector<uint8_t> surplus_;

  std::vector<NodeIndex> queue_;
  std::vector<Nodes> parts_;
};

template <class Number>
void Graph<Number>::reset(const Problem& problem, Wide rate_bound) {
  const size_t node_count = problem.nodes.size();
  ranges_.assign(node_count, {});
  excess_.assign(node_count, 0);
  part_.resize(node_count);
  surplus_.assign(node_count, false);

  for (const Contact& contact : problem.contacts) {
    ++ranges_[contact.from].count;
    ++ranges_[contact.to].count;
  }
  uint32_t arc_count = 0;
  for (ArcRange& range : ranges_) {
    range.first = arc_count;
    arc_count += std::exchange(range.count, 0);
  }

  arcs_.resize(arc_count);
  residual_.clear();
  rates_.clear();
  const auto add_arc = [this](NodeIndex from, NodeIndex to, Wide rate) {
    ArcRange& range = ranges_[from];
    arcs_[range.first + range.count++] = {to, static_cast<ArcId>(residual_.size())};
    residual_.emplace_back(rate);
  };
  for (const Contact& contact : problem.contacts) {
    const Wide rate = std::min(contact.rate, rate_bound);
    rates_.emplace_back(rate);
    add_arc(contact.from, contact.to, rate);
    add_arc(contact.to, contact.from, contact.both_ways ? rate : 0);
  }
}

template <class Number>
size_t Graph<Number>::mark_surplus(Nodes nodes) {
  queue_.clear();
  for (const NodeIndex node : nodes) {
    surplus_[node] = excess_[node] > 0;
    if (surplus_[node]) queue_.push_back(node);
  }
  for (size_t head = 0; head < queue_.size(); ++head) {
    for (const Arc arc : arcs_of(queue_[head])) {
      if (surplus_[arc.to] || residual_[arc.id] == 0) continue;
      assert(excess_[arc.to] == 0);
      surplus_[arc.to] = true;
      queue_.push_back(arc.to);
    }
  }
  return queue_.size();
}

template <class Number>
std::span<const Nodes> Graph<Number>::split(Nodes nodes) {
  for (const NodeIndex node : nodes) part_[node] = no_part;
  parts_.clear();
  queue_.clear();
  for (const NodeIndex node : nodes) {
    if (part_[node] != no_part) continue;
    const size_t first = queue_.size();
    gather_part(node);
    parts_.push_back(nodes.subspan(first, queue_.size() - first));
  }
  std::ranges::copy(queue_, nodes.begin());
  return parts_;
}

template <class Number>
void Graph<Number>::gather_part(NodeIndex start) {
  const auto part = static_cast<uint32_t>(parts_.size());
  part_[start] = part;
  queue_.push_back(start);
  for (size_t head = queue_.size() - 1; head < queue_.size(); ++head) {
    const NodeIndex node = queue_[head];
    uint32_t kept = 0;
    for (const Arc arc : arcs_of(node)) {
      if (surplus_[arc.to] != surplus_[node]) continue;
      arcs_[ranges_[node].first + kept++] = arc;
      if (std::exchange(part_[arc.to], part) == no_part) queue_.push_back(arc.to);
    }
    ranges_[node].count = kept;
  }
}

template <class Number>
void Graph<Number>::scale_up(Nodes nodes, const Number& factor) {
  for (const NodeIndex node : nodes) {
    excess_[node] *= factor;
    for (const Arc arc : arcs_of(node)) residual_[arc.id] *= factor;
  }
}

template <class Number>
void Graph<Number>::scale_down(Nodes nodes, const Number& factor) {
  for (const NodeIndex node : nodes) {
    for (const Arc arc : arcs_of(node)) {
      if (arc.id % 2 == 1) continue;
      send(node, arc, residual_[arc.id] % factor);
      residual_[arc.id] /= factor;
      residual_[reverse(arc.id)] /= factor;
    }
  }
  for (const NodeIndex node : nodes) {
    assert(excess_[node] % factor == 0);
    excess_[node] /= factor;
  }
}

}  // namespace busbar::flow

#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <vector>

#include "server/simulation/flow/graph.hpp"

namespace busbar::flow {

// A maximum flow: it moves excess to where it is lacking, as far as the contacts allow.
//
// Each round measures distances by a breadth-first search and sweeps everything downhill, farthest
// first, so that amounts which meet go on as one. That is push-relabel with exact labels, and
// always ends, but it serves a line of sinks one a round. So the rounds take turns to push the
// excess and to pull the lack, which gathers such a line in a single sweep.
template <class Number>
class Router {
 public:
  explicit Router(Graph<Number>& graph) : graph_(graph) {}

  void route(Nodes nodes);

 private:
  enum class Sweep : uint8_t { push_excess, pull_lack };

  static constexpr uint32_t unseen = std::numeric_limits<uint32_t>::max();
  // Most flows are done by this round, and sooner without detours.
  static constexpr size_t first_round_with_detours = 8;

  // What a sweep has to move away from a node, if positive.
  template <Sweep sweep>
  [[nodiscard]] Number load(NodeIndex node) const {
    return sweep == Sweep::push_excess ? graph_.excess(node) : -graph_.excess(node);
  }
  // How much of a load can cross an arc.
  template <Sweep sweep>
  [[nodiscard]] const Number& room(ArcId arc) const {
    return graph_.residual(sweep == Sweep::push_excess ? arc : reverse(arc));
  }

  void find_imbalances(std::span<const NodeIndex> nodes);
  template <Sweep sweep>
  void run_round(bool with_detours);
  template <Sweep sweep>
  void measure_distances();
  template <Sweep sweep>
  void move_downhill(NodeIndex node, const auto& on_loaded);
  template <Sweep sweep>
  void take_detours();

  Graph<Number>& graph_;
  std::vector<uint32_t> distance_;  // By node. `unseen` between rounds.
  std::vector<NodeIndex> sources_;
  std::vector<NodeIndex> sinks_;
  std::vector<NodeIndex> seen_;  // Nearest first.
  std::vector<NodeIndex> stuck_;
};

template <class Number>
void Router<Number>::route(Nodes nodes) {
  if (nodes.size() == 1) return;
  distance_.resize(graph_.node_count(), unseen);
  find_imbalances(nodes);
  for (size_t round = 0; !sources_.empty() && !sinks_.empty(); ++round) {
    // Only plain pushing has a proven bound, so it alone goes on if the rest has not helped.
    const bool plain = round >= nodes.size();
    const bool with_detours = !plain && round >= first_round_with_detours;
    if (plain || round % 2 == 0) {
      run_round<Sweep::push_excess>(with_detours);
    } else {
      run_round<Sweep::pull_lack>(with_detours);
    }
    // A load that the search did not reach is walled in, and will stay so.
    find_imbalances(seen_);
  }
}

template <class Number>
void Router<Number>::find_imbalances(std::span<const NodeIndex> nodes) {
  sources_.clear();
  sinks_.clear();
  for (const NodeIndex node : nodes) {
    if (graph_.excess(node) > 0) sources_.push_back(node);
    if (graph_.excess(node) < 0) sinks_.push_back(node);
  }
}

template <class Number>
template <typename Router<Number>::Sweep sweep>
void Router<Number>::run_round(bool with_detours) {
  measure_distances<sweep>();
  for (const NodeIndex node : std::views::reverse(seen_)) {
    if (distance_[node] == 0) break;
    move_downhill<sweep>(node, [](NodeIndex) {});
  }
  if (with_detours) take_detours<sweep>();
  for (const NodeIndex node : seen_) distance_[node] = unseen;
}

// Searches outwards from the goals of a sweep, until it has found every load.
template <class Number>
template <typename Router<Number>::Sweep sweep>
void Router<Number>::measure_distances() {
  constexpr bool pushing = sweep == Sweep::push_excess;
  seen_ = pushing ? sinks_ : sources_;
  for (const NodeIndex goal : seen_) distance_[goal] = 0;
  size_t missing = (pushing ? sources_ : sinks_).size();
  for (size_t head = 0; head < seen_.size() && missing > 0; ++head) {
    const NodeIndex node = seen_[head];
    for (const Arc arc : graph_.arcs_of(node)) {
      if (distance_[arc.to] != unseen || room<sweep>(reverse(arc.id)) == 0) continue;
      distance_[arc.to] = distance_[node] + 1;
      seen_.push_back(arc.to);
      missing -= load<sweep>(arc.to) > 0;
    }
  }
}

// Passes a node's load to its nearer neighbours, and reports those that had none before.
template <class Number>
template <typename Router<Number>::Sweep sweep>
void Router<Number>::move_downhill(NodeIndex node, const auto& on_loaded) {
  for (const Arc arc : graph_.arcs_of(node)) {
    if (load<sweep>(node) <= 0) return;
    if (distance_[arc.to] != distance_[node] - 1) continue;
    const bool had_load = load<sweep>(arc.to) > 0;
    const Number amount = std::min(load<sweep>(node), room<sweep>(arc.id));
    graph_.send(node, arc, sweep == Sweep::push_excess ? amount : -amount);
    if (!had_load && load<sweep>(arc.to) > 0) on_loaded(arc.to);
  }
}

// Lets stuck loads go on by local relabelling, for about as long as the search took. Otherwise a
// trunk with a thin tap at every node would cost a whole search for each tap.
template <class Number>
template <typename Router<Number>::Sweep sweep>
void Router<Number>::take_detours() {
  stuck_.clear();
  int64_t arcs_left = 0;
  for (const NodeIndex node : std::views::reverse(seen_)) {
    arcs_left += std::ssize(graph_.arcs_of(node));
    if (load<sweep>(node) > 0) stuck_.push_back(node);
  }

  for (size_t head = 0; head < stuck_.size(); ++head) {
    const NodeIndex node = stuck_[head];
    arcs_left -= std::ssize(graph_.arcs_of(node));
    if (arcs_left < 0) return;
    uint32_t nearest = unseen;
    for (const Arc arc : graph_.arcs_of(node)) {
      if (room<sweep>(arc.id) > 0) nearest = std::min(nearest, distance_[arc.to]);
    }
    if (nearest == unseen) continue;
    distance_[node] = nearest + 1;
    move_downhill<sweep>(node, [this](NodeIndex next) { stuck_.push_back(next); });
    if (load<sweep>(node) > 0) stuck_.push_back(node);
  }
}

}  // namespace busbar::flow

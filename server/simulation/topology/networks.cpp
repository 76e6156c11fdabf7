// Ids, roots and sizes of networks, and all that the listeners are told.

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/simulation/topology/state.hpp"

namespace busbar::topology {
namespace {

using Part = Damage::Part;

void notify(const auto& listener, auto... networks) {
  if (listener) listener(networks...);
}

NetworkId create_network(State& state, NodeId top, Position root) {
  const NetworkId network = state.networks.acquire();
  state.networks[network].root = root;
  state.networks[network].adjust(state.hierarchy.tally(top));
  state.hierarchy.set_label(top, network);
  return network;
}

NetworkId merge_networks(State& state, NetworkId survivor, NetworkId other) {
  if (state.networks[survivor].size < state.networks[other].size) std::swap(survivor, other);
  notify(state.listeners.merging, survivor, other);
  state.networks[survivor].adjust({state.networks[other].size, state.networks[other].marks});
  state.networks.release(other);
  return survivor;
}

// The parts are all that is left of the network, and the first is the largest.
void split_network(State& state, NetworkId id, std::span<const Part> parts) {
  Network& network = state.networks[id];
  network = {network.root};
  for (const Part& part : parts) network.adjust(state.hierarchy.tally(part.top));
  const NodeId root_top = top_at(state, network.root);
  if (root_top == no_node) network.root = parts.front().block;

  for (const Part& part : parts.subspan(1)) {
    const Position root =
        part.top == root_top ? std::exchange(network.root, parts.front().block) : part.block;
    network.adjust(-state.hierarchy.tally(part.top));
    notify(state.listeners.split, id, create_network(state, part.top, root));
  }
}

// Lists each part once: by network, and there the largest first.
void find_parts(State& state) {
  std::vector<Part>& parts = state.damage.parts;
  for (const Position cut_end : state.damage.cut_ends) {
    const NodeId top = top_at(state, cut_end);
    if (top == no_node || (!parts.empty() && parts.back().top == top)) continue;
    parts.push_back({state.hierarchy.label(top), state.hierarchy.blocks(top), top, cut_end});
  }
  std::ranges::sort(parts, [](const Part& a, const Part& b) {
    return std::tie(a.network, b.size, a.top, a.block) <
           std::tie(b.network, a.size, b.top, b.block);
  });
  parts.erase(std::ranges::unique(parts, {}, &Part::top).begin(), parts.end());
}

void settle_serious(State& state) {
  std::vector<Damage::Hit>& hits = state.damage.hits;
  std::ranges::sort(hits, {}, &Damage::Hit::network);
  hits.erase(std::ranges::unique(hits, {}, &Damage::Hit::network).begin(), hits.end());
  find_parts(state);

  std::span<const Part> rest = state.damage.parts;
  for (const Damage::Hit& hit : hits) {
    size_t own = 0;
    while (own < rest.size() && rest[own].network == hit.network) ++own;
    if (own == 0) {
      notify(state.listeners.destroyed, hit.network);
      state.networks.release(hit.network);
    } else {
      split_network(state, hit.network, rest.first(own));
      rest = rest.subspan(own);
    }
  }
  assert(rest.empty());
}

// Keeps enough room for small edits, and gives back what a large one took.
template <typename T>
void recycle(std::vector<T>& scratch) {
  scratch.clear();
  if (scratch.capacity() > 1024) scratch.shrink_to_fit();
}

}  // namespace

void unite(State& state, NodeId a, NodeId b) {
  Hierarchy& hierarchy = state.hierarchy;
  a = hierarchy.top(a);
  b = hierarchy.top(b);
  if (hierarchy.label(a) == hierarchy.label(b)) return;

  if (hierarchy.label(a) == no_label) std::swap(a, b);
  NetworkId network = hierarchy.label(a);
  if (hierarchy.label(b) == no_label) {
    state.networks[network].adjust(hierarchy.tally(b));
  } else {
    network = merge_networks(state, network, hierarchy.label(b));
  }
  hierarchy.set_label(a, network);
  hierarchy.set_label(b, network);
}

void name_newcomers(State& state) {
  for (const Position block : state.newcomers) {
    const NodeId top = top_at(state, block);
    if (state.hierarchy.label(top) != no_label) continue;
    notify(state.listeners.created, create_network(state, top, block));
  }
  recycle(state.newcomers);
}

void settle(State& state) {
  Damage& damage = state.damage;
  if (std::exchange(damage.serious, false)) {
    settle_serious(state);
    recycle(damage.parts);
  } else {
    for (const Damage::Hit& hit : damage.hits) state.networks[hit.network].adjust(-hit.lost);
  }
  recycle(damage.hits);
  recycle(damage.cut_ends);
}

}  // namespace busbar::topology

#include "server/simulation/topology/topology.hpp"

#include <utility>

#include "server/simulation/topology/state.hpp"

namespace busbar::topology {

Topology::Topology(Listeners listeners) : state_(std::make_unique<State>()) {
  state_->listeners = std::move(listeners);
}

Topology::~Topology() = default;

void Topology::add(Position position, FaceSet links) {
  if (add_simple_block(*state_, position, links)) return;
  Addition addition{brick_of(position), bit_of(position)};
  for (const Face face : all_faces) {
    addition.links[index_of(face)] = addition.blocks * (links >> index_of(face) & 1U);
  }
  add_blocks(*state_, {&addition, 1});
}

void Topology::add(std::span<const Addition> additions) {
  if (additions.size() != 1 || count(additions[0].blocks) != 1 || additions[0].marks != 0) {
    return add_blocks(*state_, additions);
  }
  const Addition& only = additions[0];
  FaceSet links = 0;
  for (const Face face : all_faces) {
    links |= count(only.links[index_of(face)] & only.blocks) << index_of(face);
  }
  add(lowest_position(only.brick, only.blocks), links);
}

void Topology::remove(Position position) {
  if (remove_simple_block(*state_, position)) return;
  const Selection selection{brick_of(position), bit_of(position)};
  remove_blocks(*state_, {&selection, 1});
}

void Topology::remove(std::span<const Selection> selections) {
  if (selections.size() != 1 || count(selections[0].blocks) != 1) {
    return remove_blocks(*state_, selections);
  }
  remove(lowest_position(selections[0].brick, selections[0].blocks));
}

void Topology::link(Position position, Face face) { add_link(*state_, Link(position, face)); }

void Topology::cut(Position position, Face face) { remove_link(*state_, Link(position, face)); }

void Topology::link(Position a, Position b) { add_long_link(*state_, a, b); }

void Topology::cut(Position a, Position b) { remove_long_link(*state_, a, b); }

void Topology::set_mark(Position position, bool marked) {
  assert(network_at(position));
  Brick& brick = state_->grid.at(position);
  const Bitboard block = bit_of(position);
  if (((brick.marks & block) != 0) == marked) return;
  brick.marks ^= block;

  const Tally mark{.marks = 1, .mark_sum = PositionSum::of(position)};
  const Tally change = marked ? mark : -mark;
  const NodeId top = state_->hierarchy.adjust(find_leaf(brick, block)->node, change);
  state_->networks[state_->hierarchy.label(top)].adjust(change);
}

std::optional<NetworkId> Topology::network_at(Position position) const {
  // Positions that are far outside would pack to the same word as one inside.
  const NodeId top = inside_world(position) ? top_at(*state_, position) : no_node;
  if (top == no_node) return std::nullopt;
  return state_->hierarchy.label(top);
}

NetworkId Topology::network_at(Anchor anchor) const {
  return state_->hierarchy.label(state_->hierarchy.top(static_cast<NodeId>(anchor)));
}

uint64_t Topology::size(NetworkId network) const { return state_->networks[network].size; }

Position Topology::root(NetworkId network) const { return state_->networks[network].root; }

uint64_t Topology::mark_count(NetworkId network) const { return state_->networks[network].marks; }

}  // namespace busbar::topology

#include "tests/baseline/networks.hpp"

#include <cassert>
#include <queue>
#include <utility>

namespace busbar::baseline {
namespace {

constexpr uint8_t bit(Face face) { return static_cast<uint8_t>(1U << index_of(face)); }

}  // namespace

struct Networks::Search {
  explicit Search(Position start) : seen{start} { frontier.push(start); }

  Blocks seen;
  std::queue<Position> frontier;
  bool arrived = false;
};

Networks::Networks(std::span<const Wire> wires, Merging merging) : merging_(merging) {
  for (const Wire& wire : wires) blocks_[wire.position].links = wire.links;
  const Blocks nowhere;
  for (const Wire& wire : wires) {
    if (blocks_.at(wire.position).network) continue;
    Search search(wire.position);
    while (!search.frontier.empty()) advance(search, nowhere);
    make_network(std::move(search.seen));
  }
}

void Networks::add(Position position, uint8_t links) {
  assert(!contains(position));
  Block& block = blocks_[position];
  for (const Face face : all_faces) {
    if ((links & bit(face)) == 0) continue;
    // The new block joins its first neighbour's set in place: only real merges copy.
    if (!block.network) {
      block.network = blocks_.at(neighbour(position, face)).network;
      block.network->insert(position);
    }
    link(position, face);
  }
  if (!block.network) make_network({position});
}

void Networks::remove(Position position) {
  for (const Face face : all_faces) cut(position, face);
  for (const Position far_end : far_ends(position)) cut(position, far_end);
  blocks_.erase(position);
}

void Networks::link(Position position, Face face) {
  Block& near = blocks_.at(position);
  Block& far = blocks_.at(neighbour(position, face));
  near.links |= bit(face);
  far.links |= bit(opposite(face));
  merge(near, far);
}

void Networks::link(Position a, Position b) {
  far_ends_[a].insert(b);
  far_ends_[b].insert(a);
  merge(blocks_.at(a), blocks_.at(b));
}

void Networks::merge(Block& near, Block& far) {
  if (near.network == far.network) return;

  if (merging_ == Merging::smaller_into_larger) {
    auto [smaller, larger] = std::pair(near.network, far.network);
    if (smaller->size() > larger->size()) std::swap(smaller, larger);
    for (const Position member : *smaller) blocks_.at(member).network = larger;
    larger->merge(*smaller);
    return;
  }
  Blocks merged;
  merged.reserve(near.network->size() + far.network->size());
  merged.insert(near.network->begin(), near.network->end());
  merged.insert(far.network->begin(), far.network->end());
  make_network(std::move(merged));
}

void Networks::cut(Position position, Face face) {
  if (!linked(position, face)) return;
  const Position other = neighbour(position, face);
  blocks_.at(position).links ^= bit(face);
  blocks_.at(other).links ^= bit(opposite(face));
  split_if_apart(position, other);
}

void Networks::cut(Position a, Position b) {
  if (far_ends_[a].erase(b) == 0) return;
  far_ends_[b].erase(a);
  split_if_apart(a, b);
}

void Networks::split_if_apart(Position a, Position b) {
  Search first(a);
  Search second(b);
  Search* turn = &first;
  Search* waiting = &second;
  while (true) {
    advance(*turn, waiting->seen);
    if (turn->arrived) return;
    if (turn->frontier.empty()) break;
    std::swap(turn, waiting);
  }
  Blocks& rest = *blocks_.at(a).network;
  for (const Position member : turn->seen) rest.erase(member);
  make_network(std::move(turn->seen));
}

bool Networks::contains(Position position) const { return blocks_.contains(position); }

bool Networks::linked(Position position, Face face) const {
  return (blocks_.at(position).links & bit(face)) != 0;
}

std::set<Position> Networks::far_ends(Position position) const {
  const auto found = far_ends_.find(position);
  return found != far_ends_.end() ? found->second : std::set<Position>();
}

const Blocks& Networks::network_of(Position position) const {
  return *blocks_.at(position).network;
}

// One step of a breadth-first search.
void Networks::advance(Search& search, const Blocks& goal) const {
  const Position position = search.frontier.front();
  search.frontier.pop();
  const uint8_t links = blocks_.at(position).links;
  const auto arrives_at = [&](Position next) {
    search.arrived = goal.contains(next);
    if (!search.arrived && search.seen.insert(next).second) search.frontier.push(next);
    return search.arrived;
  };
  for (const Face face : all_faces) {
    if ((links & bit(face)) != 0 && arrives_at(neighbour(position, face))) return;
  }
  if (far_ends_.empty()) return;
  for (const Position far_end : far_ends(position)) {
    if (arrives_at(far_end)) return;
  }
}

void Networks::make_network(Blocks members) {
  const auto network = std::make_shared<Blocks>(std::move(members));
  for (const Position member : *network) blocks_.at(member).network = network;
}

}  // namespace busbar::baseline

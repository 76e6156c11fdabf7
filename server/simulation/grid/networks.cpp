#include "server/simulation/grid/networks.hpp"

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

void open_network(World& world, NetworkId id, TypeId type) {
  if (id >= world.networks.size()) world.networks.resize(id + 1);
  assert(world.networks[id].serial == 0 && world.type(type).kind == Kind::conduit);
  world.networks[id].serial = ++world.last_network_serial;
  world.networks[id].type = type;
  world.networks[id].history = NetworkHistory(world.tick);
  ++world.network_count;
  note_network(world, id);
}

// The cohorts go over as they are. Individuals name their networks, so they are looked at again.
void hand_over_machines(World& world, NetworkId from, NetworkId to) {
  Network& giver = world.networks[from];
  Network& taker = world.networks[to];
  for (const CohortId cohort : std::exchange(giver.cohorts, {})) {
    world.islands.cohorts[cohort].network = to;
    taker.cohorts.push_back(cohort);
    taker.untidy = true;
  }
  make_machines_pending(world, from);
  for (const Position position : std::exchange(giver.junctions, {})) {
    const auto junction = world.islands.junctions.find(position);
    if (junction == world.islands.junctions.end() || junction->second.network != from) continue;
    junction->second.network = to;
    taker.junctions.push_back(position);
  }
  taker.first_contact = std::min(taker.first_contact, giver.first_contact);
}

void close_network(World& world, NetworkId id) {
  make_machines_pending(world, id);
  if (world.networks[id].island != no_island) invalidate_network(world, id);
  if (world.networks[id].watched) notify_watchers(world.triggers, Watched::network(id));
  world.networks[id] = Network();
  --world.network_count;
}

void raise_regrouping(World& world, EventType type, NetworkId survivor, NetworkId other) {
  world.raise([&] {
    const Position there = world.topology.root(other);
    return Event{type, NetworkSource{world.topology.root(survivor), there}, {{"other", there}}};
  });
}

void before_merge(World& world, NetworkId survivor, NetworkId other) {
  assert(world.networks[survivor].type == world.networks[other].type);
  raise_regrouping(world, EventType::networks_merged, survivor, other);
  // Plain wire that joins a network changes its pool, and nothing else of its island.
  if (world.topology.mark_count(other) > 0 || !world.networks[other].cohorts.empty())
    invalidate_network(world, survivor);
  hand_over_machines(world, other, survivor);
  add_to_pool(world, survivor, world.networks[other].pool.at(world.tick));
  world.changes.merges.push_back({world.networks[survivor].serial, world.networks[other].serial});
  close_network(world, other);
}

// Whoever makes the split divides the pool afterwards, among all parts at once.
void after_split(World& world, NetworkId survivor, NetworkId other) {
  open_network(world, other, world.networks[survivor].type);
  if (world.topology.mark_count(other) > 0) {
    invalidate_network(world, survivor);
    invalidate_network(world, other);
    // The machines stay with the part that has more contacts, and the others are moved later.
    const bool swaps = !world.networks[survivor].split_off &&
                       world.topology.mark_count(other) > world.topology.mark_count(survivor);
    if (swaps) hand_over_machines(world, survivor, other);
    world.networks[swaps ? survivor : other].split_off = true;
    world.islands.split_off.push_back(swaps ? survivor : other);
  }
  raise_regrouping(world, EventType::network_split, survivor, other);
  world.changes.splits.push_back({world.networks[survivor].serial, world.networks[other].serial});
}

}  // namespace

topology::Listeners network_listeners(World& world) {
  return {
      .created =
          [&world](NetworkId id) {
            open_network(world, id, block_at(world, world.topology.root(id)).type);
          },
      .destroyed = [&world](NetworkId id) { close_network(world, id); },
      .merging = [&world](NetworkId survivor,
                          NetworkId other) { before_merge(world, survivor, other); },
      .split = [&world](NetworkId survivor,
                        NetworkId other) { after_split(world, survivor, other); },
  };
}

const PortType& conduit_of(const World& world, NetworkId id) {
  return world.type(world.networks[id].type).ports[0];
}

Wide pool_capacity(const World& world, NetworkId id) {
  return Wide{conduit_of(world, id).capacity} * world.topology.size(id);
}

void note_network(World& world, NetworkId id) {
  Network& network = world.networks[id];
  if (std::exchange(network.watched, false)) notify_watchers(world.triggers, Watched::network(id));
  network.history.record(world.tick, network.activity, network.pool);
  if (std::exchange(network.noted_in, world.changes.serial) != world.changes.serial) {
    world.changes.networks.push_back(id);
  }
}

void add_to_pool(World& world, NetworkId id, Wide change) {
  world.networks[id].pool.add(world.tick, change);
  assert(world.networks[id].pool.amount >= 0);
  note_network(world, id);
  wake(world.islands, world.networks[id].island);
}

void share_out(World& world, Division division, std::span<const Position> cut_ends) {
  HashSet<NetworkId> served;
  for (const Position cut_end : cut_ends) {
    const NetworkId id = *world.topology.network_at(cut_end);
    if (!served.insert(id).second) continue;
    const Wide part = division.take(world.topology.size(id));
    add_to_pool(world, id, part - world.networks[id].pool.at(world.tick));
  }
}

std::vector<Holding> pool_parts(const World& world, std::span<const ChunkPos> chunks) {
  HashMap<NetworkId, Division> divisions;
  std::vector<Holding> parts;
  for (const ChunkPos chunk : chunks) {
    for (const SectionSlot& slot : world.chunks.at(chunk).sections) {
      for (const Piece& piece : world.topology.pieces(origin_of(chunk, slot))) {
        const NetworkId id = world.topology.network_at(piece.anchor);
        Division& division = divisions.try_emplace(id, world, id).first->second;
        if (const Wide part = division.take(piece.size); part > 0) {
          parts.push_back({piece.lowest, Use::conducts, conduit_of(world, id).resource, part});
        }
      }
    }
  }
  return parts;
}

}  // namespace busbar

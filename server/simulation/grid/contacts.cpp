#include "server/simulation/grid/contacts.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

bool has_contact(const World& world, Position conduit) {
  WorkingBlocks read(world);
  const Block block = read(conduit);
  return std::ranges::any_of(all_faces, [&](Face face) {
    return in_contact(*world.content, block, face, read(neighbour(conduit, face)));
  });
}

// Finds the machines at a conduit that has gone to another network. A member with no other contact
// follows it at once, and any other machine is looked at again.
void follow_conduit(World& world, BlockReader& read, Position conduit, NetworkId network,
                    std::vector<Newcomer>& newcomers) {
  const Block block = read(conduit);
  for (const Face face : all_faces) {
    const Position there = neighbour(conduit, face);
    const Block other = read(there);
    if (!is_machine(world.type(other.type).kind) || !in_contact(*world.content, block, face, other))
      continue;
    // A machine that is being removed has gone already, though its block has not.
    const std::optional<MachineId> id = find_machine(world, there);
    if (!id) continue;
    const Machine& machine = world.machines[*id];
    if (machine.standing == Standing::member && machine.one_contact) {
      newcomers.push_back(transfer(world, *id, network));
    } else {
      make_pending(world, *id);
    }
  }
}

}  // namespace

bool in_contact(const Content& content, Block block, Face face, Block other) {
  const BlockType& type = content.types[block.type];
  if (other.type == air || (other.type == block.type && type.kind == Kind::conduit)) return false;
  const bool outward = passes(block, face, other);
  const bool inward = passes(other, opposite(face), block);
  for (const PortType& ours : type.ports) {
    for (const PortType& theirs : content.types[other.type].ports) {
      if ((outward && could_give(ours, theirs)) || (inward && could_give(theirs, ours)))
        return true;
    }
  }
  return false;
}

void contacts_changed(World& world, Position position) {
  const Kind kind = world.type(WorkingBlocks(world)(position).type).kind;
  if (is_machine(kind)) make_pending(world, machine_at(world, position));
  if (kind != Kind::conduit) return;
  world.topology.set_mark(position, has_contact(world, position));
  note_mark(world, *world.topology.network_at(position), position);
  update_junction(world, position);
}

// Odd thousandths go to pools in the order of their first contacts.
void note_mark(World& world, NetworkId id, Position position) {
  Network& network = world.networks[id];
  if (position > network.first_contact) return;
  network.first_contact = position;
  if (network.island != no_island && world.islands.all[network.island].networks.size() > 1)
    invalidate_network(world, id);
}

Position find_first_contact(World& world, NetworkId id) {
  Position& first = world.networks[id].first_contact;
  if (first != after_all && world.topology.network_at(first) == id && has_contact(world, first))
    return first;
  std::vector<Position> marks;
  world.topology.list_marks(id, marks);
  return first = std::ranges::min(marks);
}

void update_junction(World& world, Position position) {
  Junction now;
  if (const std::optional<NetworkId> network = world.topology.network_at(position)) {
    BlockReader read(world);
    const Block block = read(position);
    for (const Face face : all_faces) {
      const Block other = read(neighbour(position, face));
      if (world.type(other.type).kind == Kind::conduit &&
          in_contact(*world.content, block, face, other))
        now = {*network, static_cast<uint8_t>(now.faces | 1U << index_of(face))};
    }
  }
  auto& junctions = world.islands.junctions;
  if (const auto before = junctions.find(position); before != junctions.end()) {
    if (before->second == now) return;
    if (world.networks[before->second.network].serial != 0)
      invalidate_network(world, before->second.network);
    junctions.erase(before);
  }
  if (now.faces == 0) return;
  junctions[position] = now;
  world.networks[now.network].junctions.push_back(position);
  invalidate_network(world, now.network);
}

void follow_splits(World& world) {
  std::vector<Position> marks;
  std::vector<Newcomer> newcomers;
  for (const NetworkId id : std::exchange(world.islands.split_off, {})) {
    world.networks[id].split_off = false;
    marks.clear();
    world.topology.list_marks(id, marks);
    if (!marks.empty()) world.networks[id].first_contact = std::ranges::min(marks);
    for (BlockReader read(world); const Position position : marks) {
      if (world.islands.junctions.contains(position)) update_junction(world, position);
      follow_conduit(world, read, position, id, newcomers);
    }
    if (!newcomers.empty()) regroup(world, id, newcomers);
  }
}

void body_changed(World& world, Box body) {
  if (chunk_of(body.low) == chunk_of(body.high)) return;
  if (const std::optional<MachineId> id = find_machine(world, body.low)) {
    Machine& machine = world.machines[*id];
    machine.whole = is_whole(world, body_of(machine));
    make_pending(world, *id);
    note_machine(world, *id);
  }
  world.changes.bodies.push_back(body);
  for_each_side(body, [&](Position outside, Face /*face*/) { contacts_changed(world, outside); });
}

}  // namespace busbar

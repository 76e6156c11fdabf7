#include "server/simulation/grid/contacts.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

// The far ends of its working links to other types.
FarEnds linked_contacts(const World& world, Position conduit) {
  FarEnds ends;
  if (world.link_end_count == 0) return ends;
  for (const Position far_end : far_ends_of(world, conduit)) {
    if (use_of(world, {conduit, far_end}) == LinkUse::contact) ends.push_back(far_end);
  }
  return ends;
}

bool has_contact(const World& world, Position conduit) {
  WorkingBlocks read(world);
  const Block block = read(conduit);
  const auto touches_at = [&](Face face) {
    return in_contact(*world.content, block, face, read(neighbour(conduit, face)));
  };
  return is_working_pole(world.type(block.type), block) ||
         std::ranges::any_of(all_faces, touches_at) || !linked_contacts(world, conduit).empty();
}

// Finds the machines at a conduit that has gone to another network. A member with no other contact
// follows it at once, and any other machine is looked at again.
void follow_conduit(World& world, BlockReader& read, Position conduit, NetworkId network,
                    std::vector<Newcomer>& newcomers) {
  const auto follow = [&](MachineId id) {
    const Machine& machine = world.machines[id];
    if (machine.standing == Standing::member && machine.one_contact) {
      newcomers.push_back(transfer(world, id, network));
    } else {
      make_pending(world, id);
    }
  };
  const Block block = read(conduit);
  const BlockType& type = world.type(block.type);
  for (const Face face : all_faces) {
    const Position there = neighbour(conduit, face);
    const Block other = read(there);
    const BlockType& theirs = world.type(other.type);
    if (!is_machine(theirs.kind) || !in_contact(*world.content, block, face, other) ||
        can_cover(type, theirs))
      continue;
    // A machine that is being removed has gone already, though its block has not.
    if (const std::optional<MachineId> id = find_machine(world, there)) follow(*id);
  }
  if (is_working_pole(type, block))
    std::ranges::for_each(machines_under(world, conduit, type), follow);
}

Junction junction_at(const World& world, Position position) {
  const std::optional<NetworkId> network = world.topology.network_at(position);
  if (!network) return {};
  Junction junction{*network};
  BlockReader read(world);
  const Block block = read(position);
  for (const Face face : all_faces) {
    const Position there = neighbour(position, face);
    const Block other = read(there);
    if (world.type(other.type).kind == Kind::conduit &&
        in_contact(*world.content, block, face, other))
      junction.contacts.push_back(
          {there, passes(block, face, other), passes(other, opposite(face), block)});
  }
  for (const Position there : linked_contacts(world, position))
    junction.contacts.push_back({there});
  return junction;
}

}  // namespace

bool in_contact(const Content& content, Block block, Face face, Block other) {
  const BlockType& type = content.types[block.type];
  if (other.type == air || (type.kind == Kind::conduit && linked(block, face, other))) return false;
  if (!content.direct_contacts && is_machine(type.kind) &&
      is_machine(content.types[other.type].kind))
    return false;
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

bool can_cover(const BlockType& pole, const BlockType& machine) {
  if (pole.covers == 0 || !is_machine(machine.kind)) return false;
  // Two ports for one resource are a converter's input and output.
  return std::ranges::count(machine.ports, pole.ports[0].resource, &PortType::resource) == 1;
}

std::vector<MachineId> machines_under(const World& world, Position pole, const BlockType& type) {
  const Box area = grown({pole, pole}, type.covers);
  std::vector<MachineId> machines;
  BlockReader read(world);
  for (const auto [brick, in_area] : selections_of(area)) {
    for (const auto& [blocks, block] : read.in_brick(brick)) {
      if (!can_cover(type, world.type(block.type))) continue;
      for_each_position(Selection{brick, blocks & in_area}, [&](Position position) {
        const std::optional<MachineId> id = find_machine(world, position);
        if (id && overlap(body_of(world.machines[*id]), area).low == position)
          machines.push_back(*id);
      });
    }
  }
  return machines;
}

LinkUse use_of(const World& world, LongLink link) {
  if (!is_loaded(world, link)) return LinkUse::idle;
  const Block a = block_at(world, link.a);
  const Block b = block_at(world, link.b);
  // A pack may have changed the types since they were linked.
  if (!a.enabled || !b.enabled || !conduct_alike(world.type(a.type), world.type(b.type)))
    return LinkUse::idle;
  return a.type == b.type ? LinkUse::network : LinkUse::contact;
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
  const Junction now = junction_at(world, position);
  auto& junctions = world.islands.junctions;
  if (const auto before = junctions.find(position); before != junctions.end()) {
    if (before->second == now) return;
    if (world.networks[before->second.network].serial != 0)
      invalidate_network(world, before->second.network);
    junctions.erase(before);
  }
  if (now.contacts.empty()) return;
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

Position own_contact(const World& world, const Machine& machine, ResourceId resource, bool giving) {
  WorkingBlocks read(world);
  std::optional<Position> first;
  for_each_neighbour(world, read, body_of(machine), [&](const Neighbour& other) {
    const BlockType& type = world.type(other.type);
    if (!first && type.kind == Kind::conduit && type.ports[0].resource == resource &&
        (giving ? other.outward : other.inward)) {
      first = other.position;
    }
  });
  return first.value_or(machine.position);
}

}  // namespace busbar

#include "server/simulation/grid/contacts.hpp"

#include <algorithm>

#include "server/simulation/grid/machines.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {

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
  WorkingBlocks read(world);
  const Block block = read(position);
  const Kind kind = world.type(block.type).kind;
  if (is_machine(kind)) invalidate_machine(world, machine_at(world, position));
  if (kind != Kind::conduit) return;
  world.topology.set_mark(position, std::ranges::any_of(all_faces, [&](Face face) {
                            return in_contact(*world.content, block, face,
                                              read(neighbour(position, face)));
                          }));
  invalidate_network(world, *world.topology.network_at(position));
}

void body_changed(World& world, Box body) {
  if (chunk_of(body.low) == chunk_of(body.high)) return;
  if (const std::optional<MachineId> id = find_machine(world, body.low)) {
    Machine& machine = world.machines[*id];
    machine.whole = is_whole(world, body_of(machine));
    invalidate_machine(world, *id);
    note_machine(world, *id);
  }
  world.changes.bodies.push_back(body);
  for_each_side(body, [&](Position outside, Face /*face*/) { contacts_changed(world, outside); });
}

}  // namespace busbar

#pragma once

// Where resources can pass between blocks that are not parts of one network by that.

#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// Whether a port could give to a port of another block, if their faces allow it.
constexpr bool could_give(const PortType& from, const PortType& to) {
  return from.resource == to.resource && from.use != Use::consumes && to.use != Use::produces &&
         (from.use != Use::stores || to.use != Use::stores);
}

// Whether resources may cross from a block to the one at its `face`.
constexpr bool passes(Block from, Face face, Block to) {
  return from.lets_out(face) && to.lets_in(opposite(face));
}

// Whether a block has a contact, in either direction, with the one at its `face`.
bool in_contact(const Content& content, Block block, Face face, Block other);

// Whether a type of pole serves a type of machine in its area.
bool can_cover(const BlockType& pole, const BlockType& machine);

constexpr bool is_working_pole(const BlockType& type, Block block) {
  return type.covers > 0 && block.enabled;
}

// The machines in the area of a pole, of the types that it serves, whether they are on or off.
std::vector<MachineId> machines_under(const World& world, Position pole, const BlockType& type);

// The first conduit through which a machine gives or takes the resource, or else its own position.
Position own_contact(const World& world, const Machine& machine, ResourceId resource, bool giving);

// A block with which a machine has a contact.
struct Neighbour {
  Position position;
  TypeId type = air;
  bool outward = true;  // Resources may go to it from the machine.
  bool inward = true;
};

// Calls `visit(neighbour)` for those at the machine's faces, and then for the poles that cover it.
void for_each_neighbour(const World& world, WorkingBlocks& read, Box body, const auto& visit) {
  const Block block = read(body.low);
  if (!block.enabled) return;
  const BlockType& type = world.type(block.type);
  for_each_side(body, [&](Position there, Face face) {
    const Block other = read(there);
    if (in_contact(*world.content, block, face, other) && !can_cover(world.type(other.type), type))
      visit(Neighbour{there, other.type, passes(block, face, other),
                      passes(other, opposite(face), block)});
  });
  world.poles.for_each_covering(body, [&](const Poles::Pole& pole) {
    if (can_cover(world.type(pole.type), type)) visit(Neighbour{pole.position, pole.type});
  });
}

// What a long link does now. It is idle unless both ends are loaded and enabled.
enum class LinkUse : uint8_t { idle, network, contact };

LinkUse use_of(const World& world, LongLink link);

// To be called for each block that stays when a contact of it comes or goes. The topology marks
// the conduits that have one, and every working pole.
void contacts_changed(World& world, Position position);

// The same for a conduit that is being added or removed, whose mark the topology has in hand.
void note_mark(World& world, NetworkId id, Position position);
void update_junction(World& world, Position position);

// After the topology has split networks, moves the machines and junctions of the smaller parts.
void follow_splits(World& world);

// The lowest of its conduits that have a contact. It searches only if the last one has gone.
Position find_first_contact(World& world, NetworkId id);

// To be called for a large machine when a chunk of it has come or gone.
void body_changed(World& world, Box body);

}  // namespace busbar

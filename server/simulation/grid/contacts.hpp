#pragma once

// Where resources can pass between blocks that are not linked.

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

// To be called for each block that stays when a contact of it comes or goes. The topology marks
// the conduits that have one.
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

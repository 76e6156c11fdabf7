#include "server/simulation/grid/structure.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/layout.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/link_ends.hpp"
#include "server/simulation/state/schedule.hpp"
#include "server/simulation/topology/bitboard.hpp"

namespace busbar {
namespace {

// At least one block of each connected set: those not linked to a lower one of the same addition.
Bitboard representatives(const topology::Addition& conduits) {
  Bitboard firsts = conduits.blocks;
  for (const Face face : {Face::west, Face::down, Face::north}) {
    firsts &=
        ~(conduits.links[index_of(face)] & topology::step_within(conduits.blocks, opposite(face)));
  }
  return firsts;
}

void note_marks(World& world, const Layout& layout) {
  for (const topology::Addition& conduits : layout.conduits) {
    for_each_position(Selection{conduits.brick, conduits.marks}, [&](Position position) {
      note_mark(world, *world.topology.network_at(position), position);
    });
  }
}

// Adds what the layout does not know: the contacts that the blocks have through long links.
void add_linked_contacts(World& world, std::span<const Selection> blocks, Layout& layout) {
  for (const LongLink link : links_of(world, blocks)) {
    if (use_of(world, link) != LinkUse::contact) continue;
    for (const Position end : {link.a, link.b}) {
      note_mark(world, *world.topology.network_at(end), end);
      layout.junctions.push_back(end);
      layout.touched.push_back(end);
    }
  }
}

void remove_conduits(World& world, const Layout& layout, std::vector<Wide>& held) {
  std::vector<Selection> selections;
  selections.reserve(layout.conduits.size());
  for (const topology::Addition& conduits : layout.conduits) {
    selections.push_back({conduits.brick, conduits.blocks});
  }
  const std::vector<topology::Loss> losses = world.topology.survey(selections);
  std::vector<Division> divisions;
  divisions.reserve(losses.size());
  for (const topology::Loss& loss : losses) {
    held[conduit_of(world, loss.network).resource] +=
        divisions.emplace_back(world, loss.network).take(loss.removed);
  }
  world.topology.remove(selections);
  follow_splits(world);
  for (size_t i = 0; i < losses.size(); ++i) share_out(world, divisions[i], losses[i].cut_ends);
}

// The machines in its area gain or lose a contact.
void set_pole(World& world, Position position, bool working) {
  const TypeId id = block_at(world, position).type;
  const BlockType& type = world.type(id);
  working ? world.poles.add({position, id, type.covers}) : world.poles.remove(position);
  for (const MachineId machine : machines_under(world, position, type))
    make_pending(world, machine);
  if (working) wake_network(world, *world.topology.network_at(position));
}

// For a link that may have begun to work.
void connect(World& world, LongLink link) {
  const LinkUse use = use_of(world, link);
  if (use == LinkUse::network) world.topology.link(link.a, link.b);
  if (use != LinkUse::contact) return;
  contacts_changed(world, link.a);
  contacts_changed(world, link.b);
}

void relink(World& world, Position position, Block before, Block after) {
  const Division division(world, *world.topology.network_at(position));
  std::vector<Position> cut_ends{position};
  std::vector<Face> new_links;
  for (const Face face : all_faces) {
    const Block other = block_at(world, neighbour(position, face));
    if (linked(after, face, other)) {
      new_links.push_back(face);
    } else if (linked(before, face, other)) {
      world.topology.cut(position, face);
      cut_ends.push_back(neighbour(position, face));
    }
  }
  const FarEnds far_ends =
      before.enabled != after.enabled ? far_ends_of(world, position) : FarEnds();
  for (const Position far_end : far_ends) {
    const Block other = block_at(world, far_end);
    const bool was_joined = before.enabled && other.enabled && other.type == before.type &&
                            is_loaded(world, {position, far_end});
    if (!was_joined) continue;
    world.topology.cut(position, far_end);
    cut_ends.push_back(far_end);
  }
  follow_splits(world);
  std::ranges::sort(cut_ends);
  share_out(world, division, cut_ends);
  for (const Face face : new_links) world.topology.link(position, face);
  for (const Position far_end : far_ends) {
    if (use_of(world, {position, far_end}) == LinkUse::network)
      world.topology.link(position, far_end);
    contacts_changed(world, far_end);
  }
}

void reshape(World& world, Position position, Block block) {
  const Block before = block_at(world, position);
  if (block == before) return;
  const Box body = body_at(world, position);
  for (const Selection& selection : selections_of(body)) write_blocks(world, selection, block);
  const BlockType& type = world.type(block.type);
  const bool is_switched = block.enabled != before.enabled;
  if (type.kind == Kind::conduit) {
    if (is_switched && type.covers > 0) set_pole(world, position, block.enabled);
    relink(world, position, before, block);
  } else {
    note_machine(world, machine_at(world, position));  // Viewers drop it with its old block.
  }
  // Poles and long links make contacts that no face shows.
  if (is_switched && (!world.poles.empty() || world.link_end_count > 0 || type.covers > 0))
    contacts_changed(world, position);
  for_each_side(body, [&](Position there, Face face) {
    const Block other = block_at(world, there);
    if (in_contact(*world.content, before, face, other) ||
        in_contact(*world.content, block, face, other)) {
      contacts_changed(world, position);
      contacts_changed(world, there);
    }
  });
}

// Its pace decides which direct contacts count, and a figure of its own whether it can join a
// cohort.
bool keeps_standing(const World& world, const Machine& machine, const MachineSettings& settings) {
  const auto paces = [](const MachineSettings& each) {
    return std::tie(each.load, each.pace, each.charge_rate, each.discharge_rate);
  };
  return machine.standing == Standing::individual &&
         has_own_limits(settings) == has_own_limits(machine.settings) &&
         (paces(settings) == paces(machine.settings) || !machine.touches_machines ||
          world.type(machine.type).kind == Kind::converter);
}

}  // namespace

void change_settings(World& world, MachineId id, const MachineSettings& settings) {
  Machine& machine = world.machines[id];
  if (settings == settings_of(machine, world.tick)) return;
  if (!keeps_standing(world, machine, settings)) make_pending(world, id);
  before_change(world, machine);
  configure(machine, settings, world.tick);
  if (const BlockType& type = world.type(machine.type); is_simple_storage(type)) {
    const Wide excess = machine.ports[0].level.at(world.tick) - capacity_of(world, machine, 0);
    if (excess > 0) {
      add_to_port(world, id, 0, -excess);
      world.ledger[type.ports[0].resource].spilled += excess;
    }
  }
  renew_offer(world, id);
}

void attach(World& world, std::span<const Selection> blocks) {
  const Layout layout = layout_of(world, blocks);
  world.topology.add(layout.conduits);
  // A conduit that only lengthens a network fires no listener.
  for (const topology::Addition& conduits : layout.conduits) {
    for_each_position(Selection{conduits.brick, representatives(conduits)}, [&](Position position) {
      add_to_pool(world, *world.topology.network_at(position), 0);
    });
  }
  note_marks(world, layout);
  for (const Position position : layout.poles) set_pole(world, position, true);
  for (const Position position : layout.machines) {
    const TypeId type = block_at(world, position).type;
    add_machine(world, position, type, {.priority = world.type(type).priority});
  }
  for (const Position position : layout.junctions) update_junction(world, position);
  for (const Position position : layout.touched) contacts_changed(world, position);
  if (world.link_end_count == 0) return;
  for (const LongLink link : links_of(world, blocks)) connect(world, link);
}

Detached detach(World& world, std::span<const Selection> blocks) {
  Layout layout = layout_of(world, blocks);
  std::vector<Wide> held(world.ledger.size());
  std::vector<Holding> holdings;
  for (const Position position : layout.machines) {
    const MachineId id = machine_at(world, position);
    append_holdings(world, id, holdings);
    remove_machine(world, id);
  }
  for (const Holding& holding : holdings) held[holding.resource] += holding.amount;
  for (const Position position : layout.poles) set_pole(world, position, false);
  if (world.link_end_count > 0) add_linked_contacts(world, blocks, layout);
  note_marks(world, layout);
  remove_conduits(world, layout, held);
  for (const Position position : layout.junctions) update_junction(world, position);
  return {std::move(held), std::move(layout.touched)};
}

void add_link(World& world, LongLink link) {
  store_link(world, link);
  connect(world, link);
}

void remove_link(World& world, LongLink link) {
  const LinkUse use = use_of(world, link);
  erase_link(world, link);
  if (use == LinkUse::contact) {
    contacts_changed(world, link.a);
    contacts_changed(world, link.b);
  }
  if (use != LinkUse::network) return;
  const Division division(world, *world.topology.network_at(link.a));
  world.topology.cut(link.a, link.b);
  follow_splits(world);
  share_out(world, division, std::array{link.a, link.b});
}

void reconfigure(World& world, Position position, const BlockState& state) {
  reshape(world, position, state.block);
  if (is_machine(world.type(state.block.type).kind)) {
    change_settings(world, machine_at(world, position), state.settings);
  }
}

}  // namespace busbar

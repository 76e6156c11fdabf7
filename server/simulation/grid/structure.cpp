#include "server/simulation/grid/structure.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/layout.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/capture.hpp"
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
  follow_splits(world);
  std::ranges::sort(cut_ends);
  share_out(world, division, cut_ends);
  for (const Face face : new_links) world.topology.link(position, face);
}

void reshape(World& world, Position position, Block block) {
  const Block before = block_at(world, position);
  if (block == before) return;
  const Box body = body_at(world, position);
  for (const Selection& selection : selections_of(body)) write_blocks(world, selection, block);
  if (world.type(block.type).kind == Kind::conduit) {
    relink(world, position, before, block);
  } else {
    note_machine(world, machine_at(world, position));  // Viewers drop it with its old block.
  }
  for_each_side(body, [&](Position there, Face face) {
    const Block other = block_at(world, there);
    if (in_contact(*world.content, before, face, other) ||
        in_contact(*world.content, block, face, other)) {
      contacts_changed(world, position);
      contacts_changed(world, there);
    }
  });
}

void change_settings(World& world, MachineId id, const MachineSettings& settings) {
  Machine& machine = world.machines[id];
  if (settings == settings_of(machine, world.tick)) return;
  // A load decides which direct contacts count, and a budget whether it can join a cohort.
  const bool keeps_standing =
      machine.standing == Standing::individual &&
      settings.budget.has_value() == machine.settings.budget.has_value() &&
      (settings.load == machine.settings.load || world.type(machine.type).kind == Kind::converter);
  if (!keeps_standing) make_pending(world, id);
  before_change(world, machine);
  configure(machine, settings, world.tick);
  renew_offer(world, id);
}

}  // namespace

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
  for (const Position position : layout.machines) {
    const TypeId type = block_at(world, position).type;
    add_machine(world, position, type, {.priority = world.type(type).priority});
  }
  for (const Position position : layout.junctions) update_junction(world, position);
  for (const Position position : layout.touched) contacts_changed(world, position);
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
  note_marks(world, layout);
  remove_conduits(world, layout, held);
  for (const Position position : layout.junctions) update_junction(world, position);
  return {std::move(held), std::move(layout.touched)};
}

void reconfigure(World& world, Position position, const BlockState& state) {
  reshape(world, position, state.block);
  if (is_machine(world.type(state.block.type).kind)) {
    change_settings(world, machine_at(world, position), state.settings);
  }
}

}  // namespace busbar

#include "server/simulation/grid/layout.hpp"

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/topology/bitboard.hpp"

namespace busbar {
namespace {

// It looks at each pair of kinds that meet, and at single blocks only where they are in contact.
class LayoutReader {
 public:
  LayoutReader(const World& world, std::span<const Selection> selections)
      : world_(world), region_(selections), read_(world), working_(world) {}

  void add(Selection selection, Layout& layout) {
    topology::Addition conduits{.brick = selection.brick};
    for (const auto& [all, block] : read_.in_brick(selection.brick)) {
      const BlockGroup ours{all & selection.blocks, block};
      const Kind kind = world_.type(block.type).kind;
      if (ours.blocks == 0 || kind == Kind::inert) continue;
      if (kind == Kind::conduit) {
        conduits.blocks |= ours.blocks;
        if (is_working_pole(world_.type(block.type), block)) add_poles(ours, conduits, layout);
      } else {
        add_machines({selection.brick, ours.blocks}, layout);
      }
      for (const Face face : all_faces) add_side(ours, face, conduits, layout);
    }
    for (Bitboard& links : conduits.links) links &= conduits.blocks;
    conduits.marks &= conduits.blocks;
    if (conduits.blocks != 0) layout.conduits.push_back(conduits);
  }

 private:
  void add_machines(Selection blocks, Layout& layout) const {
    for_each_position(blocks, [&](Position position) {
      if (body_at(world_, position).low == position) layout.machines.push_back(position);
    });
  }

  static void add_poles(BlockGroup poles, topology::Addition& conduits, Layout& layout) {
    conduits.marks |= poles.blocks;
    for_each_position(Selection{conduits.brick, poles.blocks},
                      [&](Position position) { layout.poles.push_back(position); });
  }

  void add_side(BlockGroup ours, Face face, topology::Addition& conduits, Layout& layout) {
    const auto meet = [&](Bitboard beside, Block other) {
      const Bitboard meeting = ours.blocks & beside;
      if (meeting == 0) return;
      if (linked(ours.block, face, other)) conduits.links[index_of(face)] |= meeting;
      if (!in_contact(*world_.content, ours.block, face, other)) return;
      const bool joins_conduits = world_.type(ours.block.type).kind == Kind::conduit &&
                                  world_.type(other.type).kind == Kind::conduit;
      for_each_position(Selection{conduits.brick, meeting}, [&](Position position) {
        const Position there = neighbour(position, face);
        if (working_(there).type == air) return;
        conduits.marks |= bit_of(position);
        if (joins_conduits) layout.junctions.push_back(position);
        if (!region_.contains(there)) layout.touched.push_back(there);
      });
    };
    for (const auto& [blocks, other] : read_.in_brick(conduits.brick))
      meet(topology::step_within(blocks, opposite(face)), other);
    if ((ours.blocks & topology::border(face)) == 0) return;
    for (const auto& [blocks, other] : read_.in_brick(topology::next_brick(conduits.brick, face)))
      meet(topology::step_across(blocks, opposite(face)), other);
  }

  const World& world_;
  const Region region_;
  BlockReader read_;
  WorkingBlocks working_;
};

}  // namespace

Layout layout_of(const World& world, std::span<const Selection> selections) {
  LayoutReader reader(world, selections);
  Layout layout;
  for (const Selection& selection : selections) reader.add(selection, layout);
  return layout;
}

}  // namespace busbar

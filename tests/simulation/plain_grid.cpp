#include "tests/simulation/plain_grid.hpp"

#include <algorithm>

#include "server/simulation/state/bodies.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

bool can_cross(const World& world, Position from, Face face) {
  return block_at(world, from).lets_out(face) &&
         block_at(world, neighbour(from, face)).lets_in(opposite(face));
}

bool links_by_face(const World& world, Position position, Face face) {
  const Position other = neighbour(position, face);
  return type_at(world, position).kind == Kind::conduit &&
         block_at(world, position).type == block_at(world, other).type &&
         can_cross(world, position, face) && can_cross(world, other, opposite(face));
}

bool is_working(const World& world, Position position) {
  return type_at(world, position).kind != Kind::inert && block_at(world, position).enabled &&
         is_whole(world, body_at(world, position));
}

std::vector<Position> working_far_ends(const Inspected& world, Position position) {
  if (type_at(world, position).kind != Kind::conduit || !is_working(world, position)) return {};
  std::vector<Position> far_ends;
  for (const Position far_end : world.links_at(position)) {
    if (is_working(world, far_end)) far_ends.push_back(far_end);
  }
  return far_ends;
}

// Whether a block is a pole that serves the machine of which another block is a part.
bool serves(const World& world, Position pole, Position machine) {
  const BlockType& ours = type_at(world, pole);
  const BlockType& theirs = type_at(world, machine);
  if (ours.covers == 0 || !is_machine(theirs.kind)) return false;
  const ResourceId resource = ours.ports[0].resource;
  if (std::ranges::count(theirs.ports, resource, &PortType::resource) > 1) return false;
  const auto radius = static_cast<int32_t>(ours.covers);
  const Position margin{radius, radius, radius};
  return meet({pole - margin, pole + margin}, body_at(world, machine));
}

class ContactList {
 public:
  ContactList(const Inspected& world, Box arena) : world_(world) {
    std::vector<Position> pieces = positions_in(arena);
    std::erase_if(pieces, [&](Position position) {
      return !is_working(world, position) || body_at(world, position).low != position;
    });
    for (const Position piece : pieces) {
      add_by_face(piece);
      add_by_long_link(piece);
      if (type_at(world, piece).covers > 0) add_by_cover(piece, pieces);
    }
  }

  std::vector<PlainContact> take() && { return std::move(contacts_); }

 private:
  void add_by_face(Position piece) {
    for_each_side(body_at(world_, piece), [&](Position there, Face face) {
      const Position here = neighbour(there, opposite(face));
      if (is_working(world_, there) && can_cross(world_, here, face) &&
          !links_by_face(world_, here, face) && !serves(world_, here, there) &&
          !serves(world_, there, here))
        add(piece, body_at(world_, there).low, PlainContact::By::face);
    });
  }

  void add_by_long_link(Position conduit) {
    for (const Position far_end : working_far_ends(world_, conduit)) {
      if (block_at(world_, far_end).type != block_at(world_, conduit).type)
        add(conduit, far_end, PlainContact::By::long_link);
    }
  }

  void add_by_cover(Position pole, const std::vector<Position>& pieces) {
    for (const Position machine : pieces) {
      if (!serves(world_, pole, machine)) continue;
      add(pole, machine, PlainContact::By::cover);
      add(machine, pole, PlainContact::By::cover);
    }
  }

  // Adds one for each resource that the first could give to the second.
  void add(Position giver, Position taker, PlainContact::By by) {
    const std::vector<PortType>& ours = type_at(world_, giver).ports;
    const std::vector<PortType>& theirs = type_at(world_, taker).ports;
    if (!world_->content->direct_contacts && type_at(world_, giver).kind != Kind::conduit &&
        type_at(world_, taker).kind != Kind::conduit)
      return;
    const auto bound = [](const PortType& port) {
      return port.use == Use::conducts ? port.rate : max_rate;
    };
    for (size_t i = 0; i < ours.size(); ++i) {
      for (size_t j = 0; j < theirs.size(); ++j) {
        const PortType& from = ours[i];
        const PortType& to = theirs[j];
        if (from.resource != to.resource || from.use == Use::consumes || to.use == Use::produces)
          continue;
        if (from.use == Use::stores && to.use == Use::stores) continue;
        contacts_.push_back({{giver, i}, {taker, j}, std::min(bound(from), bound(to)), by});
      }
    }
  }

  const Inspected& world_;
  std::vector<PlainContact> contacts_;
};

}  // namespace

const BlockType& type_at(const World& world, Position position) {
  return world.type(block_at(world, position).type);
}

baseline::Networks flood_networks(const Inspected& world, Box arena) {
  std::vector<baseline::Wire> wires;
  for (const Position position : positions_in(arena)) {
    if (type_at(world, position).kind != Kind::conduit) continue;
    baseline::Wire& wire = wires.emplace_back(position);
    for (const Face face : all_faces) {
      if (links_by_face(world, position, face)) wire.links |= 1U << index_of(face);
    }
  }
  baseline::Networks networks(wires);
  for (const baseline::Wire& wire : wires) {
    for (const Position far_end : working_far_ends(world, wire.position)) {
      if (block_at(world, far_end).type == block_at(world, wire.position).type)
        networks.link(wire.position, far_end);
    }
  }
  return networks;
}

std::vector<PlainContact> list_contacts(const Inspected& world, Box arena) {
  return ContactList(world, arena).take();
}

}  // namespace busbar

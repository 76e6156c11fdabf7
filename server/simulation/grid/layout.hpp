#pragma once

#include <span>
#include <vector>

#include "server/simulation/state/world.hpp"

namespace busbar {

// What some blocks are to the topology and to their neighbours.
struct Layout {
  std::vector<topology::Addition> conduits;
  std::vector<Position> machines;
  std::vector<Position> poles;      // Those that are enabled.
  std::vector<Position> junctions;  // Conduits that have a contact with another conduit.
  std::vector<Position> touched;    // Blocks outside that have a contact with one inside.
};

// No brick is named twice.
Layout layout_of(const World& world, std::span<const Selection> selections);

}  // namespace busbar

#pragma once

// The networks and contacts that the rules give, found by looking at every block.

#include <vector>

#include "tests/baseline/networks.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar {

// Air where the chunk is not loaded.
const BlockType& type_at(const World& world, Position position);

baseline::Networks flood_networks(const Inspected& world, Box arena);

// One port of a conduit, or of the machine whose lowest corner is there.
struct Terminal {
  Position position;
  size_t port = 0;

  friend auto operator<=>(const Terminal&, const Terminal&) = default;
};

// One direction of one contact.
struct PlainContact {
  enum class By : uint8_t { face, long_link, cover };

  Terminal from;
  Terminal to;
  Amount rate = 0;
  By by = By::face;
};

// It includes a one-way contact within one network, which carries nothing.
std::vector<PlainContact> list_contacts(const Inspected& world, Box arena);

}  // namespace busbar

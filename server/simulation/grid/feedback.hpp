#pragma once

// A converter that only passes one resource on, at a loss or at none, gains nothing by giving it
// back to where it came from.

#include <optional>

#include "server/simulation/state/world.hpp"

namespace busbar {

struct Feedback {
  // Its first contact with a network or a storage that both feeds it and takes from it.
  std::optional<Position> place;
  bool is_all = false;  // It has no other contact for that resource.
};

Feedback feedback_of(const World& world, const Individual& individual);

}  // namespace busbar

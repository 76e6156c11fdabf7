#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

struct Evaluation {
  bool holds = false;
  Tick lasts_until = never;  // When time alone may next change it.
};

// How far ahead levels are followed: seven years, over which none can overflow.
inline constexpr Tick horizon = Tick{1} << 32;

// Fails if it cannot read a block.
Result<Evaluation> evaluate(const World& world, const Condition& condition, Tick look_ahead);

}  // namespace busbar

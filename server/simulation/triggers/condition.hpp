#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar::events {

struct Verdict {
  bool holds = false;
  Tick lasts_until = world::never;  // When time alone may next change it.
};

// How far ahead levels are followed: seven years, over which none can overflow.
inline constexpr Tick horizon = Tick{1} << 32;

// Fails if it cannot read a block.
Result<Verdict> judge(const world::World& world, const world::Condition& condition,
                      Tick look_ahead);

}  // namespace busbar::events

#pragma once

// The end phase of a tick: converters run and resources flow.

#include "server/simulation/profile.hpp"
#include "server/simulation/state/world.hpp"

namespace busbar {

// A century of ticks is 6 * 10^10. Up to here, no level can overflow.
inline constexpr Tick max_tick = 1'000'000'000'000'000;

void end_tick(World& world, Profile* profile = nullptr);

// Passes over the ticks, up to `last`, in which nothing is due.
void skip_idle_ticks(World& world, Tick last);

// Ends that many ticks, with no regard for triggers.
void step(World& world, Tick ticks = 1);

// What would flow in the coming tick. It lasts until the next island is solved.
const flow::Solution& solve(World& world, Island& island);

}  // namespace busbar

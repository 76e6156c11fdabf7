#pragma once

// The end phase of a tick: converters run and resources flow.

#include "server/simulation/state/world.hpp"
#include "server/simulation/status.hpp"

namespace busbar {

void end_tick(World& world, Profile* profile = nullptr);

// Passes over the ticks, up to `last`, in which nothing is due.
void skip_idle_ticks(World& world, Tick last);

// What would flow in the coming tick. It lasts until the next island is solved.
const flow::Solution& solve(World& world, Island& island);

}  // namespace busbar

#pragma once

// The end phase of a tick: converters run and resources flow.

#include "server/simulation/state/world.hpp"
#include "server/simulation/status.hpp"

namespace busbar {

void end_tick(World& world, Profile* profile = nullptr);

// Passes over the ticks, up to `last`, in which nothing is due.
void skip_idle_ticks(World& world, Tick last);

// Writes the nodes, the contacts and the parties of its individuals for the coming tick.
void begin_problem(const World& world, Island& island, flow::Problem& problem);

}  // namespace busbar

#pragma once

// A member's own figures, which are worked out only when someone asks.

#include "server/simulation/state/world.hpp"

namespace busbar {

// Fills in the port and the efficiency of a member, from its cohort.
void read_figures(const World& world, MachineId id, Machine& member);

Amount flow_of_member(const World& world, const Machine& member);

// A copy of any machine, of which all fields can be read.
Machine with_figures(const World& world, MachineId id);

}  // namespace busbar

#pragma once

// Converters that depend on one another in a circle, as `why` tells of them.

#include "server/simulation/tick/bottleneck.hpp"
#include "server/simulation/tick/listing.hpp"

namespace busbar {

// An island with the solution for its coming tick.
struct SolvedIsland {
  const World& world;
  const Island& island;
  const Listing& listing;
  const SolvedFlow& flow;
};

// The port whose tank keeps a converter below its pace in the coming tick, if one does.
std::optional<size_t> slowest_port(const World& world, const Machine& machine);

// Follows a missing input upstream, through converters that lack an input themselves.
bool depends_on_own_output(const SolvedIsland& solved, const Machine& machine, size_t input);

// Finds a loop through the machine in which one converter waits for room, and gets it only as
// another's output backs up. The wait then goes round for ever. It gives the one that waits now.
const Machine* find_waiting_turn(const SolvedIsland& solved, const Machine& machine);

}  // namespace busbar

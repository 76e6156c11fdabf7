#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/simulation/state/world.hpp"
#include "tests/baseline/tick.hpp"
#include "tests/simulation/kit/inspected.hpp"

namespace busbar::bench {

struct Part {
  Position position;
  BlockState state;
};

// One network: a straight run of conduits, with machines on alternate sides of it.
struct Workshop {
  TypeId conduit = air;
  std::vector<Position> wires;  // The run comes first, from west to east.
  std::vector<Part> machines;
};

struct Factory {
  std::shared_ptr<const Content> content;
  std::vector<Workshop> workshops;
};

// All use the default pack. Of the machines, 60% are consumers of four types, 25% generators, 10%
// solar panels and 5% batteries, in random order.

// Networks of 100 machines that touch no other. About a third lack power.
Factory plan_separate_networks(int32_t count);

// Networks of 20 machines in a square mesh. Each makes from none to twice of what it needs, and
// touches its four neighbours through contacts that carry 50, 500 or 4,000 a tick.
Factory plan_island(int32_t count);

// Spurs of wire with 20 such machines each, along a backbone of busbar, which comes last.
Factory plan_spurs(int32_t count);

std::unique_ptr<Inspected> build_world(const Factory& factory);
// Runs a tick, and drops what a host would have sent and saved.
void step_and_forget(Inspected& world);

baseline::Machine baseline_machine(const Content& content, const BlockState& state);
baseline::Simulation build_baseline(const Factory& factory);

}  // namespace busbar::bench

#pragma once

// For tests and benchmarks that look inside the simulation.

#include "server/simulation/edits/building.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/state/world.hpp"
#include "tests/validator/validate.hpp"

namespace busbar {

// A simulation that also passes for its `World`, whose fields `->` reaches.
struct Inspected : Simulation {
  using Simulation::Simulation;
  explicit Inspected(Simulation simulation) : Simulation(std::move(simulation)) {}

  operator World&() const { return state(); }
  World* operator->() const { return &state(); }
  [[nodiscard]] std::vector<std::string> validate() const { return broken_invariants(state()); }
};

inline void step(Simulation& world, Tick ticks = 1) {
  for (const Tick last = world.tick() + ticks; world.tick() < last;) world.advance(last);
}

inline Result<Outcome> apply_as_host(Simulation& world, const Edit& edit) {
  Editor host{.trust = Trust::host};
  return world.apply(host, edit);
}

// Unlike the console's `fill`, it pins nothing.
inline Result<> fill(Simulation& world, Box box, const BlockState& state) {
  return write_patch(world.state(), {TRY(fill_patch(world.content(), box, state))});
}

inline WorldImage take_image(Simulation& world) {
  world.begin_save(Pools::divided);
  return complete_image(world.end_save());
}

}  // namespace busbar

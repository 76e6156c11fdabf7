#pragma once

#include "server/simulation/state/world.hpp"

namespace busbar {

// An island's problem with a party for each machine, in the order of their positions, and its
// solution. `why` needs that, to tell of one machine among the others.
struct Listing {
  flow::Problem problem;
  flow::Solution solution;
  std::vector<PartyOwner> owners;  // By party.

  [[nodiscard]] uint32_t first_party_of(const Machine& machine) const {
    return static_cast<uint32_t>(
        std::ranges::lower_bound(problem.parties, machine.position, {}, &flow::Party::position) -
        problem.parties.begin());
  }
};

// It takes time for each machine, and changes nothing that can be seen.
Listing solve_listed(World& world, Island& island);

}  // namespace busbar

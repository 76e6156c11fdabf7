#pragma once

// Notes at each solve what holds an island back, so that a question about it costs no solve.

#include <span>

#include "server/simulation/tick/cohort_party.hpp"

namespace busbar {

// What a party of the island that has just been solved would move if no contact and no other
// machine held it back. `cohorts` are the parties after the individuals'.
Wide wanted_by(const World& world, const Island& island, std::span<const CohortParty> cohorts,
               size_t party);

// It follows the island's solve, and takes time only if some demand was not met.
void note_shortfalls(World& world, Island& island, std::span<const CohortParty> cohorts);

}  // namespace busbar

#pragma once

// How machines join and leave cohorts.

#include <span>

#include "server/simulation/state/world.hpp"

namespace busbar {

// To be called before a machine's contacts or settings change. It takes the machine out of its
// cohort or its island, with its figures, until the next tick works out its standing again.
void make_pending(World& world, MachineId id);

// The same for all machines of a network.
void make_machines_pending(World& world, NetworkId id);

struct Newcomer {
  NetworkId network = 0;
  CohortKey key;  // That of a uniform cohort.
  Position position;
  MachineId machine = 0;
  bool is_common = false;  // So many are like it that it needs a uniform cohort.
};

// Puts machines into the cohorts of their network, and merges those of its cohorts that are alike.
void regroup(World& world, NetworkId id, std::vector<Newcomer>& newcomers);

// Takes a member with one contact out of its cohort, to join that network with the same contact.
Newcomer transfer(World& world, MachineId id, NetworkId network);

// Moves storages to new cohorts, one for each level, in which the solver knows their exact limits.
void separate_by_level(World& world, CohortId id, std::vector<UniformMembers::Member> storages);

// Such a machine joins no cohort.
inline bool has_own_limits(const MachineSettings& settings) {
  return settings.budget || settings.capacity || settings.charge_rate || settings.discharge_rate;
}

// The load by which a machine is grouped.
inline int32_t load_key_of(const Machine& machine) {
  return machine.settings.pace ? own_pace : machine.settings.load;
}

// The most that a member's contacts carry in one direction.
Amount reach_of(const World& world, NetworkId network, uint8_t contacts);
Wide sum_of_paces(const World& world, const Cohort& cohort);
Amount weight_of(const World& world, const Cohort& uniform, bool giving);
UniformMembers::Range levels_of(const World& world, const Cohort& storages);

}  // namespace busbar

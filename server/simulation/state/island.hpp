#pragma once

#include <absl/container/btree_set.h>

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "server/simulation/flow/solver.hpp"
#include "server/simulation/state/machine.hpp"
#include "server/simulation/state/network_history.hpp"
#include "server/simulation/state/slab.hpp"
#include "server/simulation/topology/topology.hpp"

namespace busbar {

inline constexpr Tick never = std::numeric_limits<Tick>::max();

// The machine behind one party of a flow problem.
struct PartyOwner {
  MachineId machine = 0;
  uint32_t port = 0;
  Amount reach = 0;  // The sum of its contacts' rates, up to the highest pace there is.
};

// Networks and machines joined by contacts, in all layers: a converter joins its resources.
//
// Its problem lists things by position, so it is the same however the world was built. A machine
// has one party for each port, in a row; a storage's port has two, charging and then discharging.
struct Island {
  std::vector<NetworkId> networks;  // They are the problem's first nodes.
  flow::Problem problem;
  std::vector<PartyOwner> owners;   // By party.
  std::vector<Amount> amounts;      // By party: what its machine was last told, or `untold`.
  std::vector<Position> places;     // By contact: a block at which it is.
  std::vector<MachineId> drifting;  // Those whose limits follow their levels.
  Tick wake_at = never;
  bool awake = false;
  bool stale = false;  // Its contacts changed: it is built again before it next runs.
};

inline constexpr Amount untold = -1;

// Each network with a contact, and each machine, is in an island, or among the unassigned, or idle.
struct Islands {
  Slab<Island> all;
  std::vector<IslandId> awake;
  absl::btree_set<std::pair<Tick, IslandId>> alarms;
  std::vector<IslandId> stale;
  std::vector<NetworkId> unassigned_networks;
  std::vector<MachineId> unassigned_machines;

  // Scratch memory.
  flow::Solver solver;
  flow::Solution solution;
  std::vector<Activity> activities;
  std::vector<uint8_t> lacking;
};

}  // namespace busbar

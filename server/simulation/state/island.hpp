#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "common/hash_map.hpp"
#include "server/simulation/flow/solver.hpp"
#include "server/simulation/state/cohort.hpp"
#include "server/simulation/state/network_history.hpp"
#include "server/simulation/state/shortfall.hpp"
#include "server/simulation/state/slab.hpp"
#include "server/simulation/topology/topology.hpp"

namespace busbar {

inline constexpr Tick never = std::numeric_limits<Tick>::max();

inline constexpr NetworkId no_network = std::numeric_limits<NetworkId>::max();

inline constexpr uint32_t no_shortfalls = std::numeric_limits<uint32_t>::max();

// One contact of one party of a machine.
struct Touch {
  Amount rate = 0;
  Position place;
  uint32_t peer = 0;  // A network or a machine.
  uint8_t party = 0;
  uint8_t peer_party = 0;
  bool giving = false;
  bool with_network = false;
};

// A machine that is in no cohort: a converter, one between networks or with a direct contact that
// counts, or one that has a budget or is read by a trigger.
struct Individual {
  SmallVector<Touch, 2> touches;
  MachineId machine = 0;
  NetworkId served_by = no_network;  // The one network that it touches, if that can carry its pace.
  IslandId island = no_island;
  uint32_t first_party = 0;  // In its island's problem.
};

// A conduit that has contacts with other conduits.
struct Junction {
  struct Contact {
    Position there;
    bool gives = true;
    bool takes = true;

    friend bool operator==(Contact, Contact) = default;
  };

  NetworkId network = 0;
  SmallVector<Contact, 1> contacts;

  friend bool operator==(const Junction&, const Junction&) = default;
};

// The machine behind one party of a flow problem.
struct PartyOwner {
  MachineId machine = 0;
  uint16_t port = 0;
  bool has_contact = true;
  Amount reach = 0;  // The sum of its contacts' rates, up to the highest pace there is.
  Amount pace = 0;
  Amount headroom = 0;  // What its own levels let it move, up to the pace.
};

// Networks and individuals joined by contacts, in all layers: a converter joins its resources. The
// cohorts belong to the networks, so machines can come and go without a change to the island.
//
// It lists things by position, so it is the same however the world was built. An individual has one
// party for each port, in a row; a storage's port has two, charging and then discharging.
struct Island {
  SmallVector<NetworkId, 2> networks;  // They are the first nodes of its problem.
  Tick wake_at = never;
  uint32_t node_count = 0;
  uint32_t shortfalls = no_shortfalls;
  bool awake = false;
  bool stale = false;  // Its graph changed: it is built again before it next runs.
  bool has_ring = false;
  std::vector<flow::Party> parties;  // Of its individuals.
  std::vector<flow::Contact> contacts;
  std::vector<MachineId> drifting;  // The individuals whose limits follow their levels.
  std::vector<PartyOwner> owners;   // By party.
  std::vector<Amount> amounts;      // By party: what its machine was last told, or `untold`.
  std::vector<Position> places;     // By contact: a block at which it is.
};

inline constexpr Amount untold = -1;

struct Islands {
  Slab<Island> all;
  Slab<Cohort> cohorts;
  Slab<Individual> individuals;
  Slab<Shortfalls> shortfalls;
  HashMap<Position, Junction> junctions;
  size_t min_uniform = 64;  // So many mixed members that are alike get a cohort of their own.

  std::vector<IslandId> awake;
  std::set<std::pair<Tick, IslandId>> alarms;

  // What the next tick has to bring up to date. A slot that these list may be free by then.
  std::vector<MachineId> pending;
  std::vector<IslandId> stale;
  std::vector<NetworkId> unassigned_networks;
  std::vector<MachineId> unassigned_machines;
  std::vector<MachineId> just_joined;
  std::vector<uint32_t> stale_shortfalls;  // Of islands that are gone. They hold until then.
  std::vector<NetworkId> split_off;  // Only during an edit: their machines are yet to be moved.

  // Scratch memory.
  flow::Solver solver;
  flow::Problem problem;
  flow::Solution solution;
  std::vector<Activity> activities;
  std::vector<Wide> unmet;
  std::vector<Stores> stores;
  std::vector<uint32_t> fractions;
  std::vector<ShortfallNode> shortfall_nodes;
  std::vector<uint32_t> next_ends;
  std::vector<flow::NodeIndex> node_queue;
};

}  // namespace busbar

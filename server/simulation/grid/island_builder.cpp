#include "server/simulation/grid/island_builder.hpp"

#include <algorithm>
#include <numeric>

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/grid/standing.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

static_assert(max_rate <= flow::max_rate);

struct PlacedContact {
  flow::Contact contact;
  Position place;
};

// Whether some contact joins two nodes that the contacts before it have joined already.
bool has_ring(const Island& island) {
  if (island.contacts.size() < 2) return false;
  std::vector<flow::NodeIndex> parents(island.node_count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](flow::NodeIndex node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  for (const flow::Contact& contact : island.contacts) {
    const flow::NodeIndex from = root_of(contact.from);
    const flow::NodeIndex to = root_of(contact.to);
    if (from == to) return true;
    parents[from] = to;
  }
  return false;
}

// Leaves each that `belongs` once.
template <typename Item>
void prune(std::vector<Item>& items, const auto& belongs) {
  std::erase_if(items, [&](const Item& item) { return !belongs(item); });
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Finds the networks and individuals that are in contact with a seed, and writes them down as one
// island. It reads no block, and never looks at the members of cohorts.
class IslandBuilder {
 public:
  explicit IslandBuilder(World& world) : world_(world), islands_(world.islands) {}

  void build_around(const auto& join_seed) {
    id_ = islands_.all.allocate();
    networks_.clear();
    machines_.clear();
    contacts_.clear();
    join_seed();
    for (size_t n = 0, m = 0; n < networks_.size() || m < machines_.size();) {
      while (n < networks_.size()) explore_network(networks_[n++]);
      while (m < machines_.size()) explore_machine(machines_[m++].second);
    }
    std::ranges::sort(machines_);

    Island& island = islands_.all[id_];
    write_networks(island);
    for (const auto& [position, id] : machines_) write_machine(island, id);
    write_contacts(island);
    island.has_ring = has_ring(island);
    island.amounts.assign(island.owners.size(), untold);
    wake(islands_, id_);
  }

  void join_network(NetworkId id) {
    if (std::exchange(world_.networks[id].island, id_) != id_) networks_.push_back(id);
  }

  void join_machine(MachineId id) {
    if (std::exchange(individual(id).island, id_) != id_)
      machines_.emplace_back(world_.machines[id].position, id);
  }

 private:
  Individual& individual(MachineId id) {
    assert(world_.machines[id].standing == Standing::individual);
    return islands_.individuals[world_.machines[id].slot];
  }

  // Contacts between two networks are noted here, by network id; a machine notes its own.
  void explore_network(NetworkId id) {
    Network& network = world_.networks[id];
    prune(network.individuals, [&](MachineId machine) {
      const auto is_with_it = [&](const Touch& touch) {
        return touch.with_network && touch.peer == id;
      };
      return world_.machines[machine].standing == Standing::individual &&
             std::ranges::any_of(individual(machine).touches, is_with_it);
    });
    for (const MachineId machine : network.individuals) join_machine(machine);

    prune(network.junctions, [&](Position position) {
      const auto junction = islands_.junctions.find(position);
      return junction != islands_.junctions.end() && junction->second.network == id;
    });
    const Amount ours = world_.type(network.type).ports[0].rate;
    for (const Position position : network.junctions) {
      for (const auto [there, gives, takes] : islands_.junctions.at(position).contacts) {
        const NetworkId peer = islands_.junctions.at(there).network;
        join_network(peer);
        const Amount theirs = world_.type(world_.networks[peer].type).ports[0].rate;
        if (peer == id || std::tie(ours, position) > std::tie(theirs, there)) continue;
        contacts_.push_back(
            {{gives ? id : peer, gives ? peer : id, ours, gives && takes}, position});
      }
    }
  }

  void explore_machine(MachineId id) {
    for (const Touch& touch : individual(id).touches)
      touch.with_network ? join_network(touch.peer) : join_machine(touch.peer);
  }

  void write_networks(Island& island) {
    if (networks_.size() > 1) {
      std::vector<std::pair<Position, NetworkId>> ordered;
      ordered.reserve(networks_.size());
      for (const NetworkId id : networks_) ordered.emplace_back(find_first_contact(world_, id), id);
      std::ranges::sort(ordered);
      std::ranges::copy(ordered | std::views::values, networks_.begin());
    }
    island.networks.assign(networks_.begin(), networks_.end());
    for (const NetworkId id : networks_) world_.networks[id].node = island.node_count++;
    // Parties with no contact stand at node 0, with no weight, so there has to be one.
    island.node_count = std::max(island.node_count, 1U);
    for (auto& [contact, place] : contacts_) {
      contact.from = world_.networks[contact.from].node;
      contact.to = world_.networks[contact.to].node;
      if (contact.both_ways && contact.from > contact.to) std::swap(contact.from, contact.to);
    }
  }

  // A party that touches a single network stands on that network's node. Any other gets its own.
  void write_machine(Island& island, MachineId id) {
    const Machine& machine = world_.machines[id];
    const BlockType& type = world_.type(machine.type);
    individual(id).first_party = static_cast<uint32_t>(island.owners.size());
    for (uint32_t party = 0; party < party_count(type); ++party) {
      const Touch* first = nullptr;
      bool needs_node = false;
      Amount reach = 0;
      for (const Touch& touch : individual(id).touches) {
        if (touch.party != party) continue;
        if (first == nullptr) first = &touch;
        needs_node |= !touch.with_network || touch.peer != first->peer;
        reach = std::min(reach + touch.rate, max_rate);
      }
      const flow::NodeIndex shared =
          first != nullptr && !needs_node ? world_.networks[first->peer].node : 0;
      island.parties.push_back(
          {.node = needs_node ? island.node_count++ : shared, .position = machine.position});
      island.owners.push_back({id, port_of(type, party), first != nullptr, reach});
    }
    offer(world_, machine, island);
    if (has_drifting_limits(world_, machine)) island.drifting.push_back(id);
  }

  void write_contacts(Island& island) {
    const auto node_of = [&](MachineId machine, uint32_t party) {
      return island.parties[individual(machine).first_party + party].node;
    };
    for (const auto& [position, id] : machines_) {
      for (const Touch& touch : individual(id).touches) {
        if (!touch.with_network && !touch.giving) continue;  // The giver notes it.
        flow::NodeIndex from = node_of(id, touch.party);
        flow::NodeIndex to = touch.with_network ? world_.networks[touch.peer].node
                                                : node_of(touch.peer, touch.peer_party);
        if (!touch.giving) std::swap(from, to);
        if (from != to) contacts_.push_back({{from, to, touch.rate, false}, touch.place});
      }
    }

    const auto way_of = [](const flow::Contact& contact) {
      return std::tuple(contact.from, contact.to, contact.both_ways);
    };
    std::ranges::sort(contacts_, {}, [&](const PlacedContact& placed) {
      return std::pair(way_of(placed.contact), placed.place);
    });
    std::vector<flow::Contact>& joined = island.contacts;
    for (const auto& [contact, place] : contacts_) {
      if (!joined.empty() && way_of(joined.back()) == way_of(contact)) {
        joined.back().rate += contact.rate;
      } else {
        joined.push_back(contact);
        island.places.push_back(place);
      }
    }
  }

  World& world_;
  Islands& islands_;
  IslandId id_ = no_island;
  std::vector<NetworkId> networks_;
  std::vector<std::pair<Position, MachineId>> machines_;
  std::vector<PlacedContact> contacts_;
};

// A slot that it lists may have been freed, or used again, since the island went stale.
void break_up(World& world, IslandId id) {
  Islands& islands = world.islands;
  const Island& island = islands.all[id];
  for (const NetworkId network : island.networks) {
    if (world.networks[network].island != id) continue;
    world.networks[network].island = no_island;
    islands.unassigned_networks.push_back(network);
  }
  for (const PartyOwner& owner : island.owners) {
    const Machine& machine = world.machines[owner.machine];
    if (machine.standing != Standing::individual || islands.individuals[machine.slot].island != id)
      continue;
    islands.individuals[machine.slot].island = no_island;
    islands.unassigned_machines.push_back(owner.machine);
  }
  if (island.shortfalls != no_shortfalls) islands.stale_shortfalls.push_back(island.shortfalls);
  islands.alarms.erase({island.wake_at, id});
  islands.all.release(id);
}

}  // namespace

void update_islands(World& world) {
  place_pending_machines(world);
  Islands& islands = world.islands;
  if (!islands.stale.empty()) {
    std::erase_if(islands.awake, [&](IslandId id) { return islands.all[id].stale; });
    for (const IslandId id : islands.stale) break_up(world, id);
    islands.stale.clear();
  }

  IslandBuilder builder(world);
  std::erase_if(islands.unassigned_networks, [&](NetworkId id) {
    const Network& network = world.networks[id];
    if (network.serial == 0 || network.island != no_island) return true;
    if (world.topology.mark_count(id) > 0) builder.build_around([&] { builder.join_network(id); });
    return network.island != no_island;
  });
  std::erase_if(islands.unassigned_machines, [&](MachineId id) {
    const Machine& machine = world.machines[id];
    if (machine.standing != Standing::individual)
      return machine.type == air || machine.standing == Standing::member;
    if (islands.individuals[machine.slot].island == no_island)
      builder.build_around([&] { builder.join_machine(id); });
    return true;
  });
}

}  // namespace busbar

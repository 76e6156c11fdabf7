#include "server/simulation/grid/island_builder.hpp"

#include <algorithm>
#include <tuple>

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

static_assert(max_rate <= flow::max_rate);

// One contact of one party of a machine.
struct Touch {
  uint32_t party = 0;
  bool giving = false;
  bool with_network = false;
  uint32_t peer = 0;  // A network or a machine.
  uint32_t peer_party = 0;
  Amount rate = 0;
  Position place;
};

struct FoundMachine {
  Position position;
  MachineId id = 0;
  uint32_t first_touch = 0;
  uint32_t touch_count = 0;
};

struct FoundNetwork {
  Position first_contact;
  NetworkId id = 0;
};

struct PlacedContact {
  flow::Contact contact;
  Position place;
};

// Finds all that is in contact with a seed, and writes it down as one island.
class IslandBuilder {
 public:
  explicit IslandBuilder(World& world) : world_(world), read_(world) {}

  void build_around_network(NetworkId seed) {
    begin();
    join_network(seed);
    finish();
  }

  void build_around_machine(MachineId seed) {
    begin();
    join_machine(seed);
    finish();
  }

 private:
  void begin() {
    id_ = world_.islands.all.allocate();
    networks_.clear();
    machines_.clear();
    touches_.clear();
    contacts_.clear();
  }

  NetworkId join_network(NetworkId id) {
    if (std::exchange(world_.networks[id].island, id_) != id_) networks_.push_back({.id = id});
    return id;
  }

  MachineId join_machine(MachineId id) {
    Machine& machine = world_.machines[id];
    if (std::exchange(machine.island, id_) != id_) machines_.push_back({machine.position, id});
    return id;
  }

  void finish() {
    for (size_t n = 0, m = 0; n < networks_.size() || m < machines_.size();) {
      while (n < networks_.size()) explore_network(n++);
      while (m < machines_.size()) explore_machine(m++);
    }
    std::ranges::sort(networks_, {}, &FoundNetwork::first_contact);
    std::ranges::sort(machines_, {}, &FoundMachine::position);

    Island& island = world_.islands.all[id_];
    write_networks(island);
    island.problem.parties.reserve(machines_.size());
    island.owners.reserve(machines_.size());
    for (const FoundMachine& machine : machines_) write_machine(island, machine);
    write_contacts(island);
    island.amounts.assign(island.owners.size(), untold);
    wake(world_.islands, id_);
  }

  // Contacts between two networks are noted here, by network id; a machine notes its own.
  void explore_network(size_t index) {
    const NetworkId id = networks_[index].id;
    marks_.clear();
    world_.topology.list_marks(id, marks_);
    networks_[index].first_contact = std::ranges::min(marks_);
    for (const Position position : marks_) {
      const Block block = read_(position);
      for (const Face face : all_faces) {
        const Position there = neighbour(position, face);
        const Block other = read_(there);
        if (!in_contact(*world_.content, block, face, other)) continue;
        if (world_.type(other.type).kind != Kind::conduit) {
          join_machine(machine_at(world_, there));
          continue;
        }
        const NetworkId peer = join_network(*world_.topology.network_at(there));
        const Amount ours = world_.type(block.type).ports[0].rate;
        const Amount theirs = world_.type(other.type).ports[0].rate;
        if (std::tie(ours, position) < std::tie(theirs, there)) {
          contacts_.push_back({{id, peer, ours, true}, position});
        }
      }
    }
  }

  void explore_machine(size_t index) {
    const Box body = body_of(world_.machines[machines_[index].id]);
    const Block block = read_(body.low);
    const auto first_touch = static_cast<uint32_t>(touches_.size());
    for_each_side(body, [&](Position there, Face face) {
      const Block other = read_(there);
      if (in_contact(*world_.content, block, face, other)) note_touches(block, face, other, there);
    });
    machines_[index].first_touch = first_touch;
    machines_[index].touch_count = static_cast<uint32_t>(touches_.size()) - first_touch;
  }

  void note_touches(Block block, Face face, Block other, Position there) {
    const BlockType& ours = world_.type(block.type);
    const BlockType& theirs = world_.type(other.type);
    const bool with_network = theirs.kind == Kind::conduit;
    const uint32_t peer = with_network ? join_network(*world_.topology.network_at(there))
                                       : join_machine(machine_at(world_, there));
    const Amount rate = with_network ? theirs.ports[0].rate : max_rate;
    for (size_t i = 0; i < ours.ports.size(); ++i) {
      for (size_t j = 0; j < theirs.ports.size(); ++j) {
        const auto note = [&](bool giving) {
          touches_.push_back({party_of(ours, i, giving), giving, with_network, peer,
                              party_of(theirs, j, !giving), rate, there});
        };
        if (passes(block, face, other) && could_give(ours.ports[i], theirs.ports[j])) note(true);
        if (passes(other, opposite(face), block) && could_give(theirs.ports[j], ours.ports[i])) {
          note(false);
        }
      }
    }
  }

  void write_networks(Island& island) {
    for (const FoundNetwork& network : networks_) {
      world_.networks[network.id].node = static_cast<flow::NodeIndex>(island.networks.size());
      island.networks.push_back(network.id);
    }
    // Parties with no contact stand at node 0, with no weight, so there has to be one.
    island.problem.nodes.resize(std::max<size_t>(networks_.size(), 1));
    for (PlacedContact& placed : contacts_) {
      placed.contact.from = world_.networks[placed.contact.from].node;
      placed.contact.to = world_.networks[placed.contact.to].node;
      if (placed.contact.from > placed.contact.to)
        std::swap(placed.contact.from, placed.contact.to);
    }
  }

  [[nodiscard]] std::span<const Touch> touches_of(const FoundMachine& machine) const {
    return std::span(touches_).subspan(machine.first_touch, machine.touch_count);
  }

  // A party that touches a single network stands on that network's node. Any other gets its own.
  void write_machine(Island& island, const FoundMachine& found) {
    Machine& machine = world_.machines[found.id];
    const BlockType& type = world_.type(machine.type);
    machine.first_party = static_cast<uint32_t>(island.owners.size());
    for (uint32_t party = 0; party < party_count(type); ++party) {
      const Touch* first = nullptr;
      bool needs_node = false;
      Amount reach = 0;
      for (const Touch& touch : touches_of(found)) {
        if (touch.party != party) continue;
        if (first == nullptr) first = &touch;
        needs_node |= !touch.with_network || touch.peer != first->peer;
        reach = std::min(reach + touch.rate, max_rate);
      }
      flow::NodeIndex node = 0;
      if (needs_node) {
        node = static_cast<flow::NodeIndex>(island.problem.nodes.size());
        island.problem.nodes.emplace_back();
      } else if (first != nullptr) {
        node = world_.networks[first->peer].node;
      }
      island.problem.parties.push_back({.node = node});
      island.owners.push_back({found.id, port_of(type, party), reach});
    }
    offer(world_, machine, island);
    if (has_drifting_limits(world_, machine)) island.drifting.push_back(found.id);
  }

  void write_contacts(Island& island) {
    const auto node_of = [&](MachineId machine, uint32_t party) {
      return island.problem.parties[world_.machines[machine].first_party + party].node;
    };
    for (const FoundMachine& machine : machines_) {
      for (const Touch& touch : touches_of(machine)) {
        if (!touch.with_network && !touch.giving) continue;  // The giver notes it.
        flow::NodeIndex from = node_of(machine.id, touch.party);
        flow::NodeIndex to = touch.with_network ? world_.networks[touch.peer].node
                                                : node_of(touch.peer, touch.peer_party);
        if (!touch.giving) std::swap(from, to);
        if (from != to) contacts_.push_back({{from, to, touch.rate, false}, touch.place});
      }
    }

    std::ranges::sort(contacts_, {}, [](const PlacedContact& placed) {
      return std::tie(placed.contact.from, placed.contact.to, placed.place);
    });
    std::vector<flow::Contact>& joined = island.problem.contacts;
    for (const auto& [contact, place] : contacts_) {
      if (!joined.empty() && joined.back().from == contact.from && joined.back().to == contact.to) {
        joined.back().rate += contact.rate;
      } else {
        joined.push_back(contact);
        island.places.push_back(place);
      }
    }
  }

  World& world_;
  WorkingBlocks read_;
  IslandId id_ = no_island;
  std::vector<FoundNetwork> networks_;
  std::vector<FoundMachine> machines_;
  std::vector<Touch> touches_;
  std::vector<PlacedContact> contacts_;
  std::vector<Position> marks_;
};

// A member's slot may have been freed, or used again, since the island went stale.
void break_up(World& world, IslandId id) {
  Islands& islands = world.islands;
  const Island& island = islands.all[id];
  for (const NetworkId network : island.networks) {
    if (world.networks[network].island != id) continue;
    world.networks[network].island = no_island;
    islands.unassigned_networks.push_back(network);
  }
  for (const PartyOwner& owner : island.owners) {
    if (world.machines[owner.machine].island != id) continue;
    world.machines[owner.machine].island = no_island;
    islands.unassigned_machines.push_back(owner.machine);
  }
  islands.alarms.erase({island.wake_at, id});
  islands.all.release(id);
}

bool has_work(const World& world, const Machine& machine) {
  if (world.type(machine.type).kind == Kind::converter) return true;
  WorkingBlocks read(world);
  const Block block = read(machine.position);
  bool touches = false;
  for_each_side(body_of(machine), [&](Position there, Face face) {
    touches = touches || in_contact(*world.content, block, face, read(there));
  });
  return touches;
}

}  // namespace

void rebuild_islands(World& world) {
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
    if (world.topology.mark_count(id) > 0) builder.build_around_network(id);
    return network.island != no_island;
  });
  std::erase_if(islands.unassigned_machines, [&](MachineId id) {
    const Machine& machine = world.machines[id];
    if (machine.type == air || machine.island != no_island) return true;
    if (has_work(world, machine)) builder.build_around_machine(id);
    return machine.island != no_island;
  });
}

}  // namespace busbar

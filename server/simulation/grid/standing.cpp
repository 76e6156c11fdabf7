// A direct contact between two machines changes no amount if each of them touches one network, the
// same one, through contacts that carry its whole pace: what passes between them could as well go
// through that network. Such contacts are left out, so that a block of machines that stand side by
// side can still be a few cohorts.

#include "server/simulation/grid/standing.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/feedback.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

// What a machine's contacts with conduits come to.
struct Wiring {
  NetworkId network = no_network;  // Unless it touches several, or none.
  uint32_t contacts_in = 0;
  uint32_t contacts_out = 0;
  uint32_t contacts = 0;
  bool touches_machines = false;
  bool carries_pace = false;
  bool is_individual = false;
};

class Placer {
 public:
  explicit Placer(World& world) : world_(world), islands_(world.islands), read_(world) {}

  void run() {
    read_new_wirings();
    // A neighbour may turn out to need another look, and is then added to the list.
    for (size_t slot = 0; slot < islands_.pending.size(); ++slot) {
      if (is_pending(slot) && wirings_[slot].touches_machines) check_neighbours(slot);
    }
    std::vector<Newcomer> newcomers;
    std::vector<std::pair<MachineId, Individual>> individuals;
    for (size_t slot = 0; slot < islands_.pending.size(); ++slot) {
      if (!is_pending(slot)) continue;
      const MachineId id = islands_.pending[slot];
      world_.machines[id].touches_machines = wirings_[slot].touches_machines;
      if (can_join(world_.machines[id], wirings_[slot])) {
        world_.machines[id].one_contact =
            wirings_[slot].contacts == 1 && !wirings_[slot].touches_machines;
        newcomers.push_back(newcomer_of(id, wirings_[slot]));
      } else {
        individuals.emplace_back(id, individual_of(id));
      }
    }
    islands_.pending.clear();
    for (auto& [id, individual] : individuals) add_individual(id, std::move(individual));
    add_members(newcomers);
  }

 private:
  // A machine that has been removed since may have left its id to another.
  [[nodiscard]] bool is_pending(size_t slot) const {
    const Machine& machine = world_.machines[islands_.pending[slot]];
    return machine.standing == Standing::pending && machine.slot == slot;
  }

  void for_each_contact(const Machine& machine, const auto& visit) {
    for_each_neighbour(world_, read_, body_of(machine), visit);
  }

  void read_new_wirings() {
    for (size_t slot = wirings_.size(); slot < islands_.pending.size(); ++slot) {
      wirings_.push_back(is_pending(slot) ? wiring_of(world_.machines[islands_.pending[slot]])
                                          : Wiring());
    }
  }

  Wiring wiring_of(const Machine& machine) {
    const BlockType& type = world_.type(machine.type);
    const PortType& port = type.ports[0];
    Wiring wiring{.is_individual = type.ports.size() > 1};
    for_each_contact(machine, [&](const Neighbour& other) {
      if (world_.type(other.type).kind != Kind::conduit) {
        wiring.touches_machines = true;
        return;
      }
      const NetworkId network = *world_.topology.network_at(other.position);
      wiring.is_individual |= wiring.contacts++ > 0 && network != wiring.network;
      wiring.network = network;
      wiring.contacts_out += port.use != Use::consumes && other.outward;
      wiring.contacts_in += port.use != Use::produces && other.inward;
    });
    wiring.is_individual |=
        wiring.contacts == 0 || std::max(wiring.contacts_in, wiring.contacts_out) > UINT8_MAX;
    if (wiring.is_individual) return wiring;

    // No scale is above 1, so this holds at any.
    const auto carries = [&](uint32_t contacts, bool giving) {
      return reach_of(world_, wiring.network, contacts) >=
             pace_of(port, machine.settings, unit, giving);
    };
    wiring.carries_pace = (port.use == Use::produces || carries(wiring.contacts_in, false)) &&
                          (port.use == Use::consumes || carries(wiring.contacts_out, true));
    return wiring;
  }

  // The one network that the machine touches, if that can carry its whole pace.
  [[nodiscard]] NetworkId served_by(MachineId id) {
    const Machine& machine = world_.machines[id];
    if (machine.standing == Standing::individual)
      return islands_.individuals[machine.slot].served_by;
    const Wiring wiring =
        machine.standing == Standing::pending ? wirings_[machine.slot] : wiring_of(machine);
    return wiring.carries_pace ? wiring.network : no_network;
  }

  [[nodiscard]] bool contact_counts(NetworkId ours, MachineId neighbour) {
    return ours == no_network || served_by(neighbour) != ours;
  }

  void check_neighbours(size_t slot) {
    const MachineId id = islands_.pending[slot];
    const NetworkId ours = served_by(id);
    for_each_contact(world_.machines[id], [&](const Neighbour& other) {
      if (world_.type(other.type).kind == Kind::conduit) return;
      const MachineId neighbour = machine_at(world_, other.position);
      const bool counts = contact_counts(ours, neighbour);
      wirings_[slot].is_individual |= counts;
      if (world_.machines[neighbour].standing == Standing::pending ||
          counts == has_touch(neighbour, id))
        return;
      make_pending(world_, neighbour);
      read_new_wirings();
    });
  }

  [[nodiscard]] bool has_touch(MachineId id, MachineId peer) const {
    const Machine& machine = world_.machines[id];
    const auto is_with_peer = [&](const Touch& touch) {
      return !touch.with_network && touch.peer == peer;
    };
    return machine.standing == Standing::individual &&
           std::ranges::any_of(islands_.individuals[machine.slot].touches, is_with_peer);
  }

  [[nodiscard]] static bool can_join(const Machine& machine, const Wiring& wiring) {
    return !wiring.is_individual && !machine.ever_watched && !has_own_limits(machine.settings);
  }

  [[nodiscard]] Newcomer newcomer_of(MachineId id, const Wiring& wiring) const {
    const Machine& machine = world_.machines[id];
    const Kind kind = world_.type(machine.type).kind;
    const CohortKey key{kind,
                        machine.extent != Extent(),
                        world_.type(machine.type).surplus,
                        machine.settings.priority,
                        machine.type,
                        static_cast<uint8_t>(wiring.contacts_in),
                        static_cast<uint8_t>(wiring.contacts_out),
                        kind == Kind::storage ? 0 : load_key_of(machine)};
    return {wiring.network, key, machine.position, id};
  }

  Individual individual_of(MachineId id) {
    Individual individual{.machine = id, .served_by = served_by(id)};
    const BlockType& ours = world_.type(world_.machines[id].type);
    for_each_contact(world_.machines[id], [&](const Neighbour& other) {
      const Position there = other.position;
      const BlockType& theirs = world_.type(other.type);
      const bool with_network = theirs.kind == Kind::conduit;
      const uint32_t peer =
          with_network ? *world_.topology.network_at(there) : machine_at(world_, there);
      if (!with_network && !contact_counts(individual.served_by, peer)) return;
      const Amount rate = with_network ? theirs.ports[0].rate : max_rate;
      for (size_t i = 0; i < ours.ports.size(); ++i) {
        for (size_t j = 0; j < theirs.ports.size(); ++j) {
          const auto note = [&](bool giving) {
            individual.touches.push_back({rate, there, peer, party_of(ours, i, giving),
                                          party_of(theirs, j, !giving), giving, with_network});
          };
          if (other.outward && could_give(ours.ports[i], theirs.ports[j])) note(true);
          if (other.inward && could_give(theirs.ports[j], ours.ports[i])) note(false);
        }
      }
    });
    return individual;
  }

  void add_individual(MachineId id, Individual individual) {
    Machine& machine = world_.machines[id];
    islands_.unassigned_machines.push_back(id);
    machine.standing = Standing::idle;
    machine.just_joined = false;
    machine.feeds_itself = world_.rules > 1 && feedback_of(world_, individual).is_all;
    // A converter with no contact still works off its tanks.
    if (individual.touches.empty() && world_.type(machine.type).kind != Kind::converter) return;
    for (const Touch& touch : individual.touches) {
      if (!touch.with_network) continue;
      world_.networks[touch.peer].individuals.push_back(id);
      invalidate_network(world_, touch.peer);
    }
    machine.standing = Standing::individual;
    machine.slot = islands_.individuals.allocate();
    islands_.individuals[machine.slot] = std::move(individual);
  }

  void add_members(std::vector<Newcomer>& newcomers) {
    if (!std::ranges::is_sorted(newcomers, {}, &Newcomer::network))
      std::ranges::sort(newcomers, {}, &Newcomer::network);
    std::vector<Newcomer> of_one_network;
    for (auto first = newcomers.begin(); first != newcomers.end();) {
      const NetworkId network = first->network;
      const auto end = std::find_if(first, newcomers.end(),
                                    [&](const Newcomer& each) { return each.network != network; });
      of_one_network.assign(std::exchange(first, end), end);
      regroup(world_, network, of_one_network);
      wake_network(world_, network);
    }
  }

  World& world_;
  Islands& islands_;
  WorkingBlocks read_;
  std::vector<Wiring> wirings_;  // By slot in the list of the pending.
};

}  // namespace

void place_pending_machines(World& world) {
  if (!world.islands.pending.empty()) Placer(world).run();
}

}  // namespace busbar

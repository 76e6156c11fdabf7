#include "tests/validator/validate.hpp"

#include <fmt/format.h>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/state/link_ends.hpp"

namespace busbar {
namespace {

struct Validator {
  const World& world;
  std::vector<std::string> faults;
  HashMap<NetworkId, uint64_t> conduits_with_contacts;
  HashMap<CohortId, size_t> members;
  size_t link_ends = 0;

  void expect(bool holds, Position place, std::string_view invariant) {
    if (!holds) faults.push_back(fmt::format("at {}: {}", to_string(place), invariant));
  }

  void check_block(Position position, Block block) {
    const Kind kind = world.type(block.type).kind;
    const std::optional<NetworkId> network = world.topology.network_at(position);
    expect(network.has_value() == (kind == Kind::conduit), position, "just conduits have networks");
    if (is_machine(kind) && body_at(world, position).low == position)
      expect(find_machine(world, position).has_value(), position,
             "a machine's block has a machine");
    check_pole(position, block);
    if (!network) return;
    expect(world.networks[*network].type == block.type, position, "a network is of one type");
    bool has_contact = is_working_pole(world.type(block.type), block);
    for (const Position far_end : far_ends_of(world, position)) {
      const LinkUse use = use_of(world, {position, far_end});
      has_contact |= use == LinkUse::contact;
      if (use == LinkUse::network)
        expect(world.topology.network_at(far_end) == network, position, "long links join networks");
    }
    for (WorkingBlocks read(world); const Face face : all_faces) {
      const Position there = neighbour(position, face);
      has_contact |= in_contact(*world.content, block, face, read(there));
      if (linked(block, face, read(there)))
        expect(world.topology.network_at(there) == network, position, "links join networks");
    }
    conduits_with_contacts[*network] += has_contact;
  }

  void check_pole(Position position, Block block) {
    bool listed = false;
    world.poles.for_each_covering({position, position}, [&](const Poles::Pole& pole) {
      if (pole.position == position) listed = pole.type == block.type;
    });
    expect(listed == is_working_pole(world.type(block.type), block), position,
           "just the working poles are listed");
  }

  void check_links(ChunkPos position, const Chunk& chunk) {
    expect(!world.cut_links.contains(position), box_of(position).low,
           "a loaded chunk lists no link that is cut");
    for (const auto& [block, far_ends] : chunk.links) {
      link_ends += far_ends.size();
      const BlockType& type = world.type(block_at(world, block).type);
      expect(chunk_of(block) == position && (type.kind == Kind::conduit || type.missing), block,
             "a long link ends at a conduit of the chunk that lists it");
      expect(!far_ends.empty() && far_ends.size() <= max_links, block,
             "a block has 1 to 16 long links, or is not listed");
      expect(std::ranges::adjacent_find(far_ends, std::greater_equal()) == far_ends.end(), block,
             "far ends are in order, and each there once");
      for (const Position far_end : far_ends) {
        expect(far_end != block, block, "a long link leads elsewhere");
        if (is_in_memory(world, chunk_of(far_end)) && !is_damaged(world, chunk_of(far_end)))
          expect(std::ranges::count(far_ends_of(world, far_end), block) == 1, block,
                 "both ends list a long link");
      }
    }
  }

  void check_network(NetworkId id) {
    const Network& network = world.networks[id];
    const Position root = world.topology.root(id);
    const Wide pool = network.pool.at(world.tick);
    expect(pool >= 0 && pool <= pool_capacity(world, id), root, "a pool is within its capacity");
    expect(network.unmet >= 0 && network.unmet <= network.activity.demand, root,
           "no more is unmet than was asked for");
    expect(world.topology.mark_count(id) == conduits_with_contacts[id], root,
           "just the conduits with a contact, and the working poles, are marked");
    if (network.island == no_island) {
      expect(conduits_with_contacts[id] == 0 || !world.islands.stale.empty() ||
                 !world.islands.pending.empty() ||
                 std::ranges::count(world.islands.unassigned_networks, id) > 0,
             root, "a network with a contact has an island, or is due one");
    } else {
      expect(world.islands.all[network.island].networks[network.node] == id, root,
             "a network is a node of its island");
    }
  }

  void check_machine(MachineId id) {
    const Machine machine = with_figures(world, id);
    const Position at = machine.position;
    expect(find_machine(world, at) == id && block_at(world, at).type == machine.type, at,
           "a machine stands at its block");
    expect(machine.whole == is_whole(world, body_of(machine)), at,
           "a machine knows if it is whole");
    expect(budget_of(machine, world.tick).value_or(0) >= 0, at, "a budget is not overdrawn");
    for (size_t port = 0; port < machine.ports.size(); ++port) {
      // A converter's tank can be overfull, after its load was lowered.
      const Wide level = machine.ports[port].level.at(world.tick);
      const bool bounded = world.type(machine.type).kind == Kind::storage;
      expect(level >= 0 && (!bounded || level <= capacity_of(world, machine, port)), at,
             "a level is within its capacity");
    }
    if (machine.standing == Standing::pending)
      expect(world.islands.pending[machine.slot] == id, at, "a pending machine is listed");
    if (machine.standing == Standing::member) ++members[machine.slot];
    if (machine.standing != Standing::individual) return;
    const Individual& individual = world.islands.individuals[machine.slot];
    expect(individual.machine == id && individual.island != no_island &&
               world.islands.all[individual.island].owners[individual.first_party].machine == id,
           at, "an individual is a party of its island");
  }

  void check_cohort(CohortId id) {
    const Cohort& cohort = world.islands.cohorts[id];
    const Position root = world.topology.root(cohort.network);
    expect(std::ranges::count(world.networks[cohort.network].cohorts, id) == 1, root,
           "a network lists its cohorts");
    expect(cohort.size() == members[id], root, "a cohort lists its members");
    Wide worked = 0;
    Position last = before_all;
    cohort.for_each([&](Position at, MachineId member) {
      const Machine machine = with_figures(world, member);
      expect(machine.standing == Standing::member && machine.slot == id && machine.position == at &&
                 machine.settings.priority == cohort.key.priority,
             at, "a member is in its own cohort");
      expect(std::exchange(last, at) < at, at, "members are in the order of their positions");
      worked += machine.ports[0].worked;
    });
    expect(worked == cohort.worked, root, "a cohort works as much as its members");
  }

  void check_schedule() {
    const Islands& islands = world.islands;
    size_t awake = 0;
    size_t alarms = 0;
    for (IslandId id = 0; id < islands.all.slots(); ++id) {
      const Island& island = islands.all[id];
      awake += island.awake;
      if (island.wake_at == never) continue;
      ++alarms;
      expect(!island.awake && island.wake_at >= world.tick &&
                 islands.alarms.contains({island.wake_at, id}),
             {}, "a sleeping island has its alarm ahead");
    }
    expect(awake == islands.awake.size() && alarms == islands.alarms.size(), {},
           "the schedule lists each island once");
  }
};

}  // namespace

std::vector<std::string> broken_invariants(const World& world) {
  Validator validator{world};
  if (const std::string_view fault = world.topology.validate(); !fault.empty())
    return {std::string(fault)};
  for (const auto& [position, chunk] : world.chunks) {
    validator.expect(!world.unloaded.contains(position), box_of(position).low,
                     "a chunk is loaded or unloaded, not both");
    validator.check_links(position, chunk);
    for (const SectionSlot& slot : chunk.sections) {
      slot.blocks->for_each_group(origin_of(position, slot), [&](Selection group, Block block) {
        for_each_position(group, [&](Position at) { validator.check_block(at, block); });
      });
    }
  }
  validator.expect(validator.conduits_with_contacts.size() == world.network_count, {},
                   "each network has a block");
  validator.expect(validator.link_ends == world.link_end_count, {},
                   "the ends of long links are counted");
  for (const LedgerEntry& account : world.ledger)
    validator.expect(account.spilled >= 0, {}, "no more is given back than was spilled");
  for (NetworkId id = 0; id < world.networks.size(); ++id) {
    if (world.networks[id].serial != 0) validator.check_network(id);
  }
  for (MachineId id = 0; id < world.machines.slots(); ++id) {
    if (world.machines[id].type != air) validator.check_machine(id);
  }
  for (CohortId id = 0; id < world.islands.cohorts.slots(); ++id) {
    if (world.islands.cohorts[id].key.kind != Kind::inert) validator.check_cohort(id);
  }
  validator.check_schedule();
  if (const Result<> books = check_balances(*world.content, audit(world)); !books)
    validator.faults.push_back(books.error().message);
  return std::move(validator.faults);
}

}  // namespace busbar

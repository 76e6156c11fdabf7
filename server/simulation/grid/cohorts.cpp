#include "server/simulation/grid/cohorts.hpp"

#include <algorithm>
#include <cassert>

#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/figures.hpp"
#include "server/simulation/state/schedule.hpp"

namespace busbar {
namespace {

// Storages that are full or empty are kept apart, since they have a limit of 0 in one direction.
enum class Fill : uint8_t { between, empty, full };

using Grouping = std::pair<CohortKey, Fill>;

Fill fill_of(const World& world, TypeId type, UniformMembers::Range levels) {
  if (levels.highest == 0) return Fill::empty;
  return levels.lowest == world.type(type).ports[0].capacity ? Fill::full : Fill::between;
}

Grouping grouping_of(const World& world, const Cohort& cohort) {
  if (cohort.key.kind != Kind::storage) return {cohort.key, Fill::between};
  return {cohort.key, fill_of(world, cohort.key.type, levels_of(world, cohort))};
}

Grouping grouping_of(const World& world, const Newcomer& newcomer) {
  if (newcomer.key.kind != Kind::storage) return {newcomer.key, Fill::between};
  const auto level =
      static_cast<Amount>(world.machines[newcomer.machine].ports[0].level.at(world.tick));
  return {newcomer.key, fill_of(world, newcomer.key.type, {level, level})};
}

CohortKey mixed_key(const CohortKey& key) {
  return {key.kind, key.large, key.surplus, key.priority};
}

Amount pace_now(const World& world, const Machine& machine) {
  return pace_of(world.type(machine.type).ports[0], machine.settings, world.scales[machine.type]);
}

CohortKey uniform_key(CohortKey key, const MixedMembers::Member& member) {
  key.type = member.type;
  key.load = static_cast<int32_t>(member.load);
  (key.kind == Kind::producer ? key.contacts_out : key.contacts_in) = member.contacts;
  return key;
}

CohortId create_cohort(World& world, NetworkId network, const CohortKey& key) {
  const CohortId id = world.islands.cohorts.allocate();
  Cohort& cohort = world.islands.cohorts[id];
  cohort.key = key;
  cohort.network = network;
  cohort.contact_rate = reach_of(world, network, 1);
  if (key.type != air) cohort.members.emplace<UniformMembers>();
  world.networks[network].cohorts.push_back(id);
  return id;
}

// The machine keeps its figures itself again. A cohort that is left empty goes at the next
// `regroup`.
void leave(World& world, MachineId id) {
  Machine& machine = world.machines[id];
  Cohort& cohort = world.islands.cohorts[machine.slot];
  before_change(world, machine);
  before_change(world, machine.slot, cohort);
  if (cohort.noted_in == world.changes.serial) note_machine(world, id);
  read_figures(world, id, machine);
  cohort.worked -= machine.ports[0].worked;
  if (cohort.has_repaced(id, machine)) {
    const PaceChange dropped = std::exchange(cohort.repaced[machine.repaced_hint], {});
    cohort.paces -= scaled(dropped.solved, world.scales[machine.type]);
  } else if (cohort.key.type == air) {
    cohort.paces -= pace_now(world, machine);
  }
  std::visit([&](auto& members) { members.erase(machine.position); }, cohort.members);
  if (cohort.size() == 0) world.networks[cohort.network].untidy = true;
  machine.standing = Standing::idle;
}

// `progress` is where the cohort's count for it stands now.
void mark_joined(World& world, CohortId cohort_id, MachineId id, Wide progress) {
  Machine& machine = world.machines[id];
  Cohort& cohort = world.islands.cohorts[cohort_id];
  before_change(world, machine);
  machine.ports[0].level.add(world.tick, -progress);
  machine.standing = Standing::member;
  machine.slot = cohort_id;
  cohort.worked += machine.ports[0].worked;
  cohort.types |= uint64_t{1} << machine.type % 64;
  ++cohort.joins;
  if (!machine.just_joined) world.islands.just_joined.push_back(id);
  machine.just_joined = true;
}

void join_uniform(World& world, CohortId cohort_id, MachineId id) {
  Cohort& cohort = world.islands.cohorts[cohort_id];
  const Machine& machine = world.machines[id];
  before_change(world, cohort_id, cohort);
  std::optional<Amount> level;
  if (cohort.key.kind == Kind::storage) level = machine.ports[0].level.at(world.tick);
  mark_joined(
      world, cohort_id, id,
      std::get<UniformMembers>(cohort.members).insert(world.tick, machine.position, id, level));
}

// The newcomers are in the order of their positions.
void join_mixed(World& world, CohortId id, std::span<const Newcomer> newcomers) {
  Cohort& cohort = world.islands.cohorts[id];
  before_change(world, id, cohort);
  SmallVector<MixedMembers::Member, 32> members;
  members.reserve(newcomers.size());
  for (const auto& [network, key, position, machine, is_common] : newcomers) {
    MixedMembers::Member& member = members.emplace_back(MixedMembers::Member{position, machine});
    member.contacts = key.kind == Kind::producer ? key.contacts_out : key.contacts_in;
    world.machines[machine].contacts = member.contacts;
    const Amount pace = pace_now(world, world.machines[machine]);
    cohort.paces += pace;
    member.weight = std::min(pace, reach_of(world, network, member.contacts));
    member.load = key.load;
    member.type = key.type;
  }
  std::get<MixedMembers>(cohort.members)
      .insert(members, [&](MachineId machine, const Level& progress) {
        mark_joined(world, id, machine, progress.at(world.tick));
      });
}

// Takes out the members for which `wanted(key)` holds, to join other cohorts.
void take_out(World& world, CohortId id, std::vector<Newcomer>& newcomers, const auto& wanted) {
  const Cohort& cohort = world.islands.cohorts[id];
  const size_t first = newcomers.size();
  if (const auto* mixed = std::get_if<MixedMembers>(&cohort.members)) {
    for (const MixedMembers::Member& member : mixed->slots()) {
      const CohortKey key = uniform_key(cohort.key, member);
      if (member.type != air && wanted(key))
        newcomers.push_back({cohort.network, key, member.position, member.machine});
    }
  } else {
    cohort.for_each([&](Position position, MachineId machine) {
      newcomers.push_back({cohort.network, cohort.key, position, machine, true});
    });
  }
  // From the back, where an array is cheapest to shorten.
  for (size_t i = newcomers.size(); i-- > first;) leave(world, newcomers[i].machine);
}

// Searching takes a pass over all members, so it waits until half of them are new.
void take_out_common(World& world, CohortId id, std::vector<Newcomer>& newcomers) {
  Cohort& cohort = world.islands.cohorts[id];
  const size_t least = world.islands.min_uniform;
  if (cohort.key.type != air || cohort.size() < least || 2 * size_t{cohort.joins} < cohort.size())
    return;
  cohort.joins = 0;
  const auto pack = [](const CohortKey& key) {
    return std::tuple(key.type, key.load, key.contacts_in, key.contacts_out);
  };
  HashMap<decltype(pack({})), size_t> counts;
  bool any = false;
  for (const MixedMembers::Member& member : std::get<MixedMembers>(cohort.members).slots()) {
    if (member.type != air && member.load != own_pace)
      any |= ++counts[pack(uniform_key(cohort.key, member))] >= least;
  }
  if (any)
    take_out(world, id, newcomers,
             [&](const CohortKey& key) { return counts[pack(key)] >= least; });
}

void drop_empty_cohorts(World& world, Network& network) {
  const auto kept = std::ranges::remove_if(network.cohorts, [&](CohortId id) {
    const bool empty = world.islands.cohorts[id].size() == 0;
    if (empty) world.islands.cohorts.release(id);
    return empty;
  });
  network.cohorts.erase(kept.begin(), kept.end());
}

using Groupings = SmallVector<std::pair<Grouping, CohortId>, 8>;

// The network's cohorts in order. Of those that are alike, all but the largest are emptied.
Groupings merge_alike(World& world, const Network& network, std::vector<Newcomer>& newcomers) {
  const Slab<Cohort>& cohorts = world.islands.cohorts;
  Groupings all;
  for (const CohortId id : network.cohorts) all.emplace_back(grouping_of(world, cohorts[id]), id);
  std::ranges::sort(all, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return cohorts[a.second].size() > cohorts[b.second].size();
  });
  Groupings kept;
  for (const auto& [grouping, id] : all) {
    if (kept.empty() || kept.back().first != grouping) {
      kept.emplace_back(grouping, id);
    } else {
      take_out(world, id, newcomers, [](const CohortKey& /*any*/) { return true; });
    }
  }
  return kept;
}

void join_all(World& world, NetworkId network, Groupings& groupings,
              std::vector<Newcomer>& newcomers) {
  const auto find = [&](const Grouping& grouping, bool create) -> std::optional<CohortId> {
    auto* found = std::ranges::lower_bound(groupings, grouping, {}, &Groupings::value_type::first);
    if (found != groupings.end() && found->first == grouping) return found->second;
    if (!create) return std::nullopt;
    return groupings.insert(found, {grouping, create_cohort(world, network, grouping.first)})
        ->second;
  };
  std::ranges::sort(newcomers, {}, [](const Newcomer& each) {
    return std::tuple(each.key.kind, each.key.large, each.key.surplus, each.key.priority,
                      each.position);
  });
  std::erase_if(newcomers, [&](const Newcomer& each) {
    const auto uniform =
        find(grouping_of(world, each), each.is_common || each.key.kind == Kind::storage);
    if (uniform) join_uniform(world, *uniform, each.machine);
    return uniform.has_value();
  });
  for (auto first = newcomers.begin(); first != newcomers.end();) {
    const CohortKey key = mixed_key(first->key);
    const auto end = std::find_if(first, newcomers.end(),
                                  [&](const Newcomer& each) { return mixed_key(each.key) != key; });
    join_mixed(world, *find({key, Fill::between}, true), {std::exchange(first, end), end});
  }
  newcomers.clear();
}

}  // namespace

Amount reach_of(const World& world, NetworkId network, uint8_t contacts) {
  return std::min(contacts * world.type(world.networks[network].type).ports[0].rate, max_rate);
}

Wide sum_of_paces(const World& world, const Cohort& cohort) {
  const CohortKey& key = cohort.key;
  if (key.type == air) return cohort.paces;
  return Wide{pace_of(world.type(key.type).ports[0], key.load, world.scales[key.type])} *
         cohort.size();
}

Amount weight_of(const World& world, const Cohort& uniform, bool giving) {
  const CohortKey& key = uniform.key;
  return std::min(
      pace_of(world.type(key.type).ports[0], {.load = key.load}, world.scales[key.type], giving),
      reach_of(world, uniform.network, giving ? key.contacts_out : key.contacts_in));
}

UniformMembers::Range levels_of(const World& world, const Cohort& storages) {
  auto [before, after] = std::get<UniformMembers>(storages.members).levels(world.tick);
  after.add(before, 0);
  return after;
}

void make_pending(World& world, MachineId id) {
  Machine& machine = world.machines[id];
  Islands& islands = world.islands;
  if (machine.standing == Standing::pending) return;
  if (machine.standing == Standing::member) {
    wake_network(world, islands.cohorts[machine.slot].network);
    leave(world, id);
  } else if (machine.standing == Standing::individual) {
    invalidate_island(islands, islands.individuals[machine.slot].island);
    islands.individuals.release(machine.slot);
  }
  machine.standing = Standing::pending;
  machine.slot = static_cast<uint32_t>(islands.pending.size());
  islands.pending.push_back(id);
}

void make_machines_pending(World& world, NetworkId id) {
  Network& network = world.networks[id];
  std::vector<MachineId> machines = std::exchange(network.individuals, {});
  for (const CohortId cohort : network.cohorts)
    world.islands.cohorts[cohort].for_each(
        [&](Position, MachineId each) { machines.push_back(each); });
  for (const MachineId machine : machines | std::views::reverse) {
    if (world.machines[machine].type != air) make_pending(world, machine);
  }
  drop_empty_cohorts(world, network);
}

Newcomer transfer(World& world, MachineId id, NetworkId network) {
  const Machine& machine = world.machines[id];
  assert(machine.standing == Standing::member && machine.one_contact);
  const Cohort& cohort = world.islands.cohorts[machine.slot];
  CohortKey key = cohort.key;
  if (key.type == air) {
    key = uniform_key(
        key,
        {.load = static_cast<uint64_t>(load_key_of(machine)), .type = machine.type, .contacts = 1});
  }
  wake_network(world, cohort.network);
  leave(world, id);
  return {network, key, machine.position, id};
}

void regroup(World& world, NetworkId id, std::vector<Newcomer>& newcomers) {
  Network& network = world.networks[id];
  drop_empty_cohorts(world, network);
  Groupings groupings = merge_alike(world, network, newcomers);
  join_all(world, id, groupings, newcomers);
  for (const CohortId cohort : network.cohorts) take_out_common(world, cohort, newcomers);
  for (Newcomer& newcomer : newcomers) newcomer.is_common = true;
  join_all(world, id, groupings, newcomers);
  drop_empty_cohorts(world, network);
  network.untidy = false;
}

void separate_by_level(World& world, CohortId id, std::vector<UniformMembers::Member> storages) {
  const NetworkId network = world.islands.cohorts[id].network;
  const CohortKey key = world.islands.cohorts[id].key;
  for (const UniformMembers::Member& storage : storages | std::views::reverse)
    leave(world, storage.machine);
  std::ranges::stable_sort(storages, {}, &UniformMembers::Member::value);
  CohortId alike = id;
  for (std::optional<Amount> level; const UniformMembers::Member& storage : storages) {
    if (std::exchange(level, storage.value) != storage.value)
      alike = create_cohort(world, network, key);
    join_uniform(world, alike, storage.machine);
  }
  drop_empty_cohorts(world, world.networks[network]);
  world.networks[network].untidy = true;
}

}  // namespace busbar

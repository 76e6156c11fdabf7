#include "server/simulation/tick/cohort_party.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/parties.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/schedule.hpp"
#include "server/simulation/tick/prefetch.hpp"

namespace busbar {
namespace {

void reweigh(World& world, Cohort& cohort, MixedMembers& members) {
  // Neighbours are mostly alike, and a scaled pace takes a wide division.
  std::tuple<TypeId, Amount, uint8_t> last{air, 0, 0};
  Amount pace = 0;
  Amount weight = 0;
  cohort.paces = 0;
  members.reweigh(world.tick, [&](const MixedMembers::Member& member) {
    const auto& [type, load, contacts] = last;
    if (const decltype(last) next{member.type, member.load, member.contacts};
        std::exchange(last, next) != next || load == own_pace) {
      const PortType& port = world.type(type).ports[0];
      pace = load == own_pace
                 ? pace_of(port, world.machines[member.machine].settings, world.scales[type])
                 : pace_of(port, load, world.scales[type]);
      weight = std::min(pace, reach_of(world, cohort.network, contacts));
    }
    cohort.paces += pace;
    return weight;
  });
}

// It reads no `Machine` unless members have come or gone, or only a few paces have changed.
void take_on_paces(World& world, CohortId id, Cohort& cohort, MixedMembers& members) {
  const bool are_many = 4 * cohort.repaced.size() > members.size();
  if (are_many) note_members(world, id);
  const std::span slots = members.slots();
  Wide paces = cohort.paces;
  for (std::span rest = cohort.repaced; !rest.empty(); rest = rest.subspan(1)) {
    constexpr size_t ahead = 64;
    if (rest.size() > ahead && rest[ahead].member_hint < slots.size())
      prefetch(slots[rest[ahead].member_hint]);
    auto [machine, index, solved, pace] = rest.front();
    if (machine == no_machine) continue;
    if (index >= slots.size() || slots[index].machine != machine || slots[index].type == air) {
      Machine& moved = world.machines[machine];
      index = moved.member_hint = members.index_of(moved.position, index);
    }
    const MixedMembers::Member& member = slots[index];
    const Amount scale = world.scales[member.type];
    const Amount reach = static_cast<Amount>(member.contacts) * cohort.contact_rate;
    paces += scaled(pace, scale) - scaled(solved, scale);
    members.set_weight(world.tick, index, std::min(scaled(pace, scale), reach));
    if (!are_many) note_machine(world, machine);
  }
  cohort.paces = paces;
  cohort.repaced.clear();
}

Amount capacity_of(const World& world, const Cohort& storages) {
  return world.type(storages.key.type).ports[0].capacity;
}

}  // namespace

CohortParty::CohortParty(World& world, CohortId id, flow::PartyRole role, flow::Party& party)
    : world_(&world), id_(id), giving_(gives(role)) {
  Cohort& cohort = state();
  auto* mixed = std::get_if<MixedMembers>(&cohort.members);
  if (!cohort.repaced.empty()) {
    before_change(world, id, cohort);
    take_on_paces(world, id, cohort, *mixed);
  }
  if (std::exchange(cohort.rescaled, false)) {
    note_members(world, id);
    if (mixed != nullptr) {
      before_change(world, id, cohort);
      reweigh(world, cohort, *mixed);
    }
  }
  party.role = role;
  party.priority = cohort.key.priority;
  if (mixed != nullptr) {
    party.limit = party.weight = mixed->weight();
    return;
  }

  limit_ = weight_ = weight_of(world, cohort, giving_);
  if (cohort.key.kind == Kind::storage) {
    const auto [lowest, highest] = levels_of(world, cohort);
    const Amount least = giving_ ? lowest : capacity_of(world, cohort) - highest;
    if (least < weight_) (lowest == highest ? limit_ : headroom_) = least;
  }
  party.limit = Wide{limit_} * cohort.size();
  party.weight = Wide{weight_} * cohort.size();
}

auto CohortParty::round_down(const flow::WaterLevel<Wide>& level) -> Rounded {
  Cohort& cohort = state();
  if (auto* mixed = std::get_if<MixedMembers>(&cohort.members)) {
    std::vector<uint32_t>& fractions = world_->islands.fractions;
    before_change(*world_, id_, cohort);
    first_fraction_ = fractions.size();
    bool changed = false;
    const Wide whole = mixed->share(world_->tick, level, fractions, changed);
    if (changed) note_members(*world_, id_);
    return rounded_ = {whole, fractions.size() - first_fraction_};
  }
  const auto [whole, has_fraction] =
      flow::with_rounder(level, [&](const auto& round) { return round(limit_, weight_); });
  return rounded_ = {Wide{whole} * cohort.size(), has_fraction ? cohort.size() : 0};
}

Position CohortParty::fraction_at(size_t index) const {
  if (const auto* uniform = std::get_if<UniformMembers>(&state().members))
    return uniform->position_at(index);
  return std::get<MixedMembers>(state().members).slots()[fraction_slots()[index]].position;
}

size_t CohortParty::fractions_before(Position position) const {
  if (const auto* uniform = std::get_if<UniformMembers>(&state().members))
    return uniform->count_before(position);
  const auto& slots = std::get<MixedMembers>(state().members).slots();
  const auto position_of = [&](uint32_t slot) { return slots[slot].position; };
  return std::ranges::lower_bound(fraction_slots(), position, {}, position_of) -
         fraction_slots().begin();
}

Position CohortParty::boundary_for(Wide moved) const {
  const auto odd = static_cast<size_t>(moved - rounded_.whole);
  if (odd == 0) return before_all;
  return odd == rounded_.fractions ? after_all : fraction_at(odd);
}

// A limit that is no lower than the exact share has no say, not even in the rounding.
bool CohortParty::separate_those_at_bounds(const flow::Party& party, Wide moved) {
  if (headroom_ == INT64_MAX) return false;
  const Cohort& cohort = state();
  const Amount needed =
      moved == party.limit
          ? limit_
          : static_cast<Amount>((rounded_.whole + rounded_.fractions) / cohort.size());
  if (headroom_ >= needed) return false;
  const Amount capacity = capacity_of(*world_, cohort);
  const UniformMembers::Range safe{giving_ ? needed : 0, giving_ ? capacity : capacity - needed};
  separate_by_level(*world_, id_,
                    std::get<UniformMembers>(cohort.members).outside(world_->tick, safe));
  return true;
}

void CohortParty::set_flows(const flow::Party& party, Wide moved) {
  World& world = *world_;
  Cohort& cohort = state();
  const bool in_part = moved > 0 && moved < party.limit;
  const auto note_between = [&](Position a, Position b) {
    if (a != b) note_members(world, id_, std::min(a, b), std::max(a, b));
  };

  if (auto* mixed = std::get_if<MixedMembers>(&cohort.members)) {
    using enum MixedMembers::Mode;
    const MixedMembers::Mode mode = in_part ? shared : moved > 0 ? in_full : nothing;
    if (mode != mixed->mode()) {
      before_change(world, id_, cohort);
      mixed->set_mode(world.tick, mode);
      note_members(world, id_);
    }
    if (in_part) {
      const Position boundary = boundary_for(moved);
      note_between(mixed->exchange_boundary(boundary), boundary);
    }
  } else {
    auto& uniform = std::get<UniformMembers>(cohort.members);
    const int8_t sign = party.role == flow::PartyRole::discharging ? -1 : 1;
    const Amount each = in_part     ? static_cast<Amount>(rounded_.whole / cohort.size())
                        : moved > 0 ? limit_
                                    : 0;
    UniformMembers::Rate rate{sign * each};
    if (in_part && moved > rounded_.whole) rate = {sign * each, sign, boundary_for(moved)};
    if (const UniformMembers::Rate before = uniform.rate(); rate != before) {
      before_change(world, id_, cohort);
      uniform.set_rate(world.tick, rate);
      const bool only_the_boundary = rate.each == before.each && rate.odd * before.odd >= 0;
      only_the_boundary ? note_between(rate.boundary, before.boundary) : note_members(world, id_);
    }
  }

  if (cohort.key.kind == Kind::storage || moved == cohort.worked) return;
  LedgerEntry& entry =
      world.ledger[world.type(world.networks[cohort.network].type).ports[0].resource];
  Level& booked = giving_ ? entry.produced : entry.consumed;
  booked.set_rate(world.tick, booked.rate + moved - std::exchange(cohort.worked, moved));
}

Tick ticks_unaffected(const World& world, const Cohort& storages) {
  const auto& members = std::get<UniformMembers>(storages.members);
  const UniformMembers::Rate& rate = members.rate();
  if (rate.each == 0 && rate.odd == 0) return never;
  Tick ticks = never;
  for (Amount drift = rate.each + rate.odd;
       const UniformMembers::Range levels : members.levels(world.tick)) {
    if (!levels.empty()) {
      const Amount room = capacity_of(world, storages) - levels.highest;
      ticks = std::min({ticks,
                        ticks_unaffected(levels.lowest, drift, std::max<Amount>(-drift, 0),
                                         weight_of(world, storages, true)),
                        ticks_unaffected(room, -drift, std::max<Amount>(drift, 0),
                                         weight_of(world, storages, false))});
    }
    drift = rate.each;
  }
  return ticks;
}

}  // namespace busbar

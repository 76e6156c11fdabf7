#include "server/simulation/flow/closed_form.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <limits>
#include <numeric>
#include <ranges>

#include "server/simulation/flow/merit_order.hpp"

// Roles and priorities come in no order, so the loops here select by arithmetic: a branch on them
// would be mispredicted half of the time, and cost more than all the rest.

namespace busbar::flow {
namespace {

constexpr std::array roles{PartyRole::producer, PartyRole::charging, PartyRole::discharging,
                           PartyRole::consumer};

using Indices = std::span<uint32_t>;

// Where supply meets demand. Each tier but the marginal one moves all that it can, or nothing.
struct Clearing {
  std::array<Wide, tier_count> moved{};
  Tier marginal = Tier::producer;

  [[nodiscard]] Wide of(Tier tier) const { return moved[std::to_underlying(tier)]; }
};

// The masks keep the sums in registers. Indexed by role, each would wait for the last to be stored.
std::array<Amount, roles.size()> sum_limits_by_role(std::span<const Party> parties) {
  using Pair [[gnu::vector_size(2 * sizeof(Amount))]] = Amount;
  static constexpr Pair masks[][2] = {
      {{-1, 0}, {0, 0}}, {{0, -1}, {0, 0}}, {{0, 0}, {-1, 0}}, {{0, 0}, {0, -1}}};
  Pair first{};
  Pair second{};
  for (const Party& party : parties) {
    const auto& mask = masks[std::to_underlying(party.role)];
    first += mask[0] & party.limit;
    second += mask[1] & party.limit;
  }
  return {first[0], first[1], second[0], second[1]};
}

Clearing clear(const Node& node, std::span<const Party> parties) {
  const auto [produce, charge, discharge, consume] = sum_limits_by_role(parties);
  const Wide room = node.capacity - node.level;
  const std::array<Wide, tier_count> limits{produce, room, node.level, charge, discharge, consume};

  Clearing clearing;
  Wide demand = room + charge + consume;
  for (int index = 0; index < tier_count; ++index) {
    const auto tier = static_cast<Tier>(index);
    const Wide supplied = std::min(demand, limits[index]);
    if (demand > 0) clearing.marginal = tier;
    demand -= supplied;
    clearing.moved[index] = gives(tier) ? supplied : limits[index] - supplied;
  }
  return clearing;
}

// Parties that have `total` to share.
struct Margin {
  Indices parties;
  Amount total = 0;
};

// Serves those above `priority` in full if that leaves something, and then returns the others.
// Otherwise it returns those above.
Margin narrow(Margin margin, int priority, std::span<const Party> parties,
              std::span<Amount> amounts) {
  Amount above = 0;
  for (const uint32_t index : margin.parties) {
    above += parties[index].limit * (parties[index].priority > priority);
  }
  const bool reaches_below = above < margin.total;

  size_t count = 0;
  for (const uint32_t index : margin.parties) {
    const bool is_above = parties[index].priority > priority;
    amounts[index] = parties[index].limit * (is_above & reaches_below);
    margin.parties[count] = index;
    count += is_above != reaches_below;
  }
  return {margin.parties.first(count), margin.total - above * reaches_below};
}

// What one pass over a margin can tell.
struct Survey {
  int lowest_priority = std::numeric_limits<int>::max();
  int highest_priority = std::numeric_limits<int>::min();
  Amount weight = 0;
  Indices limited;  // Those whose limit is below their weight.
};

Survey survey(Margin margin, std::span<const Party> parties, Indices scratch) {
  Survey found;
  size_t limited = 0;
  for (const uint32_t index : margin.parties) {
    const Party& party = parties[index];
    found.lowest_priority = std::min<int>(found.lowest_priority, party.priority);
    found.highest_priority = std::max<int>(found.highest_priority, party.priority);
    found.weight += party.weight;
    scratch[limited] = index;
    limited += party.limit < party.weight;
  }
  found.limited = scratch.first(limited);
  return found;
}

void share_at(const WaterLevel<Amount>& level, Margin margin, std::span<const Party> parties,
              std::span<Amount> amounts) {
  const ShareRounder round_down(level);
  size_t fractions = 0;
  Amount odd = margin.total;
  for (const uint32_t index : margin.parties) {
    const auto [whole, has_fraction] = round_down(parties[index]);
    amounts[index] = whole;
    odd -= whole;
    margin.parties[fractions] = index;
    fractions += has_fraction;
  }
  for (const uint32_t index : margin.parties.first(odd)) ++amounts[index];
}

// Bisects for the priority at which the total runs out, and shares what is left there by weight.
void share(Margin margin, std::span<const Party> parties, std::span<Amount> amounts,
           Indices scratch) {
  Survey found = survey(margin, parties, scratch);
  while (found.lowest_priority < found.highest_priority) {
    const int middle = std::midpoint(found.lowest_priority, found.highest_priority);
    margin = narrow(margin, middle, parties, amounts);
    found = survey(margin, parties, scratch);
  }
  const auto limited = std::views::transform(
      found.limited, [&](uint32_t index) -> const Party& { return parties[index]; });
  share_at(find_water_level<Amount>({margin.total, found.weight}, limited), margin, parties,
           amounts);
}

}  // namespace

Wide ClosedForm::solve(const Node& node, std::span<const Party> parties,
                       std::span<Amount> amounts) {
  assert(parties.size() <= max_parties && amounts.size() == parties.size());
  if (marginal_.size() < parties.size()) {
    marginal_.resize(parties.size());
    limited_.resize(parties.size());
  }
  const Clearing clearing = clear(node, parties);

  std::array<Amount, roles.size()> in_full{};
  std::array<size_t, roles.size()> in_part{};
  for (const PartyRole role : roles) {
    const Tier tier = tier_of(role);
    const bool moves = clearing.of(tier) > 0;
    in_full[std::to_underlying(role)] = moves && tier != clearing.marginal;
    in_part[std::to_underlying(role)] = moves && tier == clearing.marginal;
  }

  size_t count = 0;
  for (size_t index = 0; index < parties.size(); ++index) {
    const auto role = std::to_underlying(parties[index].role);
    amounts[index] = parties[index].limit * in_full[role];
    marginal_[count] = static_cast<uint32_t>(index);
    count += in_part[role];
  }
  if (count > 0) {
    const auto total = static_cast<Amount>(clearing.of(clearing.marginal));
    share({std::span(marginal_).first(count), total}, parties, amounts, limited_);
  }
  return clearing.of(Tier::pool_taking) - clearing.of(Tier::pool_giving);
}

}  // namespace busbar::flow

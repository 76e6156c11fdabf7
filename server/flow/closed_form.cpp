#include "server/flow/closed_form.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>

#include "server/flow/merit_order.hpp"
#include "server/flow/water_level.hpp"

// Roles and priorities come in no order, so the loops here select by arithmetic: a branch on them
// would be mispredicted half of the time, and cost more than all the rest.

namespace busbar::flow {
namespace {

constexpr std::array roles{Role::producer, Role::charging, Role::discharging, Role::consumer};

// Where supply meets demand. Each tier but the marginal one moves all that it can, or nothing.
struct Clearing {
  std::array<Wide, tier_count> moved{};
  Tier marginal = Tier::producer;

  [[nodiscard]] Wide of(Tier tier) const { return moved[std::to_underlying(tier)]; }
};

Clearing clear(const Node& node, std::span<const Party> parties) {
  std::array<Amount, roles.size()> by_role{};
  for (const Party& party : parties) by_role[std::to_underlying(party.role)] += party.limit;

  const auto [produce, charge, discharge, consume] = by_role;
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

}  // namespace

Wide ClosedForm::solve(const Node& node, std::span<const Party> parties,
                       std::span<Amount> amounts) {
  assert(parties.size() <= max_parties && amounts.size() == parties.size());
  const Clearing clearing = clear(node, parties);

  std::array<Amount, roles.size()> in_full{};
  std::array<size_t, roles.size()> in_part{};
  for (const Role role : roles) {
    const Tier tier = tier_of(role);
    in_part[std::to_underlying(role)] = tier == clearing.marginal;
    in_full[std::to_underlying(role)] = tier != clearing.marginal && clearing.of(tier) > 0;
  }

  if (claims_.size() < parties.size()) claims_.resize(parties.size());
  size_t count = 0;
  for (uint32_t index = 0; index < parties.size(); ++index) {
    const Party& party = parties[index];
    const auto role = std::to_underlying(party.role);
    claims_[count] = {party.limit, party.weight, index, party.priority};
    count += in_part[role];
    amounts[index] = party.limit * in_full[role];
  }

  if (count > 0 && clearing.of(clearing.marginal) > 0) {
    auto total = static_cast<Amount>(clearing.of(clearing.marginal));
    const std::span equals = serve_by_priority(std::span(claims_).first(count), total, amounts);
    share_fairly(equals, total, amounts);
  }
  return clearing.of(Tier::pool_taking) - clearing.of(Tier::pool_giving);
}

// Bisects for the priority at which `total` runs out, and returns its claims. Those above it are
// served in full, out of `total`.
std::span<ClosedForm::Claim> ClosedForm::serve_by_priority(std::span<Claim> claims, Amount& total,
                                                           std::span<Amount> amounts) {
  while (true) {
    int32_t lowest = claims.front().priority;
    int32_t highest = lowest;
    for (const Claim& claim : claims) {
      lowest = std::min(lowest, claim.priority);
      highest = std::max(highest, claim.priority);
    }
    if (lowest == highest) return claims;

    const int32_t middle = std::midpoint(lowest, highest);
    Amount above = 0;
    for (const Claim& claim : claims) above += claim.limit * (claim.priority > middle);
    const bool reaches_below = above < total;
    if (reaches_below) total -= above;

    size_t count = 0;
    for (const Claim claim : claims) {
      const bool is_above = claim.priority > middle;
      amounts[claim.party] = claim.limit * (is_above & reaches_below);
      claims[count] = claim;
      count += is_above != reaches_below;
    }
    claims = claims.first(count);
  }
}

void ClosedForm::share_fairly(std::span<Claim> claims, Amount total, std::span<Amount> amounts) {
  const WaterLevel<Amount> level = find_water_level(claims, total);
  size_t rounded_down = 0;
  for (const Claim& claim : claims) {
    const auto [whole, has_fraction] = level.share(claim);
    amounts[claim.party] = whole;
    total -= whole;
    claims[rounded_down].party = claim.party;
    rounded_down += has_fraction;
  }
  for (const Claim& claim : claims.first(total)) ++amounts[claim.party];
}

}  // namespace busbar::flow

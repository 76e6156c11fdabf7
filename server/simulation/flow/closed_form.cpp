#include "server/simulation/flow/closed_form.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

#include "server/simulation/flow/merit_order.hpp"

namespace busbar::flow {
namespace {

// Where supply meets demand. Each tier but the marginal one moves all that it can, or nothing.
struct Clearing {
  std::array<Wide, tier_count> moved{};
  Tier marginal = Tier::producer;

  [[nodiscard]] Wide of(Tier tier) const { return moved[std::to_underlying(tier)]; }
};

Clearing clear(const Node& node, std::span<const Party> parties) {
  std::array<Wide, tier_count> limits{};
  limits[std::to_underlying(Tier::pool_taking)] = node.capacity - node.level;
  limits[std::to_underlying(Tier::pool_giving)] = node.level;
  for (const Party& party : parties) limits[std::to_underlying(tier_of(party.role))] += party.limit;

  Clearing clearing;
  Wide demand = 0;
  for (int index = 0; index < tier_count; ++index)
    demand += gives(static_cast<Tier>(index)) ? 0 : limits[index];
  for (int index = 0; index < tier_count; ++index) {
    const auto tier = static_cast<Tier>(index);
    const Wide supplied = std::min(demand, limits[index]);
    if (demand > 0) clearing.marginal = tier;
    demand -= supplied;
    clearing.moved[index] = gives(tier) ? supplied : limits[index] - supplied;
  }
  return clearing;
}

Claim<Amount> claim_of(const Party& party) {
  return {static_cast<Amount>(party.limit), static_cast<Amount>(party.weight)};
}

}  // namespace

Wide ClosedForm::solve(const Node& node, std::span<const Party> parties, std::span<Wide> amounts) {
  const Clearing clearing = clear(node, parties);
  marginal_.clear();
  for (uint32_t index = 0; index < parties.size(); ++index) {
    const Tier tier = tier_of(parties[index].role);
    const bool moves = clearing.of(tier) > 0 && parties[index].limit > 0;
    amounts[index] = moves && tier != clearing.marginal ? parties[index].limit : 0;
    if (moves && tier == clearing.marginal) marginal_.push_back(index);
  }
  if (!marginal_.empty()) {
    const auto total = static_cast<Amount>(clearing.of(clearing.marginal));
    share(parties, amounts, narrow_to_one_priority(parties, amounts, total));
  }
  return clearing.of(Tier::pool_taking) - clearing.of(Tier::pool_giving);
}

// Bisects for the priority at which the total runs out. It serves those above in full, and returns
// what is left.
Amount ClosedForm::narrow_to_one_priority(std::span<const Party> parties, std::span<Wide> amounts,
                                          Amount total) {
  const auto priority_of = [&](uint32_t index) -> int { return parties[index].priority; };
  while (true) {
    const auto [lowest, highest] =
        std::ranges::minmax(std::views::transform(marginal_, priority_of));
    if (lowest == highest) return total;
    const auto is_above = [&, middle = std::midpoint(lowest, highest)](uint32_t index) {
      return priority_of(index) > middle;
    };
    Amount above = 0;
    for (const uint32_t index : marginal_)
      above += is_above(index) ? claim_of(parties[index]).limit : 0;
    const bool reaches_below = above < total;
    std::erase_if(marginal_, [&](uint32_t index) {
      if (reaches_below && is_above(index)) amounts[index] = parties[index].limit;
      return is_above(index) == reaches_below;
    });
    if (reaches_below) total -= above;
  }
}

void ClosedForm::share(std::span<const Party> parties, std::span<Wide> amounts, Amount total) {
  const auto claims =
      std::views::transform(marginal_, [&](uint32_t index) { return claim_of(parties[index]); });
  Amount weight = 0;
  for (const Claim<Amount> claim : claims) weight += claim.weight;
  const WaterLevel<Amount> level = find_water_level<Amount>({total, weight}, claims);
  const ShareRounder round_down(level);

  fractions_.clear();
  Wide odd = total;
  bool any_members = false;
  for (const uint32_t index : marginal_) {
    const Party& party = parties[index];
    const auto [whole, has_fraction] = round_down(claim_of(party));
    const bool in_part = party.members != nullptr && whole < party.limit;
    const Members::Rounded rounded = in_part
                                         ? party.members->round_down({level.amount, level.weight})
                                         : Members::Rounded{whole, has_fraction};
    amounts[index] = rounded.whole;
    odd -= rounded.whole;
    any_members |= in_part;
    if (rounded.fractions > 0)
      fractions_.push_back({party.members, party.position, rounded.fractions, index});
  }
  if (any_members) odd_thousandths_.pick(fractions_, static_cast<size_t>(odd));
  for (const Fractions& each : fractions_)
    amounts[each.party] += any_members ? each.picked : odd-- > 0;
}

}  // namespace busbar::flow

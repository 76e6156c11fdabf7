#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

// The ways to meet a demand, cheapest first. The solver starts with every taker taking all that it
// can, so taking less is a way to supply, just as giving more is. The order is that of the rules'
// steps, backwards: what the rules settle first is given up last.
enum class Tier : uint8_t {
  producer,
  venting,
  pool_taking,
  pool_giving,
  charging,
  discharging,
  consumer
};

inline constexpr int tier_count = 7;

constexpr Tier tier_of(PartyRole role) {
  constexpr std::array tiers{Tier::producer, Tier::charging, Tier::discharging, Tier::consumer,
                             Tier::venting};
  return tiers[std::to_underlying(role)];
}

constexpr bool gives(Tier tier) {
  return tier == Tier::producer || tier == Tier::pool_giving || tier == Tier::discharging;
}

// A place in the merit order. Those of one rank share by weight.
using Rank = int32_t;

// A higher priority is the first to give, and the last to take less.
constexpr Rank rank_of(Tier tier, int16_t priority = 0) {
  constexpr Rank ranks_in_a_tier = 1 << 17;
  return std::to_underlying(tier) * ranks_in_a_tier + (gives(tier) ? -priority : priority);
}

}  // namespace busbar::flow

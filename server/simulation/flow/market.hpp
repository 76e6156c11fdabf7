#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <deque>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "server/simulation/flow/graph.hpp"
#include "server/simulation/flow/members.hpp"
#include "server/simulation/flow/merit_order.hpp"
#include "server/simulation/flow/problem.hpp"
#include "server/simulation/flow/router.hpp"
#include "server/simulation/flow/water_level.hpp"

namespace busbar::flow {

// Solves any problem, by divide and conquer on the merit order. docs/flow.md has the reasoning.
//
// Every party and pool makes an offer to supply its node, by giving or by taking less. Each node
// has a price, a point in the merit order, and accepts the offers below it. To find the prices, try
// one price for a whole region and route the result. Where a surplus is walled in by full contacts
// the price is lower, and elsewhere it is not. Those contacts stay full in the answer, so each side
// becomes a region of its own.
//
// `Sum` must hold the sum of all weights and rates; see `magnitude` in solver.cpp.
template <class Sum>
class Market {
 public:
  // No contact will be asked to carry more than `rate_bound`.
  void solve(const Problem& problem, Wide rate_bound, Solution& solution);

 private:
  using Scaled = Product<Sum>;

  struct Offer {
    Sum limit = 0;
    Sum weight = 0;
    NodeIndex node = 0;
    uint32_t account = 0;  // Its place in `supplied_`.
    Rank rank = 0;
    bool gives = true;
    bool has_members = false;
  };
  using Offers = std::span<Offer>;

  // Connected nodes, with the offers that are still open, in the order of the problem.
  struct Region {
    Nodes nodes;
    Offers offers;
  };

  Offers collect_offers(const Problem& problem);
  void report(const Problem& problem, Solution& solution) const;

  void settle(Region region);
  void try_rank(Region region, Rank price);
  void share_one_rank(Region region, Sum demand);
  bool can_route(Region region, const WaterLevel<Sum>& level);
  void round(Region region, const WaterLevel<Sum>& level, Sum demand);
  void round_members(Region region, const WaterLevel<Sum>& level, Sum demand);
  Offers list_fractions(bool giving);
  void offer_fractions(Region region, bool giving, Sum demand);
  void split(Region region);

  const Problem* problem_ = nullptr;
  Graph<Scaled> graph_;
  Router<Scaled> router_{graph_};
  std::vector<NodeIndex> nodes_;
  std::vector<Offer> offers_;
  std::vector<Region> unsettled_;
  std::vector<Sum> supplied_;  // By party, then by pool.

  // By node. Offers add up here first, which is cheaper than in the wider numbers of the graph.
  std::vector<Sum> pending_;  // 0 between steps.
  std::vector<Scaled> trial_supply_;

  std::vector<Offer> unsorted_offers_;
  std::vector<uint32_t> part_ends_;

  std::vector<Fractions> fractions_;
  OddThousandths odd_thousandths_;
  std::deque<std::vector<Offer>> listed_fractions_;
};

template <class Sum>
void Market<Sum>::solve(const Problem& problem, Wide rate_bound, Solution& solution) {
  problem_ = &problem;
  graph_.reset(problem, rate_bound);
  nodes_.resize(problem.nodes.size());
  std::iota(nodes_.begin(), nodes_.end(), 0);
  pending_.resize(problem.nodes.size());
  trial_supply_.resize(problem.nodes.size());
  supplied_.assign(problem.parties.size() + problem.nodes.size(), 0);

  split({nodes_, collect_offers(problem)});
  while (!unsettled_.empty()) {
    const Region region = unsettled_.back();
    unsettled_.pop_back();
    settle(region);
  }
  report(problem, solution);
  listed_fractions_.clear();
}

template <class Sum>
auto Market<Sum>::collect_offers(const Problem& problem) -> Offers {
  offers_.resize(std::max(offers_.size(), problem.parties.size() + 2 * problem.nodes.size()));
  size_t count = 0;
  const auto add = [&](const Offer& offer) {
    assert(0 <= offer.limit && offer.limit <= offer.weight);
    pending_[offer.node] -= offer.limit * !offer.gives;
    offers_[count] = offer;
    count += offer.limit > 0;
  };

  uint32_t account = 0;
  for (const Party& party : problem.parties) {
    const Tier tier = tier_of(party.role);
    add({static_cast<Sum>(party.limit), static_cast<Sum>(party.weight), party.node, account++,
         rank_of(tier, party.priority), gives(tier), party.members != nullptr});
  }
  for (const NodeIndex node : nodes_) {
    const auto capacity = static_cast<Sum>(problem.nodes[node].capacity);
    const auto level = static_cast<Sum>(problem.nodes[node].level);
    add({capacity - level, capacity, node, account, rank_of(Tier::pool_taking), false});
    add({level, capacity, node, account++, rank_of(Tier::pool_giving), true});
    graph_.excess(node) = std::exchange(pending_[node], 0);
  }
  return std::span(offers_).first(count);
}

template <class Sum>
void Market<Sum>::report(const Problem& problem, Solution& solution) const {
  auto supplied = supplied_.begin();
  for (size_t index = 0; index < problem.parties.size(); ++index) {
    const Party& party = problem.parties[index];
    const Sum amount = *supplied++;
    solution.parties[index] = gives(party.role) ? amount : party.limit - amount;
  }
  for (size_t index = 0; index < problem.nodes.size(); ++index) {
    const Node& node = problem.nodes[index];
    solution.pools[index] = node.capacity - node.level - *supplied++;
  }
  for (size_t index = 0; index < problem.contacts.size(); ++index) {
    solution.contacts[index] = static_cast<Wide>(graph_.flow(index));
  }
}

template <class Sum>
void Market<Sum>::settle(Region region) {
  Sum demand = 0;
  for (const NodeIndex node : region.nodes) demand -= static_cast<Sum>(graph_.excess(node));
  assert(demand >= 0);
  if (demand == 0) {
    router_.route(region.nodes);
    assert(graph_.mark_surplus(region.nodes) == 0);
    return;
  }

  Rank lowest = region.offers.front().rank;
  Rank highest = lowest;
  for (const Offer& offer : region.offers) {
    lowest = std::min(lowest, offer.rank);
    highest = std::max(highest, offer.rank);
  }
  if (lowest == highest) {
    share_one_rank(region, demand);
  } else {
    try_rank(region, std::midpoint(highest, lowest));
  }
}

// Closes the offers below `price` where there is no surplus, as accepted, and the others where
// there is one, as declined.
template <class Sum>
void Market<Sum>::try_rank(Region region, Rank price) {
  for (const Offer& offer : region.offers)
    pending_[offer.node] += offer.limit * (offer.rank < price);
  for (const NodeIndex node : region.nodes) graph_.excess(node) += pending_[node];
  router_.route(region.nodes);
  const size_t surplus_nodes = graph_.mark_surplus(region.nodes);
  for (const NodeIndex node : region.nodes) {
    graph_.excess(node) -= std::exchange(pending_[node], 0) * graph_.has_surplus(node);
  }

  size_t open = 0;
  for (const Offer& offer : region.offers) {
    const bool tried = offer.rank < price;
    const bool surplus = graph_.has_surplus(offer.node);
    supplied_[offer.account] += offer.limit * (tried & !surplus);
    region.offers[open] = offer;
    open += tried == surplus;
  }
  region.offers = region.offers.first(open);

  if (surplus_nodes == 0 || surplus_nodes == region.nodes.size()) {
    unsettled_.push_back(region);
  } else {
    split(region);
  }
}

// Tries the water level that would be fair if no contact were in the way.
template <class Sum>
void Market<Sum>::share_one_rank(Region region, Sum demand) {
  Sum limit = 0;
  Sum weight = 0;
  for (const Offer& offer : region.offers) {
    limit += offer.limit;
    weight += offer.weight;
  }
  const Sum moved = region.offers.front().gives ? demand : limit - demand;
  const auto level = find_water_level<Sum>({moved, weight}, region.offers);
  if (region.nodes.size() > 1 && !can_route(region, level)) {
    split(region);
  } else if (std::ranges::any_of(region.offers, &Offer::has_members)) {
    round_members(region, level, demand);
  } else {
    round(region, level, demand);
  }
}

// Routes the exact shares, in a unit that makes them whole. It closes no offer, but leaves the
// surplus marked.
template <class Sum>
bool Market<Sum>::can_route(Region region, const WaterLevel<Sum>& level) {
  for (const NodeIndex node : region.nodes) trial_supply_[node] = 0;
  for (const Offer& offer : region.offers) {
    const Scaled share = level.scaled_share(offer);
    trial_supply_[offer.node] += offer.gives ? share : Scaled{offer.limit} * level.weight - share;
  }
  graph_.scale_up(region.nodes, level.weight);
  for (const NodeIndex node : region.nodes) graph_.excess(node) += trial_supply_[node];
  router_.route(region.nodes);
  const bool routed = graph_.mark_surplus(region.nodes) == 0;
  for (const NodeIndex node : region.nodes) graph_.excess(node) -= trial_supply_[node];
  graph_.scale_down(region.nodes, level.weight);
  return routed;
}

// Accepts the whole thousandths of each share. The odd ones are a market again: each fraction
// becomes an offer of one thousandth, ranked by position as if that were its priority.
template <class Sum>
void Market<Sum>::round(Region region, const WaterLevel<Sum>& level, Sum demand) {
  const bool giving = region.offers.front().gives;
  const ShareRounder round_down(level);
  Rank fractions = 0;
  for (const Offer& offer : region.offers) {
    const auto [whole, has_fraction] = round_down(offer);
    const Sum certain = giving ? whole : offer.limit - whole - has_fraction;
    supplied_[offer.account] += certain;
    pending_[offer.node] += certain;
    demand -= certain;
    region.offers[fractions] = {1, 1, offer.node, offer.account, giving ? fractions : -fractions};
    fractions += has_fraction;
  }
  region.offers = region.offers.first(fractions);
  for (const NodeIndex node : region.nodes) graph_.excess(node) += std::exchange(pending_[node], 0);

  offer_fractions(region, giving, demand);
}

// Mostly no contact is in the way, and the first guess is right.
template <class Sum>
void Market<Sum>::offer_fractions(Region region, bool giving, Sum demand) {
  const Rank lowest = giving ? 0 : 1 - static_cast<Rank>(region.offers.size());
  try_rank(region, lowest + static_cast<Rank>(demand));
}

// The same as `round`, but it tries the first guess on whole parties. It lists their members only
// if a contact is in the way.
template <class Sum>
void Market<Sum>::round_members(Region region, const WaterLevel<Sum>& level, Sum demand) {
  const bool giving = region.offers.front().gives;
  const ShareRounder round_down(level);
  Sum fractions = 0;
  fractions_.clear();
  for (const Offer& offer : region.offers) {
    const Party& party = problem_->parties[offer.account];
    const auto [whole, has_fraction] = round_down(offer);
    const Members::Rounded rounded = offer.has_members && whole < offer.limit
                                         ? party.members->round_down({level.amount, level.weight})
                                         : Members::Rounded{whole, has_fraction};
    const auto certain =
        static_cast<Sum>(giving ? rounded.whole : offer.limit - rounded.whole - rounded.fractions);
    supplied_[offer.account] += certain;
    graph_.excess(offer.node) += certain;
    demand -= certain;
    fractions += rounded.fractions;
    if (rounded.fractions > 0)
      fractions_.push_back({party.members, party.position, rounded.fractions, offer.account});
  }
  odd_thousandths_.pick(fractions_, static_cast<size_t>(giving ? demand : fractions - demand));

  const auto accept = [&](int sign) {
    for (const Fractions& each : fractions_) {
      const Sum amount = sign * static_cast<Sum>(giving ? each.picked : each.count - each.picked);
      supplied_[each.party] += amount;
      graph_.excess(problem_->parties[each.party].node) += amount;
    }
  };
  accept(1);
  router_.route(region.nodes);
  if (graph_.mark_surplus(region.nodes) == 0) return;
  accept(-1);
  offer_fractions({region.nodes, list_fractions(giving)}, giving, demand);
}

template <class Sum>
auto Market<Sum>::list_fractions(bool giving) -> Offers {
  std::vector<std::pair<Position, uint32_t>> all;
  for (const Fractions& each : fractions_) {
    for (size_t index = 0; index < each.count; ++index)
      all.emplace_back(each.at(index), each.party);
  }
  std::ranges::sort(all);
  std::vector<Offer>& offers = listed_fractions_.emplace_back();
  offers.reserve(all.size());
  for (Rank rank = 0; const auto& [position, party] : all) {
    offers.push_back({1, 1, problem_->parties[party].node, party, giving ? rank : -rank});
    ++rank;
  }
  return offers;
}

// Cuts a region around its surplus, and deals its offers out to the parts.
template <class Sum>
void Market<Sum>::split(Region region) {
  const std::span<const Nodes> parts = graph_.split(region.nodes);
  if (parts.size() == 1) {
    unsettled_.push_back(region);
    return;
  }

  part_ends_.assign(parts.size(), 0);
  for (const Offer& offer : region.offers) ++part_ends_[graph_.part_of(offer.node)];
  uint32_t first = 0;
  for (size_t part = 0; part < parts.size(); ++part) {
    const uint32_t count = std::exchange(part_ends_[part], first);
    unsettled_.push_back({parts[part], region.offers.subspan(first, count)});
    first += count;
  }
  unsorted_offers_.assign(region.offers.begin(), region.offers.end());
  for (const Offer& offer : unsorted_offers_) {
    region.offers[part_ends_[graph_.part_of(offer.node)]++] = offer;
  }
}

}  // namespace busbar::flow

#include "server/simulation/tick/shortfalls.hpp"

#include <algorithm>

#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/networks.hpp"

namespace busbar {
namespace {

constexpr uint32_t no_end = std::numeric_limits<uint32_t>::max();

// Reads the shortfalls off a solved island. A zone is the consumers' side of a minimum cut, so it
// is the same whichever way the solver has routed the flow.
class ShortfallFinder {
 public:
  ShortfallFinder(World& world, const Island& island, std::span<const CohortParty> cohorts)
      : world_(world),
        island_(island),
        cohorts_(cohorts),
        problem_(world.islands.problem),
        solution_(world.islands.solution),
        nodes_(world.islands.shortfall_nodes),
        next_ends_(world.islands.next_ends),
        queue_(world.islands.node_queue) {}

  void find(Shortfalls& found) {
    read_nodes();
    mark(&ShortfallNode::is_starved, [&](End end) { return has_room_towards(end); });
    mark(&ShortfallNode::has_spare,
         [&](End end) { return leads_towards(end ^ 1U) && !nodes_[node_at(end)].is_starved; });
    name_zones();
    find_full_borders(found);
    find_thin_contacts(found);
    find_starved(found);
  }

 private:
  // Twice a contact's index for its `from`, and one more for its `to`.
  using End = uint32_t;
  using Kind = Shortfall::Kind;

  [[nodiscard]] flow::NodeIndex node_at(End end) const {
    return end % 2 == 0 ? problem_.contacts[end / 2].from : problem_.contacts[end / 2].to;
  }
  [[nodiscard]] bool leads_towards(End end) const {
    return end % 2 == 1 || problem_.contacts[end / 2].both_ways;
  }
  [[nodiscard]] bool has_room_towards(End end) const {
    const Wide carried = solution_.contacts[end / 2];
    return (end % 2 == 1 ? carried : -carried) <
           (leads_towards(end) ? problem_.contacts[end / 2].rate : 0);
  }

  [[nodiscard]] Wide unmoved(size_t party) const {
    if (problem_.parties[party].weight == 0) return 0;
    return wanted_by(world_, island_, cohorts_, party) - solution_.parties[party];
  }
  [[nodiscard]] bool is_at_limit(size_t party) const {
    return solution_.parties[party] == problem_.parties[party].limit;
  }
  [[nodiscard]] bool is_starved(size_t party) const {
    return problem_.parties[party].role == flow::PartyRole::consumer && !is_at_limit(party);
  }

  [[nodiscard]] Shortfall shortfall_of(size_t party, Kind kind, Wide amount) const {
    const flow::Party& ours = problem_.parties[party];
    Shortfall shortfall{amount, ours.position, no_cohort, nodes_[ours.node].zone, 0, kind};
    if (party < island_.owners.size()) {
      const PartyOwner& owner = island_.owners[party];
      shortfall.resource =
          world_.type(world_.machines[owner.machine].type).ports[owner.port].resource;
    } else {
      shortfall.cohort = cohorts_[party - island_.owners.size()].cohort();
      shortfall.resource = conduit_of(world_, island_.networks[ours.node]).resource;
    }
    return shortfall;
  }

  void read_nodes() {
    nodes_.assign(problem_.nodes.size(), {.first_end = no_end, .zone = no_end});
    next_ends_.resize(2 * problem_.contacts.size());
    for (End end = 0; end < next_ends_.size(); ++end)
      next_ends_[end] = std::exchange(nodes_[node_at(end)].first_end, end);
    for (size_t node = 0; node < nodes_.size(); ++node)
      nodes_[node].has_spare = problem_.nodes[node].level + solution_.pools[node] > 0;

    for (size_t party = 0; party < problem_.parties.size(); ++party) {
      const flow::PartyRole role = problem_.parties[party].role;
      ShortfallNode& node = nodes_[problem_.parties[party].node];
      if (gives(role)) {
        node.has_spare |= unmoved(party) > 0;
      } else if (role != flow::PartyRole::consumer) {
        node.has_spare |= solution_.parties[party] > 0;
      } else if (is_starved(party)) {
        node.is_starved = true;
        node.lack += unmoved(party);
        node.resource = shortfall_of(party, Kind::starved, 0).resource;
      }
    }
  }

  // Calls `enter(end, node)` with the near end and the far node of each contact of each node in the
  // queue, and queues that node if it says so.
  void search(const auto& enter) {
    for (size_t next = 0; next < queue_.size(); ++next) {
      for (End end = nodes_[queue_[next]].first_end; end != no_end; end = next_ends_[end]) {
        if (enter(end, nodes_[node_at(end ^ 1U)])) queue_.push_back(node_at(end ^ 1U));
      }
    }
    queue_.clear();
  }

  // Spreads a flag from the nodes that have it, through the ends for which `passes(end)`.
  void mark(bool ShortfallNode::* flag, const auto& passes) {
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].*flag) queue_.push_back(node);
    }
    search([&](End end, ShortfallNode& there) {
      return passes(end) && !std::exchange(there.*flag, true);
    });
  }

  void name_zones() {
    for (uint32_t zone = 0; zone < nodes_.size(); ++zone) {
      if (nodes_[zone].lack == 0 || nodes_[zone].zone != no_end) continue;
      nodes_[zone].zone = zone;
      queue_.push_back(zone);
      search([&](End /*any*/, ShortfallNode& there) {
        if (!there.is_starved || there.zone != no_end) return false;
        there.zone = zone;
        nodes_[zone].lack += there.lack;
        return true;
      });
    }
  }

  void find_full_borders(Shortfalls& found) {
    for (End end = 0; end < next_ends_.size(); ++end) {
      const ShortfallNode& inside = nodes_[node_at(end)];
      const ShortfallNode& outside = nodes_[node_at(end ^ 1U)];
      if (!inside.is_starved || outside.is_starved || !outside.has_spare || !leads_towards(end))
        continue;
      ShortfallNode& zone = nodes_[inside.zone];
      zone.curable = zone.lack;
      found.push_back({zone.lack, island_.places[end / 2], no_cohort, inside.zone, zone.resource,
                       Kind::full_border});
    }
  }

  void find_thin_contacts(Shortfalls& found) {
    for (size_t party = 0; party < problem_.parties.size(); ++party) {
      const flow::Party& ours = problem_.parties[party];
      const Wide more = is_at_limit(party) ? unmoved(party) : 0;
      if (more == 0) continue;
      if (ours.role == flow::PartyRole::consumer) {
        found.push_back(shortfall_of(party, Kind::thin_intake, more));
      } else if (gives(ours.role) && nodes_[ours.node].is_starved) {
        ShortfallNode& zone = nodes_[nodes_[ours.node].zone];
        zone.curable = std::min(zone.curable + more, zone.lack);
        found.push_back(shortfall_of(party, Kind::thin_outlet, zone.lack));
      }
    }
  }

  void find_starved(Shortfalls& found) {
    for (size_t party = 0; party < problem_.parties.size(); ++party) {
      if (!is_starved(party)) continue;
      const ShortfallNode& zone = nodes_[nodes_[problem_.parties[party].node].zone];
      found.push_back(shortfall_of(party, Kind::starved, zone.lack - zone.curable));
    }
  }

  const World& world_;
  const Island& island_;
  std::span<const CohortParty> cohorts_;
  const flow::Problem& problem_;
  const flow::Solution& solution_;
  std::vector<ShortfallNode>& nodes_;
  std::vector<End>& next_ends_;
  std::vector<flow::NodeIndex>& queue_;
};

}  // namespace

// A headroom that does not hold a machine back may drift while the island sleeps, and that must not
// show. So the machine then counts with its whole pace.
Wide wanted_by(const World& world, const Island& island, std::span<const CohortParty> cohorts,
               size_t party) {
  const Wide moved = world.islands.solution.parties[party];
  if (party < island.owners.size())
    return moved == island.owners[party].headroom ? moved : island.owners[party].pace;
  const Cohort& cohort = world.islands.cohorts[cohorts[party - island.owners.size()].cohort()];
  if (cohort.key.kind != Kind::storage) return sum_of_paces(world, cohort);
  const flow::Party& storages = world.islands.problem.parties[party];
  if (moved == storages.limit && moved < storages.weight) return moved;
  return Wide{rate_of(world.type(cohort.key.type).ports[0], {}, gives(storages.role))} *
         cohort.size();
}

void note_shortfalls(World& world, Island& island, std::span<const CohortParty> cohorts) {
  Slab<Shortfalls>& all = world.islands.shortfalls;
  if (std::ranges::all_of(world.islands.unmet, [](Wide unmet) { return unmet == 0; })) {
    if (island.shortfalls != no_shortfalls)
      all.release(std::exchange(island.shortfalls, no_shortfalls));
    return;
  }
  if (island.shortfalls == no_shortfalls) island.shortfalls = all.allocate();
  all[island.shortfalls].clear();
  ShortfallFinder(world, island, cohorts).find(all[island.shortfalls]);
}

}  // namespace busbar

#include "server/simulation/tick/bottleneck.hpp"

#include <algorithm>

namespace busbar {
namespace {

using flow::NodeIndex;

NodeIndex other_end(const flow::Contact& contact, NodeIndex node) {
  return contact.from == node ? contact.to : contact.from;
}

bool leads_from(const flow::Contact& contact, NodeIndex node) {
  return contact.from == node || contact.both_ways;
}

// Whether more could go from `node` to the other end, or less come from there.
bool has_room_from(const SolvedFlow& flow, uint32_t index, NodeIndex node) {
  const flow::Contact& contact = flow.problem.contacts[index];
  const Wide carried = flow.solution.contacts[index];
  return (contact.from == node ? carried : -carried) <
         (leads_from(contact, node) ? contact.rate : 0);
}

// Grows `nodes` from its entry `first` on, over each contact that `may_cross(contact, here,
// there)`.
template <typename MayCross>
void spread(const SolvedFlow& flow, std::vector<NodeIndex>& nodes, size_t first,
            std::vector<bool>& marked, MayCross may_cross) {
  for (size_t next = first; next < nodes.size(); ++next) {
    const NodeIndex here = nodes[next];
    for (const uint32_t contact : flow.contacts_at[here]) {
      const NodeIndex there = other_end(flow.problem.contacts[contact], here);
      if (marked[there] || !may_cross(contact, here, there)) continue;
      marked[there] = true;
      nodes.push_back(there);
    }
  }
}

// Whether `party` would move more if it stood at `node`.
bool is_better_off_at(const SolvedFlow& flow, uint32_t party, NodeIndex node) {
  const flow::Party& ours = flow.problem.parties[party];
  const auto [capacity, level] = flow.problem.nodes[node];
  const Wide level_after = level + flow.solution.pools[node];
  if (gives(ours.role) ? level_after < capacity : level_after > 0) return true;

  return std::ranges::any_of(flow.parties_at[node], [&](uint32_t index) {
    const flow::Party& theirs = flow.problem.parties[index];
    const Wide moved = flow.solution.parties[index];
    if (gives(theirs.role) != gives(ours.role)) return moved < theirs.limit;
    if (moved == 0) return false;
    if (theirs.role != ours.role) return true;
    if (theirs.priority != ours.priority) return theirs.priority < ours.priority;
    // A larger share, by more than rounding.
    return Wide{moved - 1} * ours.weight >= Wide{flow.solution.parties[party] + 1} * theirs.weight;
  });
}

// `near` is the nodes that the party reaches through contacts with room.
std::optional<uint32_t> find_full_contact(const SolvedFlow& flow, uint32_t party,
                                          const std::vector<NodeIndex>& near,
                                          std::vector<bool>& marked) {
  const bool giving = gives(flow.problem.parties[party].role);
  const auto leads_on = [&](uint32_t contact, NodeIndex here, NodeIndex there) {
    const NodeIndex source = giving ? here : there;
    return leads_from(flow.problem.contacts[contact], source) ||
           has_room_from(flow, contact, source);
  };
  for (const NodeIndex here : near) {
    for (const uint32_t contact : flow.contacts_at[here]) {
      const NodeIndex there = other_end(flow.problem.contacts[contact], here);
      if (marked[there] || !leads_on(contact, here, there)) continue;
      marked[there] = true;
      std::vector<NodeIndex> beyond{there};
      spread(flow, beyond, 0, marked, leads_on);
      if (std::ranges::any_of(
              beyond, [&](NodeIndex node) { return is_better_off_at(flow, party, node); })) {
        return contact;
      }
    }
  }
  return std::nullopt;
}

std::optional<uint32_t> find_higher_priority(const SolvedFlow& flow, const flow::Party& ours,
                                             const std::vector<NodeIndex>& near) {
  std::optional<uint32_t> largest;
  for (const NodeIndex node : near) {
    for (const uint32_t index : flow.parties_at[node]) {
      const flow::Party& theirs = flow.problem.parties[index];
      if (theirs.role == ours.role && theirs.priority > ours.priority &&
          flow.solution.parties[index] > (largest ? flow.solution.parties[*largest] : 0)) {
        largest = index;
      }
    }
  }
  return largest;
}

Wide unmet_in_layer(const SolvedFlow& flow, const flow::Party& ours) {
  std::vector<bool> marked(flow.problem.nodes.size());
  marked[ours.node] = true;
  std::vector<NodeIndex> layer{ours.node};
  spread(flow, layer, 0, marked, [](uint32_t, NodeIndex, NodeIndex) { return true; });
  Wide unmet = 0;
  for (const NodeIndex node : layer) {
    for (const uint32_t index : flow.parties_at[node]) {
      const flow::Party& theirs = flow.problem.parties[index];
      if (theirs.role == ours.role) unmet += theirs.limit - flow.solution.parties[index];
    }
  }
  return unmet;
}

}  // namespace

SolvedFlow::SolvedFlow(const flow::Problem& solved_problem, const flow::Solution& its_solution)
    : problem(solved_problem),
      solution(its_solution),
      parties_at(problem.nodes.size()),
      contacts_at(problem.nodes.size()) {
  for (uint32_t i = 0; i < problem.parties.size(); ++i) {
    if (problem.parties[i].weight > 0) parties_at[problem.parties[i].node].push_back(i);
  }
  for (uint32_t i = 0; i < problem.contacts.size(); ++i) {
    contacts_at[problem.contacts[i].from].push_back(i);
    contacts_at[problem.contacts[i].to].push_back(i);
  }
}

Bottleneck find_bottleneck(const SolvedFlow& flow, uint32_t party) {
  const flow::Party& ours = flow.problem.parties[party];
  std::vector<bool> marked(flow.problem.nodes.size());
  marked[ours.node] = true;
  std::vector<NodeIndex> near{ours.node};
  spread(flow, near, 0, marked, [&](uint32_t contact, NodeIndex here, NodeIndex there) {
    return has_room_from(flow, contact, gives(ours.role) ? here : there);
  });

  Bottleneck found{.full_contact = find_full_contact(flow, party, near, marked),
                   .unmet = unmet_in_layer(flow, ours)};
  if (!found.full_contact) found.outranked_by = find_higher_priority(flow, ours, near);
  return found;
}

void collect_upstream(const SolvedFlow& flow, NodeIndex start, std::vector<bool>& marked,
                      std::vector<NodeIndex>& nodes) {
  if (marked[start]) return;
  marked[start] = true;
  nodes.push_back(start);
  spread(flow, nodes, nodes.size() - 1, marked, [&](uint32_t contact, NodeIndex, NodeIndex there) {
    return leads_from(flow.problem.contacts[contact], there);
  });
}

}  // namespace busbar

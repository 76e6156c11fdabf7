#pragma once

// Reads off a solved flow problem what holds one party back.

#include <cstdint>
#include <optional>
#include <vector>

#include "server/simulation/flow/problem.hpp"

namespace busbar {

// A problem with its solution, indexed by node.
struct SolvedFlow {
  SolvedFlow(const flow::Problem& solved_problem, const flow::Solution& its_solution);

  const flow::Problem& problem;
  const flow::Solution& solution;
  std::vector<std::vector<uint32_t>> parties_at;
  std::vector<std::vector<uint32_t>> contacts_at;
};

// For a party that moves less than its limit. At most one of the two is set.
struct Bottleneck {
  std::optional<uint32_t> full_contact;  // Beyond it there is more to be had.
  std::optional<uint32_t> outranked_by;  // The largest party of a higher priority in its way.
  Wide unmet = 0;  // What all parties of its role, in its layer of the island, are short of.
};

Bottleneck find_bottleneck(const SolvedFlow& flow, uint32_t party);

// Appends the nodes that could send to `start` were no contact full, and marks them. It does not
// pass through nodes that are marked already.
void collect_upstream(const SolvedFlow& flow, flow::NodeIndex start, std::vector<bool>& marked,
                      std::vector<flow::NodeIndex>& nodes);

}  // namespace busbar

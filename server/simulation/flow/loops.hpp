#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/simulation/flow/problem.hpp"

namespace busbar::flow {

// Takes out of a routing all that only goes round in circles. Each node's balance stays as it is,
// and no contact carries more than before, or the other way.
//
// A depth-first search follows the flow. When it meets its own path, it lowers that loop until a
// contact of it is idle, and backs up to there.
class LoopRemover {
 public:
  // `carried` is by contact, as in a `Solution`.
  void remove_loops(const Problem& problem, std::span<Wide> carried);

 private:
  static constexpr uint32_t none = UINT32_MAX;

  // A contact, in the direction of its flow.
  struct Outlet {
    Wide amount = 0;
    NodeIndex to = 0;
    uint32_t next = none;  // Of the same node.
  };

  struct Visit {
    uint32_t outlet = none;  // The first that may still lead into a loop.
    uint32_t depth = none;   // Its place in `path_`.
  };

  void search_from(NodeIndex start);
  void enter(NodeIndex node);
  void back_up_to(size_t length);
  void cancel_loop(size_t first);

  std::vector<Outlet> outlets_;  // By contact.
  std::vector<Visit> visits_;    // By node.
  std::vector<NodeIndex> path_;
};

}  // namespace busbar::flow

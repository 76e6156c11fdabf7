#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/cluster/scribe.hpp"

namespace busbar::test {

inline constexpr size_t source = 0;
inline constexpr size_t target = 1;
inline constexpr size_t bystander = 2;

struct Step {
  std::string name;
  size_t at;  // The node that takes it.
};

// In their order.
const std::vector<Step>& steps();

// A cluster under load, whose move of the default world has halted at a step. The bystander's
// console waits for it.
struct HaltedMove {
  HaltedMove(std::string_view step_name, int lease_seconds);

  Process& halted() { return cluster[step.at].process(); }
  bool await_success() { return cluster[bystander].process().read_line().contains(R"("ok":true)"); }
  // Also stops the nodes.
  void expect_everything_at(size_t owner);

  Step step;
  Cluster cluster;
  std::optional<Bots> bots;
  std::optional<Scribe> scribe;
};

}  // namespace busbar::test

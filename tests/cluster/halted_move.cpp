#include "tests/cluster/halted_move.hpp"

#include <gtest/gtest.h>

namespace busbar::test {

const std::vector<Step>& steps() {
  static const std::vector<Step> all{
      {"announced", source}, {"received", target},    {"copied", source},
      {"stopped", source},   {"complete", target},    {"verified", source},
      {"given_up", source},  {"handed_over", source}, {"owner", target}};
  return all;
}

HaltedMove::HaltedMove(std::string_view step_name, int lease_seconds)
    : step(*std::ranges::find(steps(), step_name, &Step::name)) {
  cluster.config().cluster = "lease_seconds = " + std::to_string(lease_seconds);
  std::array<Cluster::Environment, Cluster::size> environments;
  environments.at(step.at) = {"BUSBAR_TEST_HALT_AT=" + step.name};
  cluster.start_all(environments);
  bots.emplace(cluster[bystander], 120);
  scribe.emplace(cluster);
  cluster[bystander].process().write("world move world n1\n");
  halted().await_log("halting at the step");
  halted().await_halt();
}

void HaltedMove::expect_everything_at(size_t owner) {
  EXPECT_EQ(cluster.sole_owner(), owner);
  scribe->await_more_edits();
  scribe->expect_all_at(cluster[owner]);
  cluster[owner].command("audit");
  await_that("the other copy is gone", [&] { return !cluster.has_copy(source + target - owner); });
  cluster.stop_all();
}

}  // namespace busbar::test

#include <gtest/gtest.h>

#include "server/simulation/edit_grammar.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar {
namespace {

TEST(ReleasedRules, ATransformerFeedsItselfUntilTheJournalHasBeenReplayed) {
  Simulation world(std::make_shared<const Content>(default_content()));
  const auto charge = [&] { return to_string(world.property({}, "stored").value()); };
  const auto run_until = [&](Tick last) {
    while (world.tick() < last) world.advance(last);
  };
  world.follow_rules(1);
  Editor host{.trust = Trust::host};
  for (const char* line : {"setblock 0 0 0 battery stored=10000", "setblock 1 0 0 transformer"})
    world.apply(host, parse_edit(line).value()).value();
  run_until(11);
  EXPECT_EQ(charge(), "9250.000");

  world.follow_rules(rules_version);
  run_until(1000);
  EXPECT_EQ(charge(), "9250.000");
}

}  // namespace
}  // namespace busbar

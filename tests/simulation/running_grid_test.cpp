// Islands and cohorts are patched as a grid is edited. Whatever came before, each amount must be
// that of a problem built from scratch. --gtest_random_seed=N tries other grids.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/figures.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"
#include "tests/simulation/kit/twins.hpp"
#include "tests/simulation/oracles.hpp"

namespace busbar {
namespace {

using testing::IsEmpty;

constexpr Box arena{{-9, 0, -4}, {8, 1, 4}};

class RunningGrids : public testing::TestWithParam<int> {
 protected:
  void build(std::initializer_list<Inspected*> worlds) {
    const Inspected& world = **worlds.begin();
    for (const RandomEdit& edit : has_poles ? random.base(world) : random.grid(world))
      apply(edit, worlds);
  }

  void apply(const RandomEdit& edit, std::initializer_list<Inspected*> worlds) {
    script += edit.command + "\n";
    for (Inspected* world : worlds) {
      // Cohorts of like machines then form in so small a grid too.
      (*world)->islands.min_uniform = 2 + seed % 5;
      edit.apply(*world);
      world->unload_unused();
      ASSERT_THAT(world->validate(), IsEmpty()) << script;
    }
  }

  void edit(std::initializer_list<Inspected*> worlds) {
    const Inspected& world = **worlds.begin();
    for (int64_t edits = random.below(4); edits > 0; --edits)
      apply(has_poles ? random.on_base(world) : random.on_grid(world), worlds);
  }

  void run(Tick ticks, std::initializer_list<Inspected*> worlds) {
    apply({fmt::format("tick step {}", ticks), [=](Inspected& world) { step(world, ticks); }},
          worlds);
  }

  uint64_t seed = GetParam() + uint64_t{1000} * GTEST_FLAG_GET(random_seed);
  std::shared_ptr<const Content> pack =
      std::array{small_pack, large_pack, small_pack, extreme_pack}[seed % 4]();
  bool has_poles = GetParam() >= 8;  // Otherwise rows of cable serve its machines.
  RandomEdits random{seed, arena};
  std::string script;  // What has been done, for `busbar run`.
};

INSTANTIATE_TEST_SUITE_P(, RunningGrids, testing::Range(0, 12));

TEST_P(RunningGrids, FlowAsIfBuiltFromScratch) {
  SavedWorld saved(*pack);
  build({&*saved});
  Census census;
  for (int i = 0; i < 150; ++i) {
    (*saved)->sleep = seed % 3 != 0;
    edit({&*saved});
    if (random.below(5) == 0) run(random.below(30), {&*saved});
    saved.commit();
    if (random.below(30) == 0) saved.save();
    if (random.below(30) == 0) saved.recover();
    script += "tick step\n";
    ASSERT_THAT(step_and_check_flows(*saved, arena, Against::rebuilt_problem, census), IsEmpty())
        << script;
  }
  EXPECT_TRUE(!has_poles || census.of("a pole serves a machine") > 1000);
}

TEST_P(RunningGrids, AreTheSameAsleepAsAwakeAndRestarted) {
  Inspected sleeper(pack);
  SavedWorld waker(*pack);
  build({&sleeper, &*waker});
  for (int i = 0; i < 60; ++i) {
    edit({&sleeper, &*waker});
    waker.commit();
    if (random.below(5) == 0) {
      waker.save();
      waker.recover();
    }
    (*waker)->sleep = false;
    run(1 + random.below(random.below(3) == 0 ? 80 : 3), {&sleeper, &*waker});
    ASSERT_TRUE(are_twins(sleeper, *waker, arena)) << script;
  }
}

TEST_P(RunningGrids, AreSavedAsOfOneMomentWhileTheyRunOn) {
  SavedWorld saved(*pack);
  build({&*saved});
  for (int round = 0; round < 3; ++round) {
    run(1 + random.below(9), {&*saved});
    const uint64_t moment = hash(*saved);
    saved.save_slowly([&] {
      if (random.below(3) == 0) edit({&*saved});
      run(random.below(2), {&*saved});
    });
    saved.recover();
    ASSERT_EQ(hash(*saved), moment) << script;
  }
}

}  // namespace

}  // namespace busbar

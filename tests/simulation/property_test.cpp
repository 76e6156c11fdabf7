// Random worlds against the oracles, and against twins that must not differ from them.
// --gtest_random_seed=N tries other worlds.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "server/simulation/chunks/digest.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/state/blocks.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"
#include "tests/simulation/kit/twins.hpp"
#include "tests/simulation/oracles.hpp"

namespace busbar {
namespace {

using testing::IsEmpty;

void run_batch(Inspected& world, const RandomEdit& edit) {
  edit.apply(world);
  world.unload_unused();
  ASSERT_THAT(world.validate(), IsEmpty()) << "after " << edit.command;
}

struct Setting {
  std::string name;
  std::shared_ptr<const Content> (*pack)();
  Position corner;  // Arenas end here, and reach over chunk borders.
};

void PrintTo(const Setting& setting, std::ostream* out) { *out << setting.name; }

class RandomWorlds : public testing::TestWithParam<Setting> {
 protected:
  // Starts over with a new seed, in an arena of that size.
  RandomEdits begin(uint64_t seed, Position size) {
    seed += uint64_t{1000} * GTEST_FLAG_GET(random_seed);
    script = fmt::format("# seed {}\n", seed);
    arena = {GetParam().corner + Position{1 - size.x, 1 - size.y, 1 - size.z}, GetParam().corner};
    return {seed, arena};
  }

  void apply(const RandomEdit& edit, std::initializer_list<Inspected*> worlds) {
    script += edit.command + "\n";
    for (Inspected* world : worlds) run_batch(*world, edit);
  }

  void run(Tick ticks, std::initializer_list<Inspected*> worlds) {
    apply({fmt::format("tick step {}", ticks), [=](Inspected& world) { step(world, ticks); }},
          worlds);
  }

  // Fills the arena, and links some of its conduits.
  void build(RandomEdits& random, std::initializer_list<Inspected*> worlds) {
    for (const RandomEdit& edit : random.factory(**worlds.begin())) apply(edit, worlds);
    for (const RandomEdit& edit : random.wiring(**worlds.begin())) apply(edit, worlds);
  }

  void check_flows(RandomEdits& random, int ticks, Against against) {
    Inspected world(pack);
    build(random, {&world});
    if (random.below(2) == 0) apply(random.diode(), {&world});
    for (int i = 0; i < ticks; ++i) {
      script += "tick step\n";
      ASSERT_THAT(step_and_check_flows(world, arena, against, census), IsEmpty()) << script;
      if (random.below(2) == 0) run(random.below(20), {&world});
      if (random.below(4) != 0) apply(random.any_or_revert(world), {&world});
    }
  }

  std::shared_ptr<const Content> pack = GetParam().pack();
  Box arena;
  Census census;
  std::string script;  // What has been done, for `busbar run`.
};

INSTANTIATE_TEST_SUITE_P(
    , RandomWorlds,
    testing::Values(Setting{"small", small_pack, {1, 0, 1}},
                    Setting{"extreme", extreme_pack, {max_horizontal, max_y, max_horizontal}}));

TEST_P(RandomWorlds, AgreeWithTheBaselineAndBalanceTheirBooks) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    RandomEdits random = begin(seed, {6, 3, 6});
    SavedWorld saved(*pack);
    for (int i = 0; i < 300; ++i) {
      apply(random.any_or_revert(*saved), {&*saved});
      ASSERT_THAT(check_world(*saved, arena), IsEmpty()) << script;
      if (random.below(3) == 0) run(1 + random.below(5), {&*saved});
      if (random.below(40) == 0) {
        saved.save();
        saved.recover();
      }
      ASSERT_THAT(check_world(*saved, arena), IsEmpty()) << script;
    }
  }
}

TEST_P(RandomWorlds, SplitPoolsBySize) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    RandomEdits random = begin(seed, {7, 2, 5});
    Inspected world(pack);
    put(world, arena, "cable");
    for (const RandomEdit& edit : random.wiring(world)) apply(edit, {&world});
    set(world, arena.low, "stored", format_amount(random.below(20'000 * unit)));
    const auto pools = [&] {
      std::map<Position, std::pair<Wide, Wide>> pools_and_sizes;
      for (const Position position : positions_in(arena)) {
        if (const std::optional<NetworkId> id = world->topology.network_at(position)) {
          pools_and_sizes[position] = {world->networks[*id].pool.at(0), world->topology.size(*id)};
        }
      }
      return pools_and_sizes;
    };
    for (int i = 0; i < 40; ++i) {
      pin(world, chunks_of(arena)).value();
      const auto before = pools();
      apply(random.cut(world), {&world});
      for (const auto& [position, part] : pools()) {
        const auto [pool, size] = before.at(position);
        const Wide error = part.first * size - pool * part.second;
        ASSERT_TRUE(-size < error && error < size) << to_string(position) << script;
      }
      ASSERT_THAT(check_world(world, arena), IsEmpty()) << script;
    }
  }
}

TEST_P(RandomWorlds, FlowAsTheExactSolverSaysWithoutDirectContacts) {
  pack = pack_without_direct_contacts();
  for (uint64_t seed = 0; seed < 10 && !HasFailure(); ++seed) {
    RandomEdits random = begin(seed, {4, 1, 3});
    check_flows(random, 8, Against::exact_solver);
  }
}

TEST_P(RandomWorlds, FlowAsTheExactSolverSays) {
  for (uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
    RandomEdits random = begin(seed, {4, seed % 5 == 0 ? 2 : 1, 3});
    check_flows(random, 8, Against::exact_solver);
  }
  EXPECT_THAT(census.rarer_than(1), IsEmpty());
}

TEST_P(RandomWorlds, FlowAsIfBuiltFromScratch) {
  for (uint64_t seed = 0; seed < 50 && !HasFailure(); ++seed) {
    RandomEdits random = begin(seed, {3 + static_cast<int32_t>(seed % 4), 2, 4});
    check_flows(random, 40, Against::rebuilt_problem);
  }
  EXPECT_THAT(census.rarer_than(20), IsEmpty());
}

TEST_P(RandomWorlds, AreTheSameWhetherOrNotTheySleep) {
  for (uint64_t seed = 0; seed < 120; ++seed) {
    RandomEdits random = begin(seed, {2 + static_cast<int32_t>(seed % 4), 1, 4});
    Inspected sleeper(pack);
    Inspected waker(pack);
    waker->sleep = false;
    build(random, {&sleeper, &waker});
    for (int i = 0; i < 40; ++i) {
      run(1 + random.below(random.below(4) == 0 ? 150 : 4), {&sleeper, &waker});
      ASSERT_TRUE(are_twins(sleeper, waker, arena)) << script;
      if (random.below(3) != 0) apply(random.any_or_revert(sleeper), {&sleeper, &waker});
    }
  }
}

TEST_P(RandomWorlds, AreTheSameBuiltInAnyOrder) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    RandomEdits random = begin(seed, {6, 2, 5});
    Inspected first(pack);
    Inspected second(pack);
    std::vector<RandomEdit> placements = random.factory(first);
    for (const RandomEdit& edit : placements) apply(edit, {&first});
    const std::vector<RandomEdit> links = random.wiring(first);
    for (const RandomEdit& edit : links) apply(edit, {&first});

    // A link that comes before one of its ends is refused, and made in the second pass.
    std::ranges::copy(links, std::back_inserter(placements));
    std::ranges::shuffle(placements, std::mt19937_64(seed));
    std::ranges::reverse_copy(links, std::back_inserter(placements));
    for (const RandomEdit& edit : placements) run_batch(second, edit);
    for (int i = 0; i < 30; ++i) {
      run(1 + random.below(3), {&first, &second});
      ASSERT_TRUE(are_twins(first, second, arena)) << script;
      apply(random.any(first), {&first, &second});
    }
  }
}

TEST_P(RandomWorlds, AreTheSameAfterARestartAtAnyTick) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    RandomEdits random = begin(seed, {5, 2, 4});
    Inspected steady(pack);
    SavedWorld restarted(*pack);
    build(random, {&steady, &*restarted});
    for (int i = 0; i < 100; ++i) {
      apply(random.any_or_revert(steady), {&steady, &*restarted});
      restarted.commit();
      if (random.below(4) == 0) restarted.save();
      if (random.below(3) == 0) restarted.recover();
      ASSERT_EQ(hash(steady), hash(*restarted)) << script;
      if (random.below(3) == 0) continue;
      run(1 + random.below(4), {&steady, &*restarted});
      ASSERT_TRUE(are_twins(steady, *restarted, arena)) << script;
    }
  }
}

TEST_P(RandomWorlds, AreSavedAsOfOneMomentWhileTheyRunOn) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    RandomEdits random = begin(seed, {6, 2, 5});
    SavedWorld saved(seed % 2 == 0 ? *pack : *large_pack());
    arena = seed % 2 == 0 ? arena : Box{{-3, 0, -3}, {2, 1, 1}};
    RandomEdits edits(random.below(1'000'000), arena);
    build(edits, {&*saved});
    const auto go_on = [&] {
      for (int i = 0; i < 3; ++i) apply(edits.any_or_revert(*saved), {&*saved});
      run(random.below(4), {&*saved});
    };
    for (int round = 0; round < 6; ++round) {
      saved.save_slowly(go_on);
      const uint64_t moment = hash(*saved);
      saved.save_slowly(go_on);
      saved.recover();
      ASSERT_EQ(hash(*saved), moment) << script;
      ASSERT_TRUE(check_balances(*(*saved)->content, audit(*saved))) << script;
    }
  }
}

TEST_P(RandomWorlds, AreTheSameAfterAnUnloadAndAReload) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    RandomEdits random = begin(seed, {6, 2, 5});
    Inspected world(pack);
    build(random, {&world});
    run(1 + random.below(20), {&world});
    const uint64_t before = hash(world);
    std::vector<ChunkPos> chunks = chunks_of(arena);
    std::ranges::shuffle(chunks, std::mt19937_64(seed));
    for (const ChunkPos chunk : chunks) {
      unload_chunks(world, {chunk});
      ASSERT_THAT(check_world(world, arena), IsEmpty()) << script;
    }
    std::ranges::shuffle(chunks, std::mt19937_64(~seed));
    for (std::span rest = chunks; !rest.empty();) {
      const std::span some = rest.first(1 + random.below(std::ssize(rest)));
      load_chunks(world, some).value();
      ASSERT_THAT(check_world(world, arena), IsEmpty()) << script;
      rest = rest.subspan(some.size());
    }
    ASSERT_EQ(hash(world), before) << script;
    ASSERT_THAT(step_and_check_flows(world, arena, Against::rebuilt_problem, census), IsEmpty())
        << script;
  }
}

TEST_P(RandomWorlds, AreExplainedTrulyAndWithoutBeingChanged) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    RandomEdits random = begin(seed, {4, 1, 4});
    Inspected asked(pack);
    Inspected unasked(pack);
    build(random, {&asked, &unasked});
    for (int i = 0; i < 30; ++i) {
      apply(random.any(asked), {&asked, &unasked});
      std::map<Position, Explanation> answers;
      for (const Position position : positions_in(arena)) {
        if (const Result<Explanation> found = asked.why(position)) answers[position] = *found;
      }
      run(1, {&asked, &unasked});
      ASSERT_TRUE(are_twins(asked, unasked, arena)) << script;
      for (const auto& [position, answer] : answers) {
        // A storage's efficiency says nothing, and a converter that is off still empties its tanks.
        if (get(asked, position, "enabled") == "false") continue;
        if (asked->type(block_at(asked, position).type).kind == Kind::storage) continue;
        // Of converters that take turns, it names the one that waits in this tick.
        const Position slow = answer.cause == Cause::takes_turns ? answer.place : position;
        ASSERT_EQ(answer.cause == Cause::running, get(asked, slow, "efficiency") == "1.000")
            << to_string(position) << " is " << name_of(answer.cause) << script;
      }
    }
  }
}

}  // namespace
}  // namespace busbar

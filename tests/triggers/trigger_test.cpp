// --gtest_random_seed=N tries other worlds.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/tick/tick.hpp"
#include "server/simulation/triggers/condition.hpp"
#include "server/simulation/triggers/rule.hpp"
#include "server/simulation/triggers/triggers.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"
#include "tests/simulation/kit/twins.hpp"

namespace busbar {
namespace {

// A trigger as the rules state it: tested after every tick.
struct PlainTrigger {
  Rule rule;
  bool armed = true;
  Tick held = 0;
  uint64_t fired = 0;

  void test(const Inspected& world) {
    const Result<Evaluation> when = evaluate(world, rule.when, 1);
    const Result<Evaluation> until = evaluate(world, rule.until, 1);
    if (!when || !until) return;
    if (!armed) {
      armed = rule.until.steps.empty() ? !when->holds : until->holds;
      return;
    }
    held = when->holds ? held + 1 : 0;
    if (held < rule.hold) return;
    armed = false;
    held = 0;
    ++fired;
  }
};

// Near the value that a block's property has, or will have after some ticks.
std::string random_comparison(RandomEdits& random, const Inspected& world) {
  const Position position = random.position();
  const auto properties = inspect(world, position).value();
  const auto [name, value] = random.pick(properties);
  const std::string prefix = fmt::format("{} {}", to_string(position), name);
  const auto* number = std::get_if<Decimal>(&value);
  if (number == nullptr) {
    if (name == "root" || random.below(4) != 0) return random_comparison(random, world);
    return fmt::format("{} {} {}", prefix, random.pick(std::array{"=", "!="}), to_string(value));
  }
  const Wide bound = number->thousandths + random.pick(std::array{0, 0, 1, 500, 7000, 42'000});
  return fmt::format("{} {} {}", prefix, random.pick(std::array{"<", "<=", "=", "!=", ">=", ">"}),
                     format_amount(bound));
}

std::string random_rule(RandomEdits& random, const Inspected& world) {
  std::string text = "when " + random_comparison(random, world);
  if (random.below(3) == 0)
    text += random.pick(std::array{" and ", " or not "}) + random_comparison(random, world);
  if (random.below(2) == 0) text += fmt::format(" for {}", 1 + random.below(30));
  if (random.below(3) == 0) text += " until " + random_comparison(random, world);
  return text;
}

const TriggerImage& trigger_named(const Inspected& world, const std::string& name) {
  return world->triggers.all[world->triggers.by_name.at({"", name})].image;
}

TEST(Triggers, FireOnTheTickOfPlainOnesThroughSleepEditsAndRestarts) {
  constexpr Box arena{{-2, 0, -2}, {1, 0, 1}};
  uint64_t firings = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    RandomEdits random(seed + uint64_t{1000} * GTEST_FLAG_GET(random_seed), arena);
    const auto pack = seed % 3 == 0 ? large_pack() : small_pack();
    SavedWorld saved(*pack);
    Inspected waker(pack);
    waker->sleep = false;
    std::string script = fmt::format("# seed {}\n", seed);
    const auto apply = [&](const RandomEdit& edit) {
      script += edit.command + "\n";
      for (Inspected* world : {&*saved, &waker}) {
        edit.apply(*world);
        world->unload_unused();
        ASSERT_EQ(world->validate(), std::vector<std::string>()) << script;
      }
    };
    for (const RandomEdit& edit : random.factory(waker)) apply(edit);

    std::vector<PlainTrigger> plain;
    while (plain.size() < 30) {
      const std::string text = random_rule(random, waker);
      script += fmt::format("trigger add {} {}\n", plain.size(), text);
      const Result<> added = add_trigger(*saved, {{"", std::to_string(plain.size())}, text});
      ASSERT_TRUE(added) << text << ": " << added.error().message;
      plain.push_back({parse_rule(text).value()});
    }

    for (int round = 0; round < 25; ++round) {
      saved.commit();
      if (random.below(6) == 0) saved.save(), script += "# save\n";
      if (random.below(6) == 0) saved.recover(), script += "# recover\n";
      const Tick last = waker->tick + 1 + random.below(random.below(3) == 0 ? 60 : 3);
      script += fmt::format("tick step {}\n", last - waker->tick);
      while (waker->tick < last) {
        (*saved).advance(last);
        ASSERT_EQ((*saved).validate(), std::vector<std::string>()) << script;
        while (waker->tick < (*saved)->tick) {
          end_tick(waker);
          for (PlainTrigger& trigger : plain) trigger.test(waker);
          if (waker->tick < (*saved)->tick) continue;
          for (size_t i = 0; i < plain.size(); ++i) {
            const TriggerImage& image = trigger_named(*saved, std::to_string(i));
            ASSERT_EQ(image.fired, plain[i].fired) << i << " at " << waker->tick << script;
            ASSERT_EQ(image.armed, plain[i].armed) << i << " at " << waker->tick << script;
          }
        }
      }
      apply(random.any(waker));
    }
    for (const PlainTrigger& trigger : plain) firings += trigger.fired;
  }
  EXPECT_GT(firings, 300);
}

TEST(Triggers, LetAnIslandSleepUntilTheirTick) {
  Inspected world(small_pack());
  put_row(world, {"source load=0.001", "cell"});
  add_trigger(world, {{"", "half"}, "when 1 0 0 fill >= 0.5 for 100"}).value();
  int busy_ticks = 1;
  while (!world.advance(1'000'000)) ++busy_ticks;
  // 0.011 a tick reach 150 in tick 13,637.
  EXPECT_EQ(world->tick, 13'637 + 99);
  EXPECT_LT(busy_ticks, 10);
}

}  // namespace
}  // namespace busbar

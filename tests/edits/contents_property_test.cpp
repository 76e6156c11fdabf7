// What blocks hold, through random moves, pastes and undos. --gtest_random_seed=N tries others.

#include "tests/edits/workshop.hpp"
#include "tests/simulation/kit/census.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/twins.hpp"

namespace busbar {
namespace {

using testing::IsEmpty;

// It lies where four chunks meet. What is built in it or moved to it stays inside the grounds.
constexpr Box site{{-3, 0, -3}, {2, 1, 2}};
constexpr Box grounds{{-3, 0, -3}, {12, 9, 12}};

std::string corners_of(Box box) { return to_string(box.low) + " " + to_string(box.high); }

class RandomContents : public Workshop, public testing::WithParamInterface<int> {
 protected:
  void build_running_plant() {
    for (const RandomEdit& edit : random.factory(world)) edit.apply(world);
    for (const RandomEdit& edit : random.wiring(world)) edit.apply(world);
    step(world, 20);
  }

  // Each pool and each storage that has room gets a little.
  void charge_all() {
    for (const Position position : positions_in(site))
      std::ignore =
          apply_as_host(world, Transfer{.position = position, .amount = random.below(9 * unit)});
  }

  void restore_contents(bool restores) {
    apply_as_host(world, SetOption{&WorldOptions::restore_contents, restores}).value();
  }

  // Of all resources together.
  [[nodiscard]] Wide total(Wide Balance::* column) const {
    Wide sum = 0;
    for (const Balance& balance : audit(world)) sum += balance.*column;
    return sum;
  }

  std::string reversal() {
    constexpr std::array lines{"undo", "undo", "undo", "undo", "redo", "redo"};
    if (random.below(8) != 0) return random.pick(lines);
    return fmt::format("rollback {} {}s {} {}", random.pick(std::array{"ada", "bob", "*"}),
                       random.below(30), to_string(random.position()), random.below(9));
  }

  // A second passes for each, so that a rollback can take back just the last few.
  void play(const std::string& line) {
    const Editor editor = backend(random.pick(std::array{"ada", "bob"}));
    script += fmt::format("{}: {}\n", editor.name, line);
    world.begin_batch(++seconds_);
    std::ignore = try_edit(world, editor, line);
  }

  RandomEdits random{GetParam() + uint64_t{1000} * GTEST_FLAG_GET(random_seed), site};
  Census census;
  std::string script;

 private:
  int64_t seconds_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, RandomContents, testing::Range(0, 6));

TEST_P(RandomContents, AreKeptByAPasteOverItself) {
  build_running_plant();
  const uint64_t before = hash(world);
  run(fmt::format("copy {} plant", corners_of(grounds)));
  run(fmt::format("paste plant {}", to_string(grounds.low)));
  EXPECT_EQ(hash(world), before);
}

// Thousandths go by position, and a move keeps the order of positions.
TEST_P(RandomContents, FlowOnAsIfTheirPlantHadNotMoved) {
  Inspected unmoved(large_pack());
  unmoved->options.keep_loaded = true;
  for (const RandomEdit& edit : random.factory(world))
    for (Inspected* each : {&world, &unmoved}) edit.apply(*each);
  for (const RandomEdit& edit : random.wiring(world))
    for (Inspected* each : {&world, &unmoved}) edit.apply(*each);

  for (int round = 0; round < 10; ++round) {
    const Position away = random.position() + Position{0, 1, 20 * (round % 2)};
    run(fmt::format("move {} {}", corners_of(grounds), to_string(away)));
    const Tick ticks = 1 + random.below(9);
    step(world, ticks);
    run(round % 3 == 0
            ? "undo"
            : fmt::format("move {} {}", corners_of({away, away + grounds.high - grounds.low}),
                          to_string(grounds.low)));
    step(world);
    step(unmoved, ticks + 1);
    ASSERT_TRUE(are_twins(world, unmoved, site)) << "round " << round;
  }
}

TEST_P(RandomContents, AreNeitherSpilledNorMadeByAMove) {
  build_running_plant();
  for (int i = 0; i < 40; ++i) play(fmt::format("setblock {} air", to_string(random.position())));
  // A fresh history, so that all that can be taken back is a move.
  world->history = {};
  const Wide stored = total(&Balance::stored);
  const Wide spilled = total(&Balance::spilled);
  for (int i = 0; i < 300; ++i) {
    const Arrangement before = arrangement_of(world, grounds);
    const bool reverts = random.below(3) == 0;
    play(reverts ? reversal() : random.move());
    const Arrangement now = arrangement_of(world, grounds);
    ASSERT_EQ(now.pieces.size(), before.pieces.size()) << script;
    ASSERT_TRUE(total(&Balance::stored) == stored && total(&Balance::spilled) == spilled) << script;
    census.count("a move", !reverts && now != before);
    census.count("a move is taken back", reverts && now != before);
  }
  EXPECT_THAT(census.rarer_than(5), IsEmpty());
}

TEST_P(RandomContents, ComeBackWithEachUndoOfABreak) {
  build_running_plant();
  charge_all();
  restore_contents(true);
  for (int i = 0; i < 40; ++i) {
    world.begin_batch(i);
    const Wide whole = total(&Balance::stored);
    const std::string line = fmt::format("fill {} air", corners_of(random.box()));
    if (run(line) == 0) continue;
    const Wide left = total(&Balance::stored);
    census.count("a break spills", left < whole);
    for (int again = 0; again < 2; ++again) {
      run("undo");
      ASSERT_TRUE(total(&Balance::stored) == whole) << line;
      run("redo");
      ASSERT_TRUE(total(&Balance::stored) == left) << line;
    }
    run("rollback ada 0s", backend("admin"));
    ASSERT_TRUE(total(&Balance::stored) == whole) << line;
    step(world, random.below(3));
  }
  EXPECT_THAT(census.rarer_than(5), IsEmpty());
}

TEST_P(RandomContents, AreNeverGained) {
  build_running_plant();
  Wide lost = total(&Balance::spilled);  // While the option was off.
  for (int i = 0; i < 400; ++i) {
    if (random.below(15) == 0) restore_contents(random.below(4) != 0);
    if (random.below(4) == 0) step(world, random.below(4));
    if (i % 20 == 0) charge_all();
    const Wide inserted = total(&Balance::inserted);
    const Wide spilled = total(&Balance::spilled);
    const bool reverts = random.below(2) == 0;
    const std::string type = random.pick(std::array{"air", "air", "cable", "cell", "pylon"});
    const std::string fill = fmt::format("fill {} {}", corners_of(random.box()), type);
    play(reverts ? reversal()
                 : random.pick(std::array{fill, fill, random.move(), random.link(world)}));

    const Wide change = total(&Balance::spilled) - spilled;
    const bool restores = world.options().restore_contents;
    if (!restores) lost += change;
    ASSERT_TRUE(change >= 0 || (restores && reverts)) << script;
    ASSERT_TRUE(total(&Balance::spilled) >= lost && total(&Balance::inserted) == inserted)
        << script;
    census.count("something is given back", change < 0);
  }
  EXPECT_THAT(census.rarer_than(5), IsEmpty());
}

// Each battery has a number of its own, as its priority and as its charge.
TEST_P(RandomContents, AreGivenBackOnlyOnceAndOnlyToTheirOwnBlock) {
  restore_contents(true);
  std::set<int> held;
  for (int number = 1; number <= 600; ++number) {
    const int64_t percent = random.below(100);
    const std::string battery =
        fmt::format("setblock {0} cell priority={1} stored={2}", to_string(random.position()),
                    number, format_amount(number));
    const std::string fill = fmt::format("fill {} air", corners_of(random.box()));
    play(percent < 35 ? battery : percent < 45 ? fill : percent < 60 ? random.move() : reversal());

    const std::set<int> before = std::exchange(held, {});
    for (const auto& [offset, spec] : arrangement_of(world, grounds).pieces) {
      const int own = spec.settings.priority;
      const std::string charge = get(world, grounds.low + offset, "stored");
      if (charge == "0.000") continue;
      ASSERT_EQ(charge, format_amount(own)) << script;
      ASSERT_TRUE(held.insert(own).second) << own << " is there twice\n" << script;
      census.count("a charge comes back", own != number && !before.contains(own));
    }
  }
  EXPECT_THAT(census.rarer_than(10), IsEmpty());
}

}  // namespace
}  // namespace busbar

// Random plants and edits. --gtest_random_seed=N tries others.

#include "server/codec/blueprint.hpp"
#include "server/simulation/edits/blueprints.hpp"
#include "server/simulation/grid/properties.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/edits/workshop.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/twins.hpp"

namespace busbar {
namespace {

// It lies where four chunks meet, and what is built in it may stick out as far as the yard.
constexpr Box arena{{-3, 0, -3}, {2, 1, 2}};
constexpr Box yard{{-3, 0, -3}, {12, 9, 12}};

RandomEdits seeded(uint64_t seed) {
  return {seed + uint64_t{1000} * GTEST_FLAG_GET(random_seed), arena};
}

std::string random_build(RandomEdits& random, const Inspected& world) {
  constexpr std::array shapes{"fill", "place line", "place box", "place hollow", "place route"};
  const std::string at = to_string(random.position());
  const std::string type = random.below(2) == 0 ? random.pick(std::array{"wire", "cable", "pylon"})
                                                : random.pick(world.content().types).name;
  const std::string_view face = random.pick(face_names);
  switch (random.below(13)) {
    case 0:
    case 1:
      return fmt::format("{} {} {} {}", random.pick(shapes), at, to_string(random.position()),
                         type);
    case 2: return fmt::format("setblock {} {}", at, type);
    case 3: return fmt::format("place {} {} facing={} replace", at, type, face);
    case 4: return fmt::format("set {} {} off", at, face);
    case 5: return fmt::format("set {} priority {}", at, random.below(3));
    case 6: return fmt::format("copy {} {} part", at, to_string(random.position()));
    case 7:
    case 8: return random.link(world);
    case 9: return random.unlink(world);
    case 10:
    case 11: return random.move();
    default: return fmt::format("paste part {} rotate {}", at, 90 * random.below(4));
  }
}

class RandomPlant : public Workshop, public testing::WithParamInterface<int> {
 protected:
  RandomPlant() {
    for (const RandomEdit& edit : random.factory(world)) edit.apply(world);
    for (const RandomEdit& edit : random.wiring(world)) edit.apply(world);
    EXPECT_THAT(arrangement_of(world, yard).links, testing::Not(testing::IsEmpty()));
    run(fmt::format("copy {} {} plant", to_string(yard.low), to_string(yard.high)));
  }

  // Each paste has a place of its own, and becomes the new "plant".
  Box paste(std::string_view turning) {
    const Position at{37 * ++pastes_, 0, -5};
    const Box box{at, at + yard.high - yard.low};
    run(fmt::format("paste plant {} {}", to_string(at), turning));
    run(fmt::format("copy {} {} plant", to_string(box.low), to_string(box.high)));
    return box;
  }

  // A paste may set the budget of a machine that stays, and amounts are never undone.
  [[nodiscard]] Arrangement undoable_arrangement() const {
    Arrangement arrangement = arrangement_of(world, yard);
    for (auto& [corner, spec] : arrangement.pieces) spec.settings.budget = std::nullopt;
    return arrangement;
  }

  RandomEdits random = seeded(GetParam());

 private:
  int32_t pastes_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, RandomPlant, testing::Range(0, 4));

TEST_P(RandomPlant, IsTheSameAfterFourQuarterTurns) {
  for (int turn = 0; turn < 3; ++turn)
    EXPECT_NE(arrangement_of(world, paste("rotate 90")), arrangement_of(world, yard));
  EXPECT_EQ(arrangement_of(world, paste("rotate 90")), arrangement_of(world, yard));
}

TEST_P(RandomPlant, IsTheSameAfterTwoMirrors) {
  for (const char* mirror : {"mirror x", "mirror z", "rotate 90 mirror x"}) {
    EXPECT_NE(arrangement_of(world, paste(mirror)), arrangement_of(world, yard));
    EXPECT_EQ(arrangement_of(world, paste(mirror)), arrangement_of(world, yard));
  }
}

TEST_P(RandomPlant, IsTheSameAfterExportAndImport) {
  const std::string text =
      codec::export_blueprint(*find_blueprint(world, backend("ada"), "plant").value());
  remove_blueprint(world, backend("ada"), "plant").value();
  keep_blueprint(world, backend("ada"), "plant", codec::import_blueprint(text).value()).value();
  EXPECT_EQ(arrangement_of(world, paste("")), arrangement_of(world, yard));
}

// Thousandths that do not divide evenly go by position, so a turned plant may differ by those.
TEST_P(RandomPlant, FlowsLikeItsOriginal) {
  const Box original = paste("");
  const Box moved = paste("");
  const Box turned = paste("rotate 180");
  const auto total_at = [&](Position position) {
    const Result<Value> total = world.property(position, "total.energy");
    return total ? static_cast<double>(std::get<Decimal>(*total).thousandths) : 0.0;
  };
  constexpr Tick ticks = 30;
  step(world, ticks);
  double all = 0;
  for (const Position position : positions_in(original)) {
    const Position offset = position - original.low;
    const Position opposite{turned.high.x - offset.x, offset.y, turned.high.z - offset.z};
    EXPECT_EQ(total_at(moved.low + offset), total_at(position)) << to_string(offset);
    EXPECT_NEAR(total_at(opposite), total_at(position), 2 * ticks) << to_string(offset);
    all += total_at(position);
  }
  EXPECT_GT(all, 0);
}

TEST_P(RandomPlant, ComesBackByUndoAndGoesOnByRedo) {
  std::vector<Arrangement> arrangements{undoable_arrangement()};
  while (arrangements.size() < 80) {
    const std::string line = random_build(random, world);
    const Result<Outcome> outcome = try_edit(world, backend("ada"), line);
    const bool edited = outcome && !line.starts_with("copy") &&
                        (outcome->blocks > 0 || undoable_arrangement() != arrangements.back());
    if (edited) arrangements.push_back(undoable_arrangement());
    ASSERT_EQ(undoable_arrangement(), arrangements.back()) << line;
  }
  const Wide inserted = audit(world)[0].inserted;
  for (size_t i = arrangements.size() - 1; i-- > 0;) {
    run("undo");
    ASSERT_EQ(undoable_arrangement(), arrangements[i]) << i;
  }
  for (size_t i = 1; i < arrangements.size(); ++i) {
    run("redo");
    ASSERT_EQ(undoable_arrangement(), arrangements[i]) << i;
  }
  run("rollback ada 1d", backend("admin"));
  EXPECT_EQ(undoable_arrangement(), arrangements[0]);
  EXPECT_TRUE(audit(world)[0].inserted == inserted);
  EXPECT_TRUE(check_balances(*world->content, audit(world)));
}

TEST_P(RandomPlant, ComesBackByARollbackOfEveryone) {
  for (int64_t hour = 1; hour <= 10; ++hour) {
    const Arrangement before = undoable_arrangement();
    world.begin_batch(3600 * hour);
    std::string script;
    for (int i = 0; i < 25; ++i) {
      const Editor editor = random.pick(std::array{backend("ada"), backend("bob"), console_editor});
      const std::string line = random.below(6) == 0 ? random.pick(std::array{"undo", "redo"})
                                                    : random_build(random, world);
      script += fmt::format("{}: {}\n", editor.name, line);
      std::ignore = try_edit(world, editor, line);
    }
    const Arrangement built = undoable_arrangement();
    run("rollback * 1m", backend("admin"));
    ASSERT_EQ(undoable_arrangement(), before) << script;
    run("undo", backend("admin"));
    ASSERT_EQ(undoable_arrangement(), built) << script;
  }
}

TEST_P(RandomPlant, IsPreviewedAsItIsBuilt) {
  for (int i = 0; i < 300; ++i) {
    const std::string line = random.below(4) == 0 ? "undo" : random_build(random, world);
    const Edit edit = parse_edit(line).value();
    const auto describe = [](const Result<Outcome>& outcome) {
      return outcome ? fmt::format("{} {} {}", outcome->blocks, outcome->links, outcome->skipped)
                     : outcome.error().message;
    };
    Editor editor = random.below(2) == 0 ? builder : backend("ada");
    const auto* build = std::get_if<Build>(&edit);
    if (build == nullptr) {
      std::ignore = try_edit(world, editor, line);
      continue;
    }
    Editor onlooker = editor;
    const std::string foreseen = describe(world.preview(onlooker, *build).outcome);
    ASSERT_EQ(describe(try_edit(world, editor, line)), foreseen) << line;
  }
}

TEST(RandomPlay, BalanceAndAreTheSameAfterARestart) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    RandomEdits random = seeded(seed);
    Inspected steady(large_pack());
    SavedWorld restarted(*large_pack());
    std::string script = fmt::format("# seed {}\n", seed);
    for (int i = 0; i < 250; ++i) {
      const Editor editor = backend(random.below(2) == 0 ? "ada" : "bob");
      const std::string line = random.below(3) == 0
                                   ? random.pick(std::array{"undo", "undo", "redo"})
                                   : random_build(random, steady);
      const RandomEdit edit = random.below(2) == 0
                                  ? random.any_or_revert(steady)
                                  : RandomEdit{line, [&](Inspected& world) {
                                                 std::ignore = try_edit(world, editor, line);
                                               }};
      script += edit.command + "\n";
      for (Inspected* world : {&steady, &*restarted}) {
        edit.apply(*world);
        world->unload_unused();
        ASSERT_THAT(world->validate(), testing::IsEmpty()) << script;
      }
      restarted.commit();
      if (random.below(12) == 0) restarted.save();
      if (random.below(12) == 0) restarted.recover();
      const Tick ticks = 1 + random.below(3);
      step(steady, ticks);
      step(*restarted, ticks);
      ASSERT_THAT(steady.validate(), testing::IsEmpty()) << script;
      ASSERT_TRUE(are_twins(steady, *restarted, {arena.low, {5, 3, 5}})) << script;
      ASSERT_TRUE(check_balances(*steady->content, audit(steady))) << script;
    }
  }
}

}  // namespace
}  // namespace busbar

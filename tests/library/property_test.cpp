#include <gtest/gtest.h>

#include <random>

#include "tests/library/kit/random_game.hpp"

namespace busbar::library {
namespace {

class Seeded : public testing::TestWithParam<int> {
 protected:
  uint32_t choose(uint32_t count) { return random_() % count; }
  RandomGame::Choose chooser() {
    return [this](uint32_t count) { return choose(count); };
  }

 private:
  std::mt19937 random_{static_cast<uint32_t>(GetParam())};
};

TEST_P(Seeded, FlowsAreHeardAndTheLedgerBalancesWhateverIsCalled) {
  RandomGame game(chooser());
  for (int call = 0; call < 800; ++call) ASSERT_NO_THROW(game.act()) << "in call " << call;
  EXPECT_GT(game.successes(), 200U);
}

TEST_P(Seeded, ASectionEqualsSingleEdits) {
  Game whole(small_pack);
  Game single(small_pack);
  std::vector<busbar_block> palette(1);
  // The wire has no pool, since what a pool loses depends on the order of the breaks.
  for (const char* name : {"wire", "wire", "wire", "generator", "furnace", "battery", "stone"}) {
    palette.push_back({whole.type(name)});
    palette.push_back({whole.type(name), {0, 0, 0, BUSBAR_FACE_OFF}, BUSBAR_UP});
  }
  const Position origin{-16, -32, 16};
  std::vector<uint16_t> indices(section_volume);
  for (int round = 0; round < 20; ++round) {
    std::map<uint32_t, busbar_placement> changes;
    for (uint32_t count = choose(60); count > 0; --count) {
      const uint32_t index = 256 * choose(6) + 16 * choose(3) + 10 + choose(6);
      indices[index] = static_cast<uint16_t>(choose(palette.size()));
      changes[index] = {to_c(position_in_section(origin, index)), palette[indices[index]]};
    }
    whole.check(
        busbar_set_section(whole, -1, -20, 30, palette.data(), palette.size(), indices.data()));
    for (const auto& [index, placement] : changes)
      single.check(busbar_place(single, &placement, 1));
    for (Game* game : {&whole, &single}) game->step(3);
    ASSERT_EQ(whole.all_flows(), single.all_flows());
    ASSERT_EQ(whole.hash(), single.hash());
  }
}

// A restored world has every machine join its cohort anew, and none change its pace in place.
TEST_P(Seeded, DrivingGivesTheAmountsOfAWorldThatIsBuiltAnew) {
  Game driven(small_pack);
  Game rebuilt(small_pack);
  driven.command("fill 0 0 1 19 0 1 wire");
  std::vector<busbar_input> inputs;
  for (int32_t x = 0; x < 20; ++x) {
    for (const int32_t z : {0, 2}) inputs.push_back({{x, 0, z}});
  }
  const auto place = [&](busbar_position at) {
    driven.place(at, choose(3) == 0 ? "generator" : "furnace");
  };
  for (const busbar_input& input : inputs) place(input.position);
  for (int tick = 0; tick < 150; ++tick) {
    for (uint32_t calls = choose(3); calls > 0; --calls) {
      for (busbar_input& input : inputs) input.value = choose(choose(40) == 0 ? 90'000 : 30'000);
      const size_t first = choose(2) == 0 ? 0 : choose(inputs.size());
      driven.check(busbar_drive(driven, &inputs[first], inputs.size() - first, nullptr));
      if (choose(4) == 0) place(inputs[choose(inputs.size())].position);
      if (choose(8) == 0) driven.command(fmt::format("scale furnace 0.{}", choose(1000)));
    }
    rebuilt.restore(driven.save());
    for (Game* game : {&driven, &rebuilt}) game->step();
    ASSERT_EQ(driven.all_flows(), rebuilt.all_flows());
    ASSERT_EQ(driven.network({0, 0, 1}).demand, rebuilt.network({0, 0, 1}).demand);
    ASSERT_EQ(driven.hash(), rebuilt.hash());
  }
}

TEST_P(Seeded, AnEvictedChunkComesBackAsIfItHadOnlyBeenUnloaded) {
  Game evicting(small_pack);
  Game unloading(small_pack);
  std::map<int32_t, Bytes> saved;
  for (int round = 0; round < 300; ++round) {
    const busbar_position at{static_cast<int32_t>(choose(8)) - 4, 0,
                             static_cast<int32_t>(choose(3))};
    const busbar_chunk chunk{at.x >> 4, 0};
    const char* type = std::array{"cable", "cable", "generator", "furnace", "battery"}[choose(5)];
    if (const auto away = saved.extract(chunk.x)) {
      evicting.restore(chunk, away.mapped());
      unloading.check(busbar_load_chunks(unloading, &chunk, 1));
    } else if (choose(4) == 0) {
      saved[chunk.x] = evicting.evict(chunk);
      unloading.check(busbar_unload_chunks(unloading, &chunk, 1));
    } else {
      for (Game* game : {&evicting, &unloading}) game->place(at, type);
    }
    for (Game* game : {&evicting, &unloading}) game->step();
    evicting.audit();
    ASSERT_EQ(evicting.command("audit"), unloading.command("audit"));
    ASSERT_EQ(evicting.hash(), unloading.hash());
  }
}

INSTANTIATE_TEST_SUITE_P(Library, Seeded, testing::Range(0, 8));

}  // namespace
}  // namespace busbar::library

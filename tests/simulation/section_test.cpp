#include "server/simulation/section.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "server/simulation/state/region.hpp"

namespace busbar {
namespace {

// Each round of thinning halves it.
Selection random_selection(std::mt19937_64& random, Position origin) {
  Selection selection{brick_of(position_in_section(origin, random() % section_volume)), random()};
  for (uint64_t thinnings = random() % 6; thinnings > 0; --thinnings) selection.blocks &= random();
  return selection;
}

TEST(Section, HoldsWhatWasLastSet) {
  constexpr Position origin{-32, -16, 48};
  std::mt19937_64 random(1);
  Section section;
  std::map<Position, Block> expected;
  for (int round = 0; round < 2000; ++round) {
    const Selection selection = random_selection(random, origin);
    const Block block{.type = static_cast<TypeId>(random() % 5)};
    section.set(selection, block);
    for_each_position(selection, [&](Position position) { expected[position] = block; });
  }
  for (const auto& [position, block] : expected) ASSERT_EQ(section.at(position), block);

  std::erase_if(expected, [](const auto& entry) { return entry.second.type == air; });
  std::map<Position, Block> listed;
  section.for_each_group(origin, [&](Selection group, Block block) {
    EXPECT_NE(group.blocks, 0);
    for_each_position(group, [&](Position at) { EXPECT_TRUE(listed.emplace(at, block).second); });
  });
  EXPECT_EQ(listed, expected);

  std::vector<Selection> all;
  section.select_all(origin, all);
  for (const Selection& selection : all) section.set(selection, Block{});
  EXPECT_TRUE(section.empty());
}

TEST(Region, BoundsAreTheHullOfItsBlocks) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 1000; ++round) {
    const Selection selection = random_selection(random, {-16, 0, 16});
    std::optional<Box> expected;
    for_each_position(selection, [&](Position position) {
      const Box block{position, position};
      expected = hull(expected.value_or(block), block);
    });
    ASSERT_EQ(Region({&selection, 1}).bounds(), expected);
  }
}

}  // namespace
}  // namespace busbar

#include <gmock/gmock.h>

#include "tests/library/kit/game.hpp"

namespace busbar::library {
namespace {

class Blocks : public testing::Test {
 protected:
  busbar_result place(std::vector<busbar_placement> placements) {
    return busbar_place(game, placements.data(), placements.size());
  }

  // The section at the origin gets those blocks, and air elsewhere.
  void set_section(const std::vector<std::pair<Position, const char*>>& blocks) {
    // No index names the entry that is wrong.
    std::vector<busbar_block> palette{{BUSBAR_AIR}, {999}};
    std::vector<uint16_t> indices(section_volume);
    for (const auto& [at, name] : blocks) {
      indices[256 * at.x + 16 * at.y + at.z] = static_cast<uint16_t>(palette.size());
      palette.push_back({game.type(name)});
    }
    game.check(busbar_set_section(game, 5, 6, 7, palette.data(), palette.size(), indices.data()));
  }

  Game game{small_pack};
};

TEST_F(Blocks, FacesAndFacingGoByTheHeadersDirections) {
  const std::array names{"north", "south", "down", "up", "west", "east"};
  for (uint8_t direction = BUSBAR_NORTH; direction <= BUSBAR_EAST; ++direction) {
    busbar_block block{.type = game.type("furnace"), .facing = direction, .disabled = 7};
    block.faces[direction] = BUSBAR_FACE_IN;
    game.check(place({{{0, 0, 0}, block}}));
    EXPECT_EQ(game.command(fmt::format("get 0 0 0 {}", names[direction])),
              R"({"ok":true,"value":"in"})");
    EXPECT_THAT(game.command("get 0 0 0 facing"), testing::HasSubstr(names[direction]));
    const busbar_block read = game.block({0, 0, 0});
    EXPECT_THAT(read.faces, testing::ElementsAreArray(block.faces));
    EXPECT_EQ(std::pair(read.facing, read.disabled), std::pair(direction, uint8_t{1}));
  }
}

TEST_F(Blocks, OneOfTheSameTypeKeepsItsContentsAndSettings) {
  game.place({0, 0, 0}, "battery");
  game.check(busbar_set(game, 0, 0, 0, "priority", "5"));
  game.check(busbar_set(game, 0, 0, 0, "stored", "2.5"));
  game.check(place({{{0, 0, 0}, {.type = game.type("battery"), .facing = BUSBAR_EAST}}}));
  EXPECT_EQ(game.block({0, 0, 0}).facing, BUSBAR_EAST);
  EXPECT_EQ(game.machine({0, 0, 0}).priority, 5);
  EXPECT_EQ(game.machine({0, 0, 0}).stored, 2500);
  game.place({0, 0, 0}, "air");
  game.place({0, 0, 0}, "battery");
  EXPECT_EQ(game.machine({0, 0, 0}).stored, 0);
  EXPECT_THAT(game.command("undo"), testing::HasSubstr("there is nothing to undo"));
}

TEST_F(Blocks, PlacementsThatOverlapAreAllRefused) {
  game.place({0, 0, 0}, "plant");
  const uint64_t hash = game.hash();
  const busbar_block cable{game.type("cable")};
  EXPECT_EQ(place({{{5, 0, 0}, cable}, {{5, 0, 0}, cable}}), BUSBAR_INVALID);
  EXPECT_EQ(place({{{0, 0, 0}, {game.type("plant")}}, {{2, 0, 1}, cable}}), BUSBAR_INVALID);
  EXPECT_EQ(game.message(), "the block at 2 0 1 overlaps another");
  EXPECT_EQ(game.hash(), hash);
}

TEST_F(Blocks, ALargeMachineBreaksAsAWhole) {
  game.place({14, 0, 0}, "plant");
  const busbar_box box = game.machine({16, 0, 1}).box;
  EXPECT_EQ(from_c(box.from), (Position{14, 0, 0}));
  EXPECT_EQ(from_c(box.to), (Position{16, 0, 1}));
  game.place({16, 0, 1}, "stone");
  EXPECT_EQ(game.block({14, 0, 0}).type, BUSBAR_AIR);
}

TEST_F(Blocks, ASectionChangesOnlyWhatDiffers) {
  set_section({{{1, 2, 3}, "battery"}, {{2, 2, 3}, "cable"}});
  game.drive({1, 2, 3}, BUSBAR_STORED, 4000);
  game.check(busbar_want_events(game, BUSBAR_EVENT_BLOCK_PLACED | BUSBAR_EVENT_BLOCK_BROKEN));
  set_section({{{1, 2, 3}, "battery"}, {{15, 15, 15}, "stone"}});
  EXPECT_EQ(game.take_events().size(), 2U);
  EXPECT_EQ(game.machine({1, 2, 3}).stored, 4000);
  EXPECT_EQ(game.block({2, 2, 3}).type, BUSBAR_AIR);
  EXPECT_EQ(game.block({15, 15, 15}).type, game.type("stone"));
}

TEST_F(Blocks, ASectionKeepsALargeMachineButBuildsNone) {
  game.place({15, 0, 0}, "plant");
  const uint64_t hash = game.hash();
  set_section({{{15, 0, 0}, "plant"}, {{15, 0, 1}, "plant"}, {{3, 3, 3}, "plant"}});
  EXPECT_EQ(game.hash(), hash);
  set_section({{{15, 0, 0}, "plant"}});
  EXPECT_EQ(game.block({17, 0, 1}).type, BUSBAR_AIR);
}

TEST_F(Blocks, AirLoadsNoEmptyChunk) {
  set_section({});
  game.place({99, 0, 0}, "air");
  EXPECT_EQ(game.command("chunk list"), R"({"ok":true,"value":[]})");
}

TEST_F(Blocks, LinksJoinNetworksAndMoveWithThem) {
  const busbar_position a{0, 0, 0};
  const busbar_position b{20, 0, 0};
  const busbar_position too_far{0, 41, 0};
  for (const busbar_position at : {a, b, too_far}) game.place(at, "cable");
  for (int repeat = 0; repeat < 2; ++repeat) game.check(busbar_link(game, &a, &b));
  EXPECT_EQ(busbar_link(game, &a, &too_far), BUSBAR_TOO_LARGE);
  EXPECT_EQ(game.network(a).size, 2);

  const busbar_box box{b, a};
  EXPECT_EQ(busbar_move(game, &box, 0, 41, 0), BUSBAR_OCCUPIED);
  game.check(busbar_move(game, &box, 0, 0, 100));
  const busbar_position* ends = nullptr;
  size_t count = 0;
  game.check(busbar_get_links(game, 0, 0, 100, &ends, &count));
  ASSERT_EQ(count, 1U);
  EXPECT_EQ(from_c(ends[0]), (Position{20, 0, 100}));

  const busbar_position moved{0, 0, 100};
  for (int repeat = 0; repeat < 2; ++repeat) game.check(busbar_unlink(game, &moved, ends));
  EXPECT_EQ(game.network(moved).size, 1);
}

}  // namespace
}  // namespace busbar::library

#include <gmock/gmock.h>

#include "server/format/envelope.hpp"
#include "tests/library/kit/game.hpp"

namespace busbar::library {
namespace {

// A line across the border of two chunks, which has run for a while.
class Saving : public testing::Test {
 protected:
  Saving() {
    game.place_row({14, 0, 0}, {"generator", "cable", "cable", "battery"});
    game.step(4);
  }

  // Both readers must give that code, and change nothing.
  void expect_refused(const std::function<Bytes(Bytes)>& spoil, busbar_result code,
                      const char* words) {
    const uint64_t hash = game.hash();
    const Bytes world = spoil(game.save());
    EXPECT_EQ(busbar_restore_world(game, world.data(), world.size()), code);
    EXPECT_THAT(game.message(), testing::HasSubstr(words));
    const Bytes chunk = spoil(game.save(east));
    EXPECT_EQ(busbar_restore_chunk(game, east.x, east.z, chunk.data(), chunk.size()), code);
    EXPECT_THAT(game.message(), testing::HasSubstr(words));
    EXPECT_EQ(game.hash(), hash);
  }

  static constexpr busbar_chunk east{1, 0};
  static constexpr busbar_position battery{17, 0, 0};
  Game game{small_pack};
};

TEST_F(Saving, AWorldWithNoTypesTakesThoseOfTheSnapshot) {
  Game copy;
  copy.restore(game.save());
  EXPECT_EQ(copy.machine(battery).flow, 0);
  for (Game* each : {&game, &copy}) each->step(3);
  EXPECT_EQ(copy.hash(), game.hash());
  EXPECT_EQ(copy.changed_flows(), game.all_flows());
}

TEST_F(Saving, BlocksOfAnUnknownTypeWaitForIt) {
  for (const bool by_chunk : {false, true}) {
    Game other("[blocks.granite]");
    by_chunk ? other.restore(east, game.save(east)) : other.restore(game.save());
    EXPECT_EQ(other.type("granite"), 1);
    const int32_t type = other.block(battery).type;
    other.step(10);
    other.restore(other.save());
    other.check(busbar_define_pack(other, small_pack));
    EXPECT_EQ(other.type("battery"), type);
    EXPECT_EQ(other.machine(battery).stored, 40'000);
    other.audit();
  }
}

TEST_F(Saving, ATypeThatCameInAChunkCanChange) {
  Game other("[blocks.granite]");
  other.restore(east, game.save(east));
  other.check(busbar_define_pack(other, small_pack));
  EXPECT_EQ(other.machine(battery).stored, 40'000);
}

TEST_F(Saving, AnUnloadedChunkStandsStill) {
  for (int repeat = 0; repeat < 2; ++repeat) game.check(busbar_unload_chunks(game, &east, 1));
  game.step(5);
  EXPECT_EQ(game.network({15, 0, 0}).size, 1);
  EXPECT_EQ(game.block(battery).type, game.type("battery"));
  EXPECT_EQ(busbar_set(game, 17, 0, 0, "priority", "1"), BUSBAR_NOT_LOADED);
  const std::array twice{east, east};
  game.check(busbar_load_chunks(game, twice.data(), twice.size()));
  EXPECT_EQ(game.machine(battery).stored, 40'000);
  EXPECT_EQ(game.network({15, 0, 0}).stored, 20'000);
}

TEST_F(Saving, AnEvictedChunkIsOnlyInItsSnapshot) {
  EXPECT_EQ(busbar_evict_chunk(game, east.x, east.z), BUSBAR_INVALID);
  const Bytes bytes = game.evict(east);
  game.restore(game.save());

  busbar_placement placement{battery};
  const uint8_t* none = nullptr;
  size_t size = 0;
  EXPECT_EQ(busbar_save_chunk(game, east.x, east.z, &none, &size), BUSBAR_NOT_LOADED);
  EXPECT_EQ(busbar_get_block(game, 17, 0, 0, &placement.block), BUSBAR_NOT_LOADED);
  EXPECT_EQ(busbar_load_chunks(game, &east, 1), BUSBAR_NOT_LOADED);
  EXPECT_EQ(busbar_place(game, &placement, 1), BUSBAR_NOT_LOADED);
  EXPECT_EQ(game.message(), "chunk 1 0 cannot be read: it is evicted");

  EXPECT_EQ(busbar_restore_chunk(game, 2, 0, bytes.data(), bytes.size()), BUSBAR_INVALID);
  EXPECT_EQ(busbar_restore_world(game, bytes.data(), bytes.size()), BUSBAR_INVALID);
  game.restore(east, bytes);
  EXPECT_EQ(game.machine(battery).stored, 40'000);
  game.audit();
}

TEST_F(Saving, AGameCanSaveByChunkAlone) {
  Game other(small_pack);
  for (const busbar_chunk chunk : {east, {0, 0}}) other.restore(chunk, game.save(chunk));
  EXPECT_EQ(other.network({15, 0, 0}).stored, game.network({15, 0, 0}).stored);
  for (Game* each : {&game, &other}) each->step();
  EXPECT_EQ(other.all_flows(), game.all_flows());
  other.audit();
}

TEST_F(Saving, ASnapshotThatIsCutShortIsRefused) {
  for (size_t size = 0; size < game.save(east).size(); ++size) {
    expect_refused([&](const Bytes& bytes) { return Bytes(bytes.data(), bytes.data() + size); },
                   BUSBAR_DAMAGED, "cut short");
  }
}

TEST_F(Saving, ADamagedSnapshotIsRefused) {
  constexpr size_t magic_bytes = 8;
  for (size_t index = magic_bytes; index < game.save(east).size(); ++index) {
    const auto flip = [&](Bytes bytes) {
      bytes[index] ^= 1U << index % 8;
      return bytes;
    };
    expect_refused(flip, BUSBAR_DAMAGED, "damaged");
  }
}

TEST_F(Saving, ANewerSnapshotIsRefused) {
  const std::string newer =
      format::seal_snapshot(format::SnapshotKind::world, "", 0, format::snapshot_version + 1);
  expect_refused([&](const Bytes& /*bytes*/) { return Bytes(newer.begin(), newer.end()); },
                 BUSBAR_UNSUPPORTED, "newer version");
}

}  // namespace
}  // namespace busbar::library

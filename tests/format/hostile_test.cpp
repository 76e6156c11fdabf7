// A checksum tells of a bad disk, but not of a bad writer.

#include "tests/format/hostile.hpp"

#include <gmock/gmock.h>

#include <random>

#include "busbar/save/v1/save.pb.h"

namespace busbar::format {
namespace {

constexpr std::array both_kinds{SnapshotKind::world, SnapshotKind::chunk};

TEST(HostileSnapshot, WithAnyBytesChangedIsRefusedOrRuns) {
  std::mt19937_64 random(GTEST_FLAG_GET(random_seed));
  for (const SnapshotKind kind : both_kinds) {
    const std::string valid = sample_message(kind);
    size_t read = 0;
    for (size_t offset = 0; offset < valid.size(); ++offset) {
      std::string message = valid;
      message[offset] = static_cast<char>(message[offset] ^ 1 << random() % 8);
      const auto faults = read_and_work(kind, message);
      read += faults ? 1 : 0;
      if (!faults) continue;
      ASSERT_THAT(*faults, testing::IsEmpty()) << "at " << offset;
    }
    EXPECT_GT(read, valid.size() / 20);
    EXPECT_LT(read, valid.size());
  }
}

TEST(HostileSnapshot, IsNotBelievedAboutALength) {
  // Field 1, of 2^31 bytes, of 2^32 + 1 and of 2^63.
  for (const std::string length : {"\x80\x80\x80\x80\x08", "\x81\x80\x80\x80\x10",
                                   "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"}) {
    for (const SnapshotKind kind : both_kinds) {
      EXPECT_EQ(read_and_work(kind, "\x0a" + length + "x").error().message,
                "the snapshot is damaged: it cannot be unpacked");
    }
  }
}

using SavedWorld = save::v1::WorldSnapshot;

std::string changed_message(const std::function<void(SavedWorld&)>& change) {
  SavedWorld saved;
  EXPECT_TRUE(saved.ParseFromString(sample_message(SnapshotKind::world)));
  change(saved);
  return saved.SerializeAsString();
}

void expect_refusal(const std::string& why, const std::function<void(SavedWorld&)>& change) {
  const auto read = read_and_work(SnapshotKind::world, changed_message(change));
  ASSERT_FALSE(read) << why;
  EXPECT_EQ(read.error().code, ErrorCode::malformed);
  EXPECT_THAT(read.error().message, testing::HasSubstr(why));
}

// The sample's chunks are 0 -1, which is empty, 0 0, 1 0 and 2 0.
save::v1::Amounts& amounts_of(SavedWorld& saved) {
  return *saved.mutable_chunks(1)->mutable_amounts();
}

TEST(HostileSnapshot, IsRefusedWhereItsPartsDisagree) {
  expect_refusal("a chunk twice", [](SavedWorld& saved) { *saved.add_chunks() = saved.chunks(1); });
  expect_refusal("history is out of order",
                 [](SavedWorld& saved) { *saved.add_history() = saved.history(0); });
  expect_refusal("lacks sections",
                 [](SavedWorld& saved) { saved.mutable_chunks(1)->clear_sections(); });
  expect_refusal("lacks some of its blocks", [](SavedWorld& saved) {
    amounts_of(saved).mutable_bodies(0)->mutable_high()->set_y(15);
  });
  expect_refusal("amount is out of bounds", [](SavedWorld& saved) {
    amounts_of(saved).mutable_holdings(0)->mutable_amount()->set_high(int64_t{1} << 40);
  });
  expect_refusal("have one name", [](SavedWorld& saved) {
    saved.mutable_header()->mutable_content()->mutable_types(2)->set_name("wire");
  });
  expect_refusal("impossible name", [](SavedWorld& saved) {
    saved.mutable_header()->mutable_content()->mutable_types(2)->set_name("../lamp");
  });
  expect_refusal("batch is out of bounds",
                 [](SavedWorld& saved) { saved.mutable_header()->set_last_batch(UINT64_MAX); });
}

TEST(HostileSnapshot, CannotSteerATerminal) {
  const std::string message = changed_message([](SavedWorld& saved) {
    saved.mutable_header()->mutable_triggers(0)->mutable_key()->set_name("\x1b[2J");
  });
  const Simulation world =
      read_world(seal_snapshot(SnapshotKind::world, message), Content()).value();
  EXPECT_EQ(world.triggers().at(0).image.key.name, "\\x1b[2J");
}

// A game can bring this about too, with snapshots of two ages.
TEST(HostileSnapshot, WithHalvesOfTwoLargeMachinesInOneBoxRunsNeither) {
  Inspected world = sample_world();
  run(world, {"place 17 0 0 lamp"});
  step(world);
  EXPECT_GT(world.machine({17, 0, 0}).ports[0].level.at(world.tick()), 0);

  save::v1::ChunkSnapshot chunk;
  ASSERT_TRUE(chunk.ParseFromString(sample_message(SnapshotKind::chunk)));
  for (save::v1::Section& section : *chunk.mutable_sections())
    std::ranges::replace(*section.mutable_types(), std::string("station"), std::string("stone"));
  const std::string snapshot = seal_snapshot(SnapshotKind::chunk, chunk.SerializeAsString());
  world.replace_chunk(read_chunk(snapshot, world.content()).value().image);
  pin(world, std::vector<ChunkPos>(1)).value();
  step(world);
  EXPECT_EQ(world.machine({17, 0, 0}).ports[0].flow, 0);
  EXPECT_THAT(put_to_work(world), testing::IsEmpty());
}

}  // namespace
}  // namespace busbar::format

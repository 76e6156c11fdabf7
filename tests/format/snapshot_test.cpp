#include "server/format/snapshot.hpp"

#include <gmock/gmock.h>

#include "common/text.hpp"
#include "server/format/envelope.hpp"
#include "server/simulation/state/survey.hpp"
#include "tests/format/sample.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar::format {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Wide> books_of(const Simulation& world) {
  std::vector<Wide> books;
  for (const Balance& b : world.audit())
    books.insert(books.end(),
                 {b.produced, b.inserted, b.consumed, b.extracted, b.spilled, b.stored});
  return books;
}

Content pack_of(std::string_view toml) { return parse_content(toml, "pack").value(); }

// It lies where four chunks meet, and where two sections do.
constexpr Box arena{{-3, -1, -3}, {2, 1, 2}};

class RandomWorld : public testing::TestWithParam<int> {
 protected:
  RandomWorld() {
    for (const RandomEdit& each : random.factory(world)) each.apply(world);
    for (const RandomEdit& each : random.wiring(world)) each.apply(world);
    const std::string at = to_string(random.position());
    edit(world, AddTrigger{"built", "when " + at + " block != air for 9"});
  }

  void play(std::initializer_list<Inspected*> worlds) {
    for (int i = 0; i < 6; ++i) {
      const RandomEdit next = random.any_or_revert(world);
      const Tick ticks = random.below(3);
      for (Inspected* each : worlds) {
        next.apply(*each);
        each->unload_unused();
        step(*each, ticks);
      }
    }
  }

  RandomEdits random{GetParam() + uint64_t{1000} * GTEST_FLAG_GET(random_seed), arena};
  Inspected world{std::array{small_pack, extreme_pack, large_pack}[GetParam() % 3]()};
};

INSTANTIATE_TEST_SUITE_P(, RandomWorld, testing::Range(0, 6));

TEST_P(RandomWorld, GoesOnFromItsSnapshotAsItWouldHave) {
  size_t with_unloaded_chunks = 0;
  for (int round = 0; round < 40; ++round) {
    with_unloaded_chunks += world.unloaded_chunks().empty() ? 0 : 1;
    const uint64_t hash = world.hash();
    const std::string snapshot = write_world(world);
    Inspected copy(read_world(snapshot, Content()).value());
    ASSERT_EQ(world.hash(), hash);
    ASSERT_EQ(copy.hash(), hash);
    ASSERT_EQ(copy.content(), world.content());
    ASSERT_EQ(write_world(copy), snapshot);

    play({&world, &copy});
    ASSERT_EQ(copy.hash(), world.hash()) << "round " << round;
    ASSERT_EQ(books_of(copy), books_of(world));
    ASSERT_THAT(copy.validate(), IsEmpty());
  }
  EXPECT_GT(with_unloaded_chunks, 0);
}

TEST_P(RandomWorld, HasTheSameChunksUnderOtherIds) {
  Content reversed = world.content();
  std::reverse(reversed.types.begin() + 1, reversed.types.end());
  for (int round = 0; round < 10; ++round) {
    play({&world});
    EXPECT_EQ(read_world(write_world(world), reversed).value().hash(), world.hash());
    for (const ChunkPos chunk : chunks_of(arena)) {
      const auto image = world.chunk_image(chunk);
      const std::string snapshot = write_chunk(world.content(), *image);
      const ReadChunk read = read_chunk(snapshot, reversed).value();
      EXPECT_EQ(read.extended_content, nullptr);
      EXPECT_EQ(summarize(reversed, read.image).digest, summarize(world.content(), *image).digest);
      EXPECT_EQ(write_chunk(reversed, read.image), snapshot);
    }
  }
}

struct Snapshot : testing::Test {
  Inspected world = sample_world();
  const std::string of_world = write_world(world);
  const std::string of_chunk = write_chunk(world.content(), *world.chunk_image({0, 0}));

  // Calls `check(snapshot, error_of)` for both kinds.
  void for_both_kinds(const auto& check) {
    check(of_world, [](std::string_view bytes) {
      const Result<Simulation> read = read_world(bytes, Content());
      return read ? Error{.message = "it was read"} : read.error();
    });
    check(of_chunk, [&](std::string_view bytes) {
      const Result<ReadChunk> read = read_chunk(bytes, world.content());
      return read ? Error{.message = "it was read"} : read.error();
    });
  }
};

TEST_F(Snapshot, KeepsDrivenFiguresAtBothEndsOfTheHeight) {
  const Inspected copy(read_world(of_world, Content()).value());
  EXPECT_EQ(copy.machine({7, min_y, 7}).settings.pace, OptionalAmount(0));
  const MachineSettings battery = copy.machine({7, max_y, 7}).settings;
  EXPECT_EQ(battery.capacity, OptionalAmount(5'000));
  EXPECT_EQ(battery.charge_rate, OptionalAmount(1));
  EXPECT_EQ(battery.discharge_rate, OptionalAmount(2));
}

TEST_F(Snapshot, KeepsTheStateOfEachChunk) {
  const Inspected copy(read_world(of_world, Content()).value());
  EXPECT_EQ(copy.loaded_chunks(), world.loaded_chunks());
  EXPECT_FALSE(copy.chunk({2, 0}).loaded || copy.chunk({2, 0}).on_disk);
  EXPECT_TRUE(copy.chunk({3, 0}).on_disk);
  EXPECT_EQ(copy.hash(), world.hash());
  EXPECT_EQ(books_of(copy), books_of(world));
}

TEST_F(Snapshot, KeepsTypesThatTheReaderLacksUntilTheyAreDefined) {
  Inspected bare(read_world(of_world, pack_of("blocks.brick = {}")).value());
  EXPECT_EQ(bare.content().types[1].name, "brick");
  EXPECT_TRUE(bare.content().types[type_named(bare.content(), "battery").value()].missing);
  EXPECT_EQ(bare.hash(), world.hash());

  Inspected again(read_world(write_world(bare), world.content()).value());
  step(again, 5);
  step(world, 5);
  EXPECT_EQ(again.hash(), world.hash());
}

TEST_F(Snapshot, OfAChunkBringsItsUnknownNamesIntoTheWorldsSnapshot) {
  const Content pack = pack_of("blocks.brick = {}");
  Inspected bare(std::make_shared<const Content>(pack));
  ReadChunk read = read_chunk(of_chunk, pack).value();
  ASSERT_NE(read.extended_content, nullptr);
  bare.extend_content(read.extended_content);
  bare.replace_chunk(std::move(read.image));

  const Inspected copy(read_world(write_world(bare), pack).value());
  EXPECT_EQ(write_chunk(copy.content(), *copy.chunk_image({0, 0})), of_chunk);
}

TEST_F(Snapshot, OfAnEmptyChunkLeavesNoCutLinkBehind) {
  world.replace_chunk({{2, 0}});
  world.drop_chunk_image({2, 0});
  run(world, {"place 1 0 -2 pole", "place 40 0 0 pole", "link 1 0 -2 40 0 0"});
  EXPECT_EQ(world.links_at({40, 0, 0}).size(), 1);
  EXPECT_THAT(world.validate(), IsEmpty());
}

TEST_F(Snapshot, IsTooLargeForContentThatIsFull) {
  Content full = pack_of("blocks.brick = {}");
  while (full.resources.size() < max_resources)
    full.resources.push_back({"r" + std::to_string(full.resources.size())});
  EXPECT_EQ(read_world(of_world, full).error().code, ErrorCode::too_large);
  EXPECT_EQ(read_chunk(of_chunk, full).error().code, ErrorCode::too_large);
}

TEST_F(Snapshot, ThatIsCutAnywhereSaysSo) {
  for_both_kinds([](const std::string& snapshot, const auto& error_of) {
    for (size_t size = 0; size < snapshot.size(); ++size) {
      const Error error = error_of(snapshot.substr(0, size));
      ASSERT_EQ(error.code, ErrorCode::malformed) << size;
      ASSERT_THAT(error.message, HasSubstr("cut short")) << size;
    }
  });
}

TEST_F(Snapshot, ThatHasAnyBitFlippedSaysSo) {
  constexpr size_t magic_bits = 64;
  for_both_kinds([](const std::string& snapshot, const auto& error_of) {
    for (size_t bit = 0; bit < 8 * snapshot.size(); ++bit) {
      std::string flipped = snapshot;
      flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
      const Error error = error_of(flipped);
      ASSERT_EQ(error.code, bit < magic_bits ? ErrorCode::invalid : ErrorCode::malformed) << bit;
      ASSERT_THAT(error.message, HasSubstr(bit < magic_bits ? "not a Busbar" : "damaged")) << bit;
    }
    EXPECT_THAT(error_of(snapshot + '\0').message, HasSubstr("damaged"));
  });
}

TEST_F(Snapshot, OfANewerVersionSaysSo) {
  const std::string newer = seal_snapshot(SnapshotKind::world, "\xff", 0, snapshot_version + 1);
  const Error error = read_world(newer, Content()).error();
  EXPECT_EQ(error.code, ErrorCode::unsupported);
  EXPECT_THAT(error.message, HasSubstr("newer version"));
}

TEST_F(Snapshot, OfTheOtherKindIsInvalid) {
  EXPECT_EQ(read_world(of_chunk, Content()).error().code, ErrorCode::invalid);
  EXPECT_EQ(read_chunk(of_world, Content()).error().code, ErrorCode::invalid);
}

TEST_F(Snapshot, OfSolidBlocksIsPaddedAndIsRefusedWithoutThat) {
  run(world, {"fill 160 0 0 175 399 15 stone"});
  const std::string padded = write_chunk(world.content(), *world.chunk_image({10, 0}));
  EXPECT_EQ(read_chunk(padded, world.content()).value().image.sections.size(), 25);
  EXPECT_EQ(read_world(write_world(world), Content()).value().hash(), world.hash());

  std::string message(unseal_snapshot(SnapshotKind::chunk, padded).value());
  message.erase(message.rfind('\x7a'));  // The key of the padding.
  EXPECT_THAT(read_chunk(seal_snapshot(SnapshotKind::chunk, message), Content()).error().message,
              HasSubstr("too short for its blocks"));
}

}  // namespace
}  // namespace busbar::format

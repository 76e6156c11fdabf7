#include "server/net/replication/replicator.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "common/framing.hpp"
#include "sdk/cpp/mirror.hpp"
#include "server/net/replication/legacy_height.hpp"
#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/simulation/kit/random_edits.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar::net {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

// It has not asked for the world's full height.
constexpr ViewerId legacy_viewer = 3;

// A world, its replicator, and viewers who keep mirrors.
class Viewers {
 public:
  Inspected world{large_pack()};

  void look(ViewerId id, std::vector<ChunkPos> chunks) {
    std::ranges::sort(chunks);
    if (!viewers_.contains(id)) {
      v1::ServerMessage welcome;
      codec::encode_content(*world->content,
                            *welcome.mutable_reply()->mutable_joined()->mutable_content());
      viewers_[id].mirror.apply(welcome).value();
    }
    load_chunks(world, chunks).value();
    if (id == legacy_viewer) replicator_.keep_to_legacy_height(id);
    replicator_.set_view(views_, id, chunks);
    viewers_[id].view = std::move(chunks);
  }

  void leave(ViewerId id) {
    replicator_.remove(views_, id);
    viewers_.erase(id);
  }

  void end_batch() { views_.unload_unused(world); }

  // Gives the messages that each viewer got.
  std::map<ViewerId, std::vector<v1::ServerMessage>> publish() {
    std::map<ViewerId, std::vector<v1::ServerMessage>> received;
    const Publication publication = replicator_.publish(world);
    for (const auto& [id, parts] : publication.by_viewer) {
      const std::string bytes = publication.frames_for(id);
      FrameReader reader(bytes.size());
      reader.feed(bytes);
      while (const std::optional<std::string_view> frame = reader.next().value()) {
        v1::ServerMessage& message = received[id].emplace_back();
        EXPECT_TRUE(message.ParseFromString(std::string(*frame)));
        const Result<> applied = viewers_.at(id).mirror.apply(message);
        EXPECT_TRUE(applied) << applied.error().message;
      }
      EXPECT_LE(std::ranges::count_if(received[id], &v1::ServerMessage::has_delta), 1);
    }
    world->changes.clear();
    return received;
  }

  // What keeps the mirrors from being exact.
  [[nodiscard]] client::Differences differences() const {
    client::Differences all;
    for (const auto& [id, viewer] : viewers_) {
      if (viewer.mirror.chunks() != viewer.view) all.emplace_back("the chunks are not the view's");
      for (const ChunkPos chunk : viewer.view) {
        v1::Snapshot fresh;
        replicator_.encode_snapshot(world, id, chunk, fresh);
        std::ranges::move(viewer.mirror.compare(fresh), std::back_inserter(all));
      }
    }
    return all;
  }

  // Its viewers have each block of their views, with its machine, unless it is beyond their height.
  void expect_blocks_by_height(Box arena) const {
    for (const auto& [id, viewer] : viewers_) {
      for (const Position at : positions_in(arena)) {
        const bool is_sent = viewer.mirror.has_chunk(chunk_of(at)) &&
                             (id != legacy_viewer || (at.y >= -2048 && at.y <= 2047));
        const TypeId type = is_sent ? block_at(world, at).type : air;
        ASSERT_EQ(viewer.mirror.block_at(at).type, type) << to_string(at);
        ASSERT_EQ(viewer.mirror.machine_at(at).has_value(), is_machine(world->type(type).kind));
      }
    }
  }

  [[nodiscard]] uint64_t serial_at(Position position) const {
    return world->networks[world->topology.network_at(position).value()].serial;
  }

 private:
  struct Viewer {
    client::Mirror mirror;
    std::vector<ChunkPos> view;
  };

  host::Views views_;
  Replicator replicator_;
  std::map<ViewerId, Viewer> viewers_;
};

void move_a_viewer(Viewers& viewers, RandomEdits& random, Box arena) {
  const ViewerId id = 1 + random.below(3);
  if (random.below(8) == 0) return viewers.leave(id);
  std::vector<ChunkPos> view = chunks_of(arena);
  std::erase_if(view, [&](ChunkPos) { return random.below(2) == 0; });
  viewers.look(id, view);
}

void expect_exact_mirrors(Box arena, uint64_t seeds, int publishes) {
  const uint64_t first = seeds * GTEST_FLAG_GET(random_seed);
  for (uint64_t seed = first; seed < first + seeds; ++seed) {
    Viewers viewers;
    RandomEdits random(seed, arena);
    std::string script;
    for (int i = 0; i < publishes; ++i) {
      for (int64_t tasks = random.below(6); tasks > 0; --tasks) {
        if (random.below(6) == 0) move_a_viewer(viewers, random, arena);
        const RandomEdit edit = random.any(viewers.world);
        script += edit.command + "\n";
        edit.apply(viewers.world);
        if (random.below(2) == 0) viewers.end_batch();
        if (random.below(8) == 0) step(viewers.world, 1 + random.below(9));
      }
      viewers.end_batch();
      step(viewers.world, random.below(2));
      ASSERT_THAT(viewers.world.validate(), IsEmpty()) << script;
      script += "# published\n";
      viewers.publish();
      ASSERT_THAT(viewers.differences(), IsEmpty()) << "seed " << seed << "\n" << script;
      viewers.expect_blocks_by_height(arena);
    }
  }
}

TEST(Replicator, KeepsMirrorsExactWhereEightSectionsMeet) {
  expect_exact_mirrors({{-3, -1, -3}, {2, 1, 2}}, 25, 100);
}

TEST(Replicator, KeepsMirrorsExactAlongLinesThatLeaveTheView) {
  expect_exact_mirrors({{-33, 0, 0}, {32, 0, 1}}, 15, 100);
}

TEST(Replicator, KeepsMirrorsExactUnderLargeFills) {
  expect_exact_mirrors({{-2, -1, -2}, {15, 5, 15}}, 4, 50);
}

TEST(Replicator, KeepsMirrorsExactAtTheEndsOfTheLegacyHeight) {
  expect_exact_mirrors({{-2, legacy_max_y - 1, -2}, {1, legacy_max_y + 2, 1}}, 8, 100);
  expect_exact_mirrors({{-2, legacy_min_y - 2, -2}, {1, legacy_min_y + 1, 1}}, 8, 100);
}

TEST(Replicator, SendsAClippedMachineAgainWithTheSectionThatIsLeftOfIt) {
  Viewers viewers;
  put(viewers.world, Position{0, legacy_min_y - 1, 0}, "press");
  viewers.look(legacy_viewer, {{0, 0}});
  viewers.publish();
  put(viewers.world, Box{{0, legacy_min_y + 2, 0}, {15, legacy_min_y + 9, 15}}, "stone");
  viewers.publish();
  EXPECT_THAT(viewers.differences(), IsEmpty());
}

TEST(Replicator, SendsTheMachinesOfASectionThatItSendsWhole) {
  Viewers viewers;
  put_row(viewers.world, {"source", "cell stored=5"});
  viewers.look(1, {{0, 0}});
  viewers.publish();
  for (const std::string_view what : {"wire stored=1", "sink", "air"}) {
    put(viewers.world, Box{{0, 2, 0}, {15, 20, 15}}, what);
    EXPECT_TRUE(viewers.publish().at(1).at(0).delta().chunks(0).sections(0).has_blocks());
    EXPECT_THAT(viewers.differences(), IsEmpty()) << what;
  }
}

TEST(Replicator, CopesWithATowerOfNetworksThatAllMerge) {
  Viewers viewers;
  const Box tower{{0, 0, 0}, {15, 255, 15}};
  put(viewers.world, tower, "wire east=off south=off up=off");
  viewers.look(1, {{0, 0}});
  viewers.publish();
  for (const Position position : positions_in(tower)) {
    for (const std::string_view face : {"east", "south", "up"}) {
      set(viewers.world, position, face, "both");
    }
  }
  const v1::Delta delta = viewers.publish().at(1).at(0).delta();
  ASSERT_THAT(delta.networks(), SizeIs(1));
  EXPECT_EQ(delta.networks(0).merged_size(), volume_of(tower) - 1);
  EXPECT_THAT(viewers.differences(), IsEmpty());
}

TEST(Replicator, SendsNothingForASteadyFactoryWhoseBatteryCharges) {
  Viewers viewers;
  put_row(viewers.world, {"source", "cable", "pump", "pipe", "drain"});
  put(viewers.world, Position{1, 1, 0}, "cell");
  viewers.look(1, {{0, 0}});
  step(viewers.world, 10);
  viewers.publish();
  const std::string level_before = get(viewers.world, {1, 1, 0}, "stored");
  for (int i = 0; i < 20; ++i) {
    step(viewers.world);
    ASSERT_THAT(viewers.publish(), IsEmpty());
    ASSERT_THAT(viewers.differences(), IsEmpty());
  }
  EXPECT_NE(get(viewers.world, {1, 1, 0}, "stored"), level_before);
}

class ReplicatorOfALine : public testing::Test {
 protected:
  ReplicatorOfALine() {
    put(viewers.world, Box{{0, 0, 0}, {999, 0, 0}}, "wire stored=1");
    viewers.look(1, {{0, 0}});
    viewers.publish();
  }

  // The networks in the viewer's next delta, by id.
  std::map<uint64_t, v1::Network> news() {
    std::map<uint64_t, v1::Network> networks;
    const v1::Delta delta = viewers.publish().at(1).at(0).delta();
    for (const v1::Network& network : delta.networks()) networks[network.id()] = network;
    return networks;
  }

  Viewers viewers;
};

TEST_F(ReplicatorOfALine, ReportsASplitAndAMerge) {
  const uint64_t whole = viewers.serial_at({0, 0, 0});
  put(viewers.world, Position{8, 0, 0}, "air");
  std::set parts{viewers.serial_at({7, 0, 0}), viewers.serial_at({9, 0, 0})};
  ASSERT_TRUE(parts.contains(whole));
  const uint64_t offshoot = *parts.rbegin();
  const auto split = news();
  EXPECT_EQ(split.at(offshoot).split_from(), whole);
  EXPECT_EQ(split.at(whole).split_from(), 0);

  put(viewers.world, Position{8, 0, 0}, "wire");
  const uint64_t survivor = viewers.serial_at({8, 0, 0});
  ASSERT_EQ(parts.erase(survivor), 1);
  EXPECT_THAT(news().at(survivor).merged(), ElementsAre(*parts.begin()));
}

TEST_F(ReplicatorOfALine, TracesASecondSplitToTheNetworkThatTheViewerKnew) {
  const uint64_t whole = viewers.serial_at({0, 0, 0});
  for (const int32_t x : {12, 4, 8}) put(viewers.world, Position{x, 0, 0}, "air");
  const auto networks = news();
  EXPECT_THAT(networks, SizeIs(4));
  for (const auto& [id, network] : networks) {
    EXPECT_EQ(network.split_from(), id == whole ? 0 : whole);
  }
}

TEST_F(ReplicatorOfALine, LeavesOutANetworkThatCameAndWentBetweenDeltas) {
  put(viewers.world, Position{8, 0, 0}, "air");
  put(viewers.world, Position{8, 0, 0}, "wire");
  const auto networks = news();
  ASSERT_THAT(networks, SizeIs(1));
  EXPECT_THAT(networks.begin()->second.merged(), IsEmpty());
  EXPECT_EQ(networks.begin()->second.split_from(), 0);
}

TEST_F(ReplicatorOfALine, TellsOfACutOutOfViewWithoutSendingItsChunk) {
  put(viewers.world, Position{900, 0, 0}, "air");
  const v1::Delta delta = viewers.publish().at(1).at(0).delta();
  ASSERT_THAT(delta.networks(), SizeIs(1));
  EXPECT_EQ(delta.networks(0).size(), 900);
  EXPECT_THAT(delta.chunks(), IsEmpty());
}

TEST_F(ReplicatorOfALine, SendsNothingOfEditsThatNobodySees) {
  put(viewers.world, Position{100, 5, 0}, "wire");
  EXPECT_THAT(viewers.publish(), IsEmpty());
}

TEST_F(ReplicatorOfALine, LetsAChunkUnloadWhenItsLastViewerHasLeft) {
  viewers.look(2, {{0, 0}});
  unpin(viewers.world, loaded_chunks(viewers.world));
  viewers.leave(1);
  viewers.end_batch();
  EXPECT_EQ(get(viewers.world, {0, 0, 0}, "size"), "16");
  viewers.leave(2);
  viewers.end_batch();
  EXPECT_THAT(loaded_chunks(viewers.world), IsEmpty());
}

}  // namespace
}  // namespace busbar::net

#include "sdk/cpp/mirror.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tests/client/messages.hpp"

namespace busbar::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void take(Mirror& mirror, const v1::ServerMessage& message) {
  const Result<> applied = mirror.apply(message);
  ASSERT_TRUE(applied) << applied.error().message;
}

Mirror mirror_of(const Change& chunk) {
  Mirror mirror;
  take(mirror, joined());
  take(mirror, chunk.snapshot());
  return mirror;
}

// Three wires along x, in a network with the given id, and a battery that charges beside them.
Change circuit(uint64_t id = 7) {
  return Change({0, 0}, 10)
      .block({0, 0, 0}, wire)
      .block({1, 0, 0}, wire)
      .block({2, 0, 0}, wire)
      .label({0, 0, 0}, id)
      .network(id, 3, {.amount = 500, .rate = -2, .since = 10})
      .block({0, 0, 1}, battery)
      .machine({0, 0, 1}, {.amount = 100, .rate = 5, .since = 10});
}

v1::ServerMessage drop(ChunkPos chunk) {
  v1::ServerMessage message;
  encode(chunk, *message.mutable_delta()->add_dropped());
  return message;
}

TEST(Mirror, ShowsASnapshot) {
  const Mirror mirror = mirror_of(circuit());
  EXPECT_EQ(mirror.world(), "world");
  EXPECT_EQ(mirror.tick(), 10);
  EXPECT_THAT(mirror.chunks(), ElementsAre(ChunkPos{0, 0}));
  EXPECT_EQ(mirror.blocks_in({0, 0}).size(), 4);
  EXPECT_EQ(mirror.block_at({2, 0, 0}), wire);
  EXPECT_EQ(mirror.block_at({3, 0, 0}), Block{});
  EXPECT_EQ(mirror.block_at({16, 0, 0}), Block{});
  EXPECT_EQ(mirror.network_at({2, 0, 0}).value().id, 7);
  EXPECT_FALSE(mirror.network_at({0, 0, 1}));
  EXPECT_FALSE(mirror.machine_at({0, 0, 0}));
}

TEST(Mirror, GivesLevelsAtAnyTick) {
  const Mirror mirror = mirror_of(circuit());
  EXPECT_EQ(mirror.network_at({0, 0, 0}).value().pool.at(110), 300);
  EXPECT_EQ(mirror.machine_at({0, 0, 1}).value().ports.at(0).stored.at(110), 600);
}

// Two silos side by side, across the border of two sections. The first begins in the next chunk.
Change silos() {
  Change chunk;
  for (const int32_t x : {0, 1, 2}) chunk.block({x, 15, 0}, silo).block({x, 16, 0}, silo);
  chunk.machine({0, 15, 0}, {.amount = 1}).body({-1, 15, 0}, {0, 16, 0});
  return chunk.machine({1, 15, 0}, {.amount = 2}).body({1, 15, 0}, {2, 16, 0});
}

TEST(Mirror, FindsALargeMachineFromEachOfItsBlocks) {
  const Mirror mirror = mirror_of(silos());
  for (const auto& [at, block] : mirror.blocks_in({0, 0})) {
    EXPECT_EQ(mirror.machine_at(at).value().ports.at(0).stored.amount, at.x == 0 ? 1 : 2);
  }
  EXPECT_EQ(mirror.machine_at({0, 16, 0}).value().low, (Position{-1, 15, 0}));
  EXPECT_EQ(mirror.machine_at({1, 15, 0}).value().high, (Position{2, 16, 0}));
  EXPECT_FALSE(mirror.machine_at({3, 15, 0}));
  EXPECT_THAT(mirror.compare(mirror_of(silos().body({1, 15, 0}, {2, 17, 0}))),
              ElementsAre(HasSubstr("from 1 15 0 to 2 17 0")));
}

TEST(Mirror, UnpacksRunsAtNegativePositions) {
  const Mirror mirror =
      mirror_of(Change({-1, -1}).runs({-1, -1, -1}, {{Block{}, 4094}, {cable, 1}, {wire, 1}}));
  EXPECT_THAT(mirror.blocks_in({-1, -1}), ElementsAre(std::pair(Position{-1, -1, -2}, cable),
                                                      std::pair(Position{-1, -1, -1}, wire)));
}

TEST(Mirror, FollowsOnlyLinksToALabel) {
  Block shut = wire;
  shut.set_mode(Face::west, FaceMode::off);
  Change chunk;
  // The last two have neighbouring indices, but are at opposite sides of the section.
  const std::vector<std::pair<Position, Block>> apart{{{0, 0, 0}, wire},
                                                      {{1, 0, 0}, shut},
                                                      {{2, 0, 0}, cable},
                                                      {{5, 0, 15}, wire},
                                                      {{5, 1, 0}, wire}};
  for (uint64_t id = 1; const auto& [at, block] : apart) {
    chunk.block(at, block).label(at, id).network(id, 1, {}, block);
    ++id;
  }
  const Mirror mirror = mirror_of(chunk);
  for (uint64_t id = 1; const auto& [at, block] : apart) {
    EXPECT_EQ(mirror.network_at(at).value().id, id++);
  }
}

TEST(Mirror, KeepsOneWayFacesAndDoesNotLinkThroughThem) {
  Change chunk;
  chunk.block({0, 0, 0}, wire).diode({1, 0, 0}, Face::west, FaceMode::in);
  const Mirror mirror =
      mirror_of(chunk.label({0, 0, 0}, 1).label({1, 0, 0}, 2).network(1, 1).network(2, 1));
  EXPECT_EQ(mirror.block_at({1, 0, 0}).mode(Face::west), FaceMode::in);
  EXPECT_EQ(mirror.network_at({1, 0, 0}).value().id, 2);
  EXPECT_THAT(
      mirror.compare(chunk.diode({1, 0, 0}, Face::west, FaceMode::out).snapshot().snapshot()),
      ElementsAre("1 0 0: the block is wire west=in, not wire west=out"));
}

constexpr Position west_pole{1, 0, 1};
constexpr Position east_pole{9, 0, 1};
constexpr Position unseen_pole{1, 0, -5};

// Two poles that are linked to each other, and the first also to one out of view.
Change poles(uint64_t east_id = 7) {
  Change chunk;
  chunk.block(west_pole, pole).label(west_pole, 7).network(7, 3, {}, pole);
  chunk.block(east_pole, pole).label(east_pole, east_id).network(east_id, 3, {}, pole);
  return chunk.links(west_pole, {unseen_pole, east_pole}).links(east_pole, {west_pole});
}

TEST(Mirror, KeepsLongLinksUntilTheyAreReplaced) {
  Mirror mirror = mirror_of(poles());
  EXPECT_THAT(mirror.links_at(west_pole), ElementsAre(unseen_pole, east_pole));
  EXPECT_THAT(mirror.links_at(unseen_pole), IsEmpty());
  EXPECT_EQ(mirror.network_at(east_pole).value().id, 7);

  take(mirror, Change().block(east_pole, Block{.type = pole.type, .enabled = false}).delta());
  take(mirror, Change().runs({}, {{Block{}, section_volume}}).no_labels({}).delta());
  EXPECT_THAT(mirror.links_at(east_pole), ElementsAre(west_pole));

  take(mirror, Change().links(west_pole, {unseen_pole}).links(east_pole, {}).delta());
  EXPECT_THAT(mirror.links_at(west_pole), ElementsAre(unseen_pole));
  EXPECT_THAT(mirror.links_at(east_pole), IsEmpty());
}

TEST(Mirror, ForgetsLongLinksWithTheirChunk) {
  for (const v1::ServerMessage& message : {Change().snapshot(), drop({0, 0}), joined()}) {
    Mirror mirror = mirror_of(poles());
    take(mirror, message);
    EXPECT_THAT(mirror.links_at(west_pole), IsEmpty());
  }
}

TEST(Mirror, SplitsAndMerges) {
  Mirror mirror = mirror_of(circuit());
  Change split;
  split.block({1, 0, 0}, Block{}).label({0, 0, 0}, 7).label({2, 0, 0}, 8);
  take(mirror, split.network(7, 1).network(8, 1).delta());
  EXPECT_EQ(mirror.network_at({0, 0, 0}).value().size, 1);
  EXPECT_EQ(mirror.network_at({2, 0, 0}).value().id, 8);

  take(mirror, Change().block({1, 0, 0}, wire).label({0, 0, 0}, 8).network(8, 3).delta());
  EXPECT_EQ(mirror.network_at({0, 0, 0}).value().id, 8);
  EXPECT_EQ(mirror.networks().size(), 1);
}

TEST(Mirror, KeepsANetworkWhileAnyLabelNamesIt) {
  Mirror mirror = mirror_of(circuit());
  take(mirror,
       Change({-1, 0}).block({-1, 0, 0}, wire).label({-1, 0, 0}, 7).network(7, 4).snapshot());
  take(mirror, drop({0, 0}));
  EXPECT_FALSE(mirror.has_chunk({0, 0}));
  EXPECT_EQ(mirror.networks().size(), 1);

  // Its last label moves to another section within one message.
  Change moved({-1, 0});
  moved.block({-1, 0, 0}, Block{}).no_labels({-1, 0, 0});
  take(mirror, moved.block({-1, 16, 0}, wire).label({-1, 16, 0}, 7).network(9, 1).delta());
  ASSERT_EQ(mirror.networks().size(), 1);
  EXPECT_EQ(mirror.networks()[0].id, 7);

  take(mirror, drop({-1, 0}));
  EXPECT_THAT(mirror.networks(), IsEmpty());
}

TEST(Mirror, AReplacedBlockTakesItsMachine) {
  for (const Change& change :
       {Change().block({0, 0, 1}, wire), Change().runs({}, {{wire, section_volume}})}) {
    Mirror mirror = mirror_of(circuit());
    take(mirror, change.delta());
    EXPECT_FALSE(mirror.machine_at({0, 0, 1}));
  }
}

TEST(Mirror, ASnapshotReplacesItsChunkAndAJoinEverything) {
  Mirror mirror = mirror_of(circuit());
  take(mirror, Change().snapshot());
  EXPECT_THAT(mirror.blocks_in({0, 0}), IsEmpty());
  EXPECT_THAT(mirror.networks(), IsEmpty());

  take(mirror, joined());
  EXPECT_THAT(mirror.chunks(), IsEmpty());
  EXPECT_EQ(mirror.tick(), 0);
}

TEST(Mirror, FollowsTheClock) {
  Mirror mirror = mirror_of(circuit());
  v1::ServerMessage message;
  message.mutable_clock()->set_tick(99);
  message.mutable_clock()->set_frozen(true);
  take(mirror, message);
  EXPECT_EQ(mirror.tick(), 99);
  EXPECT_TRUE(mirror.frozen());
}

Differences differences_from(const Change& fresh) {
  return mirror_of(circuit()).compare(fresh.snapshot().snapshot());
}

TEST(MirrorComparison, LevelsAreEqualIfTheyAgreeAtEveryTick) {
  EXPECT_THAT(differences_from(circuit()
                                   .network(7, 3, {.amount = 480, .rate = -2, .since = 20})
                                   .machine({0, 0, 1}, {.amount = 150, .rate = 5, .since = 20})),
              IsEmpty());
  EXPECT_THAT(differences_from(circuit().machine({0, 0, 1}, {100, 6, 10})),
              ElementsAre(HasSubstr("0 0 1: the machine is")));
}

TEST(MirrorComparison, SaysWhatDiffers) {
  EXPECT_THAT(differences_from(circuit().block({5, 40, 5}, Block{.type = 2, .enabled = false})),
              ElementsAre("5 40 5: the block is air, not cable enabled=false"));
  EXPECT_THAT(differences_from(circuit().network(7, 4)), ElementsAre(HasSubstr("size 4")));
  EXPECT_THAT(differences_from(circuit(8)), ElementsAre(HasSubstr("the network is 7")));
  EXPECT_THAT(differences_from(Change({3, 4})), ElementsAre("chunk 3 4 is missing"));
  EXPECT_THAT(differences_from(circuit().label({9, 0, 0}, 1)), ElementsAre(HasSubstr("no sense")));
}

TEST(MirrorComparison, FindsAConduitWithoutALabel) {
  const Change chunk = circuit().block({9, 0, 9}, wire);
  EXPECT_THAT(mirror_of(chunk).compare(chunk.snapshot().snapshot()),
              ElementsAre(HasSubstr("9 0 9: the conduit is unlabelled")));
}

TEST(MirrorComparison, CoversUnmetDemand) {
  EXPECT_EQ(mirror_of(circuit().demand(9, 4)).network_at({}).value().unmet, 4);
  EXPECT_THAT(differences_from(circuit().demand(0, 4)), ElementsAre(HasSubstr("unmet 0.004")));
}

TEST(MirrorComparison, CoversLongLinks) {
  const Mirror mirror = mirror_of(poles());
  EXPECT_THAT(mirror.compare(poles().snapshot().snapshot()), IsEmpty());
  EXPECT_THAT(mirror.compare(mirror_of(poles().links(west_pole, {east_pole}).links(east_pole, {}))),
              ElementsAre("1 0 1: the block is linked to (1 0 -5; 9 0 1), not linked to (9 0 1)",
                          "9 0 1: the block is linked to (1 0 1), not without long links"));
}

TEST(MirrorComparison, FindsALongLinkThatCannotBe) {
  const auto faults_of = [](const Change& chunk) {
    return mirror_of(chunk).compare(chunk.snapshot().snapshot());
  };
  EXPECT_THAT(faults_of(poles().links({5, 0, 5}, {unseen_pole})),
              ElementsAre("5 0 5: the long link to 1 0 -5 is on air, not on a conduit"));
  EXPECT_THAT(faults_of(poles().links(east_pole, {})),
              ElementsAre("1 0 1: the long link to 9 0 1 is known at one end, not at both"));
  EXPECT_THAT(faults_of(poles(8)),
              ElementsAre(HasSubstr("two networks"), HasSubstr("two networks")));
  for (const Block apart : {cable, Block{.type = pole.type, .enabled = false}}) {
    EXPECT_THAT(faults_of(poles(8).block(east_pole, apart)), IsEmpty());
  }
}

TEST(MirrorComparison, TwoMirrorsMayHaveOtherIds) {
  Mirror mirror = mirror_of(circuit(7));
  EXPECT_THAT(mirror.compare(mirror_of(circuit(8))), IsEmpty());
  take(mirror, Change({1, 0}).snapshot());
  EXPECT_THAT(mirror.compare(mirror_of(circuit(8))), ElementsAre("chunk 1 0 is extra"));
}

TEST(MirrorNonsense, IsRefusedWithItsCause) {
  Change stray_index;
  stray_index.section({}).add_changes()->set_index(section_volume);
  Change stray_run = Change().runs({}, {{wire, section_volume}});
  stray_run.section({}).mutable_blocks()->set_runs(0, 1);
  std::vector<Position> too_many;
  for (int32_t x = 1; x <= 17; ++x) too_many.push_back({x, 0, 0});
  const std::vector<std::pair<v1::ServerMessage, std::string>> cases{
      {Change({1, 0}).delta(), "not in view"},
      {Change({1 << 30, 0}).snapshot(), "outside the world"},
      {Change().block({0, 50000, 0}, wire).delta(), "outside the world"},
      {Change().block({}, Block{.type = 99}).delta(), "not in the content"},
      {Change().runs({}, {{wire, 4095}}).delta(), "4095 blocks"},
      {Change().runs({}, {{wire, UINT32_MAX}, {wire, 4097}}).delta(), "blocks"},
      {stray_run.delta(), "outside its palette"},
      {stray_index.delta(), "outside its section"},
      {Change().label({}, 99).delta(), "network 99"},
      {Change().label({}, 7).label({}, 7).delta(), "do not rise"},
      {Change().network(9, 1, {}, battery).delta(), "not made of conduits"},
      {Change().network(9, 1, {.rate = Wide{1} << 100}).delta(), "impossible rate"},
      {Change().machine({9, 9, 9}).delta(), "does not fit"},
      {Change().machine({16, 0, 0}).delta(), "not in chunk"},
      {Change().machine({0, 0, 1}).body({1, 0, 1}, {2, 1, 1}).delta(), "outside its body"},
      {Change().links({16, 0, 0}, {}).delta(), "not in chunk"},
      {Change().links({0, 50000, 0}, {east_pole}).delta(), "begin outside the world"},
      {Change().links({}, {{INT32_MIN, 0, 0}}).delta(), "end outside the world"},
      {Change().links(west_pole, {west_pole}).delta(), "end where they begin"},
      {Change().links({}, {east_pole, west_pole}).delta(), "not in order"},
      {Change().links({}, {east_pole, east_pole}).delta(), "not in order"},
      {Change().links({}, too_many).delta(), "too many"},
      {Change({}, -1).delta(), "impossible"},
  };
  for (const auto& [message, cause] : cases) {
    const Result<> applied = mirror_of(circuit()).apply(message);
    ASSERT_FALSE(applied) << cause;
    EXPECT_THAT(applied.error().message, HasSubstr(cause));
  }
  EXPECT_FALSE(Mirror().apply(Change().snapshot()));
}

TEST(MirrorNonsense, LeavesTheMirrorSafeToUse) {
  const std::array originals{joined(), circuit().snapshot(), circuit(8).delta(), poles().snapshot(),
                             circuit().runs({}, {{wire, 9}, {Block{}, 4087}}).snapshot()};
  const google::protobuf::LogSilencer about_bad_utf8;
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = originals[random() % originals.size()].SerializeAsString();
    bytes[random() % bytes.size()] = static_cast<char>(random() % 128);
    v1::ServerMessage damaged;
    if (!damaged.ParseFromString(bytes)) continue;

    Mirror mirror = mirror_of(circuit());
    std::ignore = mirror.apply(damaged);
    for (const auto& [at, block] : mirror.blocks_in({0, 0})) {
      ASSERT_LT(block.type, mirror.content().types_size());
      std::ignore = mirror.network_at(at);
    }
    std::ignore = mirror.compare(mirror_of(circuit()));
    std::ignore = mirror.apply(drop({0, 0}));
  }
}

}  // namespace
}  // namespace busbar::client

#include "server/simulation/event_bus.hpp"

#include <gmock/gmock.h>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/tick/tick.hpp"
#include "tests/simulation/kit/sandbox.hpp"

namespace busbar {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct EventDelivery : testing::Test {
  EventDelivery() { pin(world, std::vector<ChunkPos>(1)).value(); }

  // What it hears is "NAME@TICK".
  SubscriptionId listen(std::vector<std::string>& heard, Topic topic = {}) {
    return bus.subscribe(topic, [&heard](const Event& event) {
      heard.push_back(std::string(event.name()) + "@" + std::to_string(event.tick));
    });
  }

  std::vector<std::string> hear(const std::function<void()>& action, Topic topic = {}) {
    std::vector<std::string> heard;
    const SubscriptionId id = listen(heard, topic);
    action();
    bus.deliver();
    bus.unsubscribe(id);
    return heard;
  }

  Inspected world{large_pack()};
  EventBus bus{world};
};

TEST_F(EventDelivery, TellOfBlocksAndNetworks) {
  put_row(world, {"wire", "air", "wire"});
  EXPECT_THAT(hear([&] { put(world, Position{1, 0, 0}, "wire"); }),
              testing::UnorderedElementsAre("block_placed@0", "networks_merged@0"));
  EXPECT_THAT(hear([&] { put(world, Position{1, 0, 0}, "air"); }),
              testing::UnorderedElementsAre("block_broken@0", "network_split@0"));
  EXPECT_THAT(hear([&] { put(world, Position{5, 0, 0}, "station"); }),
              ElementsAre("block_placed@0"));
  EXPECT_THAT(hear([&] { put(world, Box{{0, 2, 0}, {15, 9, 15}}, "stone"); }),
              ElementsAre("area_changed@0"));
}

TEST_F(EventDelivery, TellOfChunks) {
  const std::vector<ChunkPos> far{{5, 5}};
  EXPECT_THAT(hear([&] { pin(world, far).value(); }), ElementsAre("chunk_loaded@0"));
  EXPECT_THAT(hear([&] { unload_chunks(world, far); }), ElementsAre("chunk_unloaded@0"));
}

TEST_F(EventDelivery, ComeOnTheirTickAlsoWhileAnIslandSleeps) {
  put_row(world, {"source budget=660", "cell", "sink enabled=false"});
  set(world, {0, 0, 0}, "load", "0.5");
  // 5.5 a tick fill the cell's 300 in 55 ticks.
  EXPECT_THAT(hear([&] { step(world, 100); }), ElementsAre("storage_full@55"));

  put_row(world, {"source budget=70", "tube", "sink load=0.2"});
  EXPECT_THAT(hear([&] { step(world, 100); }),
              ElementsAre("budget_spent@150", "shortage_begun@151"));
  EXPECT_THAT(hear([&] { set(world, {0, 0, 0}, "budget", "none"), step(world, 9); }),
              ElementsAre("shortage_ended@201"));

  put_row(world, {"cell stored=60", "sink", "air"});
  EXPECT_THAT(hear([&] { step(world, 100); }), ElementsAre("storage_empty@219"));
}

TEST_F(EventDelivery, GoToTheListenersOfTheirSourceAlone) {
  put_row(world, {"wire", "wire", "wire", "air", "wire"});
  const auto cut = [&] { put(world, Position{1, 0, 0}, "air"); };
  const auto mend = [&] { put(world, Position{1, 0, 0}, "wire"); };
  EXPECT_THAT(hear(cut, {Topic::Kind::block, {1, 0, 0}}), ElementsAre("block_broken@0"));
  EXPECT_THAT(hear(mend, {Topic::Kind::block, {3, 0, 0}}), IsEmpty());
  for (const int32_t x : {0, 2}) {
    EXPECT_THAT(hear(cut, {Topic::Kind::network, {x, 0, 0}}), ElementsAre("network_split@0"));
    EXPECT_THAT(hear(mend, {Topic::Kind::network, {x, 0, 0}}), ElementsAre("networks_merged@0"));
  }
  EXPECT_THAT(hear(cut, {Topic::Kind::network, {4, 0, 0}}), IsEmpty());
}

TEST_F(EventDelivery, ListenersComeAndGoDuringDelivery) {
  std::vector<std::string> leaver;
  std::vector<std::string> newcomer;
  int calls = 0;
  SubscriptionId first = 0;
  SubscriptionId second = 0;
  first = bus.subscribe({}, [&](const Event& /*event*/) {
    bus.unsubscribe(first);
    bus.unsubscribe(second);
    listen(newcomer);
    ++calls;
  });
  second = listen(leaver);
  put_row(world, {"stone", "stone", "stone"});
  bus.deliver();
  EXPECT_EQ(calls, 1);
  EXPECT_THAT(leaver, IsEmpty());
  EXPECT_EQ(newcomer.size(), 2);
}

TEST_F(EventDelivery, AreNotMadeWhileNobodyListens) {
  hear([] {});
  put_row(world, {"wire", "wire"});
  EXPECT_THAT(world->events.raised, testing::SizeIs(0));
}

}  // namespace
}  // namespace busbar

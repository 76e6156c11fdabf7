#include <gmock/gmock.h>

#include <set>

#include "client-test/bot/measures.hpp"
#include "client-test/bot/plot.hpp"
#include "tests/client/messages.hpp"

namespace busbar::bot {
namespace {

using namespace std::chrono_literals;
using Type = v1::BlockType;

TEST(Kit, IsOfTheResourceThatMakesTheBestCircuit) {
  v1::Content content = client::joined().reply().joined().content();
  EXPECT_THAT(choose_kit(content).value(), testing::FieldsAre("wire", "", "lamp", "battery"));

  content.add_resources()->set_name("water");
  client::add_type(content, "pipe", Type::KIND_CONDUIT, Type::Port::USE_CONDUCTS, 1);
  client::add_type(content, "well", Type::KIND_PRODUCER, Type::Port::USE_PRODUCES, 1);
  client::add_type(content, "drain", Type::KIND_CONSUMER, Type::Port::USE_CONSUMES, 1);
  EXPECT_THAT(choose_kit(content).value(), testing::FieldsAre("pipe", "well", "drain", ""));

  EXPECT_FALSE(choose_kit({}));
}

TEST(Plot, MakesOnlyEditsThatCanSucceed) {
  Plot plot(plot_corner(3, 10, false), {"wire", "generator", "lamp", "battery"});
  std::set<Position> blocks;
  for (const v1::Edit& edit : plot.build())
    ASSERT_TRUE(blocks.insert(decode(edit.position())).second);

  Random random;
  ChunkPos seen;
  for (int i = 0; i < 10'000; ++i) {
    if (i % 10 == 0) seen = chunk_of(plot.spot(random));
    const v1::Edit edit = plot.next_edit(random, [&](Position at) { return chunk_of(at) == seen; });
    const Position at = decode(edit.position());
    ASSERT_EQ(chunk_of(at), seen);
    ASSERT_NE(blocks.contains(at), edit.has_place());
    if (edit.has_place()) blocks.insert(at);
    if (edit.has_remove()) blocks.erase(at);
  }
}

TEST(Latencies, GiveQuantiles) {
  Latencies latencies;
  EXPECT_EQ(latencies.quantile_ms(0.99), 0);
  for (int ms = 1; ms <= 100; ++ms) latencies.add(ms * 1ms);
  EXPECT_EQ(latencies.quantile_ms(0.5), 50);
  EXPECT_EQ(latencies.quantile_ms(0.99), 99);
  EXPECT_EQ(latencies.quantile_ms(1), 100);
}

TEST(TickRate, CountsEachTickFromWhenItWasFirstHeard) {
  const Clock::time_point start;
  TickRate rate;
  rate.hear(100, start);
  EXPECT_EQ(rate.per_second(), 0);
  rate.hear(140, start + 2s);
  rate.hear(140, start + 3s);
  EXPECT_EQ(rate.per_second(), 20);
}

}  // namespace
}  // namespace busbar::bot

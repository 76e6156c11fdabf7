#include <gmock/gmock.h>

#include <set>

#include "client-test/bot/measures.hpp"
#include "client-test/bot/plot.hpp"
#include "client-test/bot/yard.hpp"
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

TEST(Poles, AreTheConduitsOfTheKitsResourceThatReach) {
  v1::Content content = client::joined().reply().joined().content();
  content.add_resources()->set_name("water");
  client::add_type(content, "hose", Type::KIND_CONDUIT, Type::Port::USE_CONDUCTS, 1);
  content.mutable_types()->rbegin()->set_reach(5);
  EXPECT_THAT(choose_poles(content, {"wire"}), testing::ElementsAre(testing::FieldsAre("pole", 9)));
}

using Kinds = std::set<v1::Edit::EditCase>;

// The kinds of edit that a yard makes for a bot that sees one chunk at a time.
Kinds edits_of_a_yard(const std::vector<Pole>& poles) {
  Yard yard({}, {"wire", "generator", "lamp", "battery"}, poles);
  Kinds kinds;
  Random random;
  for (int32_t i = 0; i < 2000; ++i) {
    const ChunkPos seen{i / 10 % 2, i / 20 % 2};
    const auto sees = [&](Position at) { return chunk_of(at) == seen; };
    const std::optional<v1::Edit> edit = yard.next_edit(random, sees);
    if (!edit) continue;
    kinds.insert(edit->edit_case());
    EXPECT_TRUE(sees(decode(edit->position())));
    EXPECT_TRUE(!edit->has_link() || sees(decode(edit->link().to())));
    EXPECT_TRUE(!edit->has_move() || sees(decode(edit->move().destination())));
  }
  return kinds;
}

TEST(Yard, MakesEveryKindOfEditThatThePackAllowsWithinItsReach) {
  using Edit = v1::Edit;
  EXPECT_EQ(edits_of_a_yard({}), (Kinds{Edit::kSet, Edit::kMove}));
  EXPECT_EQ(edits_of_a_yard({{"stub", 0}}),
            (Kinds{Edit::kSet, Edit::kMove, Edit::kPlace, Edit::kRemove}));
  EXPECT_EQ(
      edits_of_a_yard({{"pole", 9}, {"pylon", 64}}),
      (Kinds{Edit::kSet, Edit::kMove, Edit::kPlace, Edit::kRemove, Edit::kLink, Edit::kUnlink}));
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

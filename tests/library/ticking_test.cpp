#include <gmock/gmock.h>

#include "tests/library/kit/game.hpp"

namespace busbar::library {
namespace {

class Ticking : public testing::Test {
 protected:
  Ticking() { game.place_row(generator, {"generator", "wire", "furnace"}); }

  int64_t transfer(decltype(&busbar_insert) call, int64_t amount, int32_t simulate) {
    int64_t moved = -1;
    game.check(call(game, 0, 5, 0, BUSBAR_NONE, amount, simulate, &moved));
    return moved;
  }

  static constexpr busbar_position generator{0, 0, 0};
  static constexpr busbar_position furnace{2, 0, 0};
  Game game{small_pack};
};

TEST_F(Ticking, OnlyFlowsThatChangedAreListed) {
  game.place_row({0, 9, 0}, {"generator", "furnace"});
  game.step();
  EXPECT_EQ(game.changed_flows().size(), 4U);
  game.step(1'000'000'000);
  EXPECT_THAT(game.changed_flows(), testing::IsEmpty());
  game.drive(furnace, BUSBAR_PACE, 2500);
  game.step();
  game.step();
  EXPECT_EQ(game.changed_flows(), (Flows{{{{0, 0, 0}, 0}, 2500}, {{{2, 0, 0}, 0}, -2500}}));
  EXPECT_EQ(game.all_flows().size(), 4U);
  int64_t tick = 0;
  game.check(busbar_get_tick(game, &tick));
  EXPECT_EQ(tick, 1'000'000'003);
}

TEST_F(Ticking, ANewPaceLeavesTheLastTicksFigures) {
  game.drive(furnace, BUSBAR_PACE, 40'000);
  game.step();
  for (const int64_t pace : {10'000, 5000}) game.drive(furnace, BUSBAR_PACE, pace);
  EXPECT_EQ(game.machine(furnace).efficiency, 750);
  game.step();
  EXPECT_EQ(game.machine(furnace).efficiency, 1000);
  EXPECT_EQ(game.machine(furnace).total, 35'000);
}

TEST_F(Ticking, AnInputWithNoSuchMachineIsSkipped) {
  std::vector<busbar_input> inputs{{furnace, BUSBAR_CAPACITY, 1}, {furnace, BUSBAR_BUDGET, 25'000}};
  for (int32_t y = 1; y < 20; ++y) inputs.push_back({{500, y, 0}, BUSBAR_PACE, 1});
  busbar_skipped skipped{};
  game.check(busbar_drive(game, inputs.data(), inputs.size(), &skipped));
  EXPECT_EQ(skipped.count, 20U);
  EXPECT_EQ(from_c(skipped.first[15]), (Position{500, 15, 0}));
  game.step();
  EXPECT_EQ(game.machine(furnace).budget, 5000);
}

TEST_F(Ticking, AMachineHasOnlyTheFiguresOfItsKind) {
  game.place_row({0, 5, 0}, {"battery", "pump"});
  game.drive({0, 5, 0}, BUSBAR_CAPACITY, 60'000);
  game.drive({0, 5, 0}, BUSBAR_CHARGE_RATE, 1000);
  game.drive({0, 5, 0}, BUSBAR_STORED, 70'000);
  game.drive(furnace, BUSBAR_PACE, 40'000);
  game.step();
  const auto figures = [](const busbar_machine& m) {
    return std::vector{m.flow,     m.pace,        m.total,         m.stored,
                       m.capacity, m.charge_rate, m.discharge_rate};
  };
  using testing::ElementsAre;
  EXPECT_THAT(figures(game.machine(furnace)), ElementsAre(-30'000, 40'000, 30'000, -1, -1, -1, -1));
  EXPECT_EQ(game.machine(furnace).efficiency, 750);
  EXPECT_THAT(figures(game.machine({0, 5, 0})),
              ElementsAre(3000, -1, -1, 57'000, 60'000, 1000, 10'000));
  EXPECT_THAT(figures(game.machine({1, 5, 0}, 0)), ElementsAre(-3000, -1, -1, 3000, 3000, -1, -1));
  busbar_machine pump{sizeof pump};
  EXPECT_EQ(busbar_get_machine(game, 1, 5, 0, BUSBAR_NONE, &pump), BUSBAR_INVALID);
}

TEST_F(Ticking, AShortageShowsInTheNetworkAndInWhy) {
  game.drive(generator, BUSBAR_PACE, 5000);
  game.step();
  const busbar_network network = game.network({1, 0, 0});
  EXPECT_EQ(from_c(network.root), (Position{1, 0, 0}));
  EXPECT_THAT((std::array{network.supply, network.demand, network.flow, network.satisfaction}),
              testing::ElementsAre(5000, 20'000, 5000, 250));
  busbar_explanation found{sizeof found};
  const char* text = nullptr;
  game.check(busbar_why(game, 2, 0, 0, &found, &text));
  EXPECT_EQ(found.cause, BUSBAR_CAUSE_SHORTAGE);
  EXPECT_EQ(found.amount, 15'000);
  EXPECT_STREQ(text, "its island lacks 15.000 energy a tick");
}

TEST_F(Ticking, ATotalThatOutgrowsItsFieldReadsAsTheHighest) {
  game.place_row({0, 5, 0}, {"generator", "furnace"});
  for (const int32_t x : {0, 1}) game.drive({x, 5, 0}, BUSBAR_PACE, max_rate);
  game.step(100'000'000);
  EXPECT_EQ(game.machine({0, 5, 0}).total, INT64_MAX);
  EXPECT_EQ(busbar_step(game, INT64_MAX), BUSBAR_TOO_LARGE);
}

TEST_F(Ticking, TransfersKeepToTheRateOfATick) {
  game.place({0, 5, 0}, "battery");
  const uint64_t hash = game.hash();
  EXPECT_EQ(transfer(busbar_insert, 7000, 1), 7000);
  EXPECT_EQ(game.hash(), hash);
  EXPECT_EQ(transfer(busbar_insert, 7000, 0), 7000);
  EXPECT_EQ(transfer(busbar_insert, INT64_MAX, 0), 3000);
  EXPECT_EQ(transfer(busbar_extract, 4000, 0), 4000);
  EXPECT_EQ(game.machine({0, 5, 0}).stored, 6000);
}

TEST_F(Ticking, OnlyWantedEventsAreKept) {
  game.place_row({0, 5, 0}, {"cable", "air", "cable"});
  EXPECT_THAT(game.take_events(), testing::IsEmpty());
  game.check(busbar_want_events(game, BUSBAR_ALL_EVENTS & ~BUSBAR_EVENT_BLOCK_PLACED));
  game.place({1, 5, 0}, "cable");
  game.place({1, 5, 0}, "air");
  game.drive(generator, BUSBAR_PACE, 0);
  game.step();
  const auto events = game.take_events();
  std::map<uint32_t, busbar_event> by_kind;
  for (const busbar_event& event : events) by_kind[event.kind] = event;
  EXPECT_EQ(by_kind.size(), 4U);
  EXPECT_TRUE(by_kind.contains(BUSBAR_EVENT_NETWORKS_MERGED));
  EXPECT_EQ(by_kind[BUSBAR_EVENT_BLOCK_BROKEN].type, game.type("cable"));
  const busbar_event& split = by_kind[BUSBAR_EVENT_NETWORK_SPLIT];
  EXPECT_EQ(std::abs(split.position.x - split.other.x), 2);
  EXPECT_EQ(by_kind[BUSBAR_EVENT_SHORTAGE_BEGUN].resource, game.resource("energy"));

  const char* json = nullptr;
  game.check(busbar_event_json(game, events.size() - 1, &json));
  EXPECT_STREQ(json, R"({"event":{"name":"shortage_begun","tick":1,"network":[1,0,0],)"
                     R"("arguments":{"resource":"energy"}}})");
  EXPECT_EQ(busbar_event_json(game, events.size(), &json), BUSBAR_INVALID);
}

TEST_F(Ticking, EventsPastTheLimitAreCounted) {
  game.check(busbar_want_events(game, BUSBAR_EVENT_BLOCK_PLACED));
  for (int y = 1; y <= 65; ++y) game.command(fmt::format("fill 0 {0} 0 31 {0} 31 stone", y));
  const busbar_event* events = nullptr;
  size_t count = 0;
  size_t dropped = 0;
  game.check(busbar_take_events(game, &events, &count, &dropped));
  EXPECT_EQ(std::pair(count, dropped), (std::pair<size_t, size_t>(65'536, 1024)));
  game.check(busbar_take_events(game, &events, &count, &dropped));
  EXPECT_EQ(count + dropped, 0U);
}

TEST_F(Ticking, AStepRunsTheCommandsOfTriggers) {
  game.command("trigger add stop when 2 0 0 total >= 100 do set 0 0 0 enabled false");
  game.step(50);
  EXPECT_EQ(game.machine(furnace).total, 100'000);
}

TEST_F(Ticking, ACommandGivesItsEventsAndItsAnswer) {
  EXPECT_EQ(game.command("\xEF\xBB\xBF  # nothing\r\n"), "");
  game.drive(furnace, BUSBAR_BUDGET, 30'000);
  game.command("watch block 2 0 0 budget_spent");
  EXPECT_EQ(game.command("/TICK step 5\r\n"),
            R"({"event":{"name":"budget_spent","tick":2,"block":[2,0,0],"arguments":{}}})"
            "\n"
            R"({"ok":true,"value":5})");
  const char* json = nullptr;
  EXPECT_EQ(busbar_command(game, "get 99 0 0 block", &json), BUSBAR_NOT_LOADED);
  EXPECT_STREQ(json, R"({"ok":false,"error":"chunk 6 0 is not loaded"})");
  for (const char* line : {"tick step\ntick step", "tick unfreeze", "blueprint import a b", "stop"})
    EXPECT_EQ(busbar_command(game, line, &json), BUSBAR_INVALID) << line;
  EXPECT_EQ(game.command("tick query"), R"({"ok":true,"value":5})");
}

}  // namespace
}  // namespace busbar::library

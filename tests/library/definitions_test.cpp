#include <gmock/gmock.h>

#include "tests/library/kit/game.hpp"

namespace busbar::library {
namespace {

using testing::HasSubstr;

int32_t define(Game& game, const char* name, std::vector<busbar_port> ports,
               busbar_type_options options = {sizeof(busbar_type_options)}) {
  int32_t type = BUSBAR_NONE;
  game.check(busbar_define_type(game, name, ports.data(), ports.size(), &options, &type));
  return type;
}

TEST(Definitions, ANewWorldHasOnlyAir) {
  const Game game;
  const char* name = nullptr;
  ASSERT_EQ(busbar_type_name(game, BUSBAR_AIR, &name), BUSBAR_OK);
  EXPECT_STREQ(name, "air");
  EXPECT_EQ(busbar_type_name(game, 1, &name), BUSBAR_NOT_FOUND);
  EXPECT_EQ(busbar_resource_name(game, 0, &name), BUSBAR_NOT_FOUND);
  EXPECT_THAT(busbar_version(), testing::MatchesRegex(R"([0-9]+\.[0-9]+\.[0-9]+)"));
}

TEST(Definitions, CallsAndAPackDefineTheSameWorld) {
  Game packed(small_pack);
  Game called;
  int32_t water = 0;
  int32_t energy = 0;
  called.check(busbar_define_resource(called, "Water", "", &water));
  called.check(busbar_define_resource(called, "energy", "FE", &energy));
  define(called, "PUMP", {{BUSBAR_PRODUCES, water, 6000}, {BUSBAR_CONSUMES, energy, 3000}});
  define(called, "pipe", {{BUSBAR_CONDUCTS, water, 9000, 5000}});
  define(called, "battery", {{BUSBAR_STORES, energy, 10'000, 100'000}});
  define(called, "plant", {{BUSBAR_PRODUCES, energy, 45'000}},
         {sizeof(busbar_type_options), 0, {3, 0, 2}});
  for (Game* game : {&packed, &called}) {
    game->place({-3, 0, 0}, "plant");
    game->place_row({0, 0, 0}, {"pump", "pipe"});
    game->place({0, 0, 1}, "battery");
    game->step(5);
  }
  EXPECT_EQ(called.network({1, 0, 0}).stored, 5000);
  EXPECT_EQ(called.hash(), packed.hash());
  const char* name = nullptr;
  called.check(busbar_resource_name(called, water, &name));
  EXPECT_STREQ(name, "water");
}

TEST(Definitions, TypesAndPacksCanFollowBlocks) {
  Game game(small_pack);
  game.place_row({0, 0, 0}, {"generator", "wire", "furnace"});
  game.step();
  const int32_t heater = define(game, "mod:heater", {{BUSBAR_CONSUMES, 0, 7000}});
  game.check(busbar_define_pack(game, R"(resources = { heat = {}, energy = {} }
                                         blocks.lamp.consumes = { energy = 1 })"));
  EXPECT_EQ(game.machine({2, 0, 0}).flow, -20'000);
  game.place({1, 1, 0}, "mod:heater");
  game.place({1, -1, 0}, "lamp");
  game.step();
  EXPECT_EQ(game.type("lamp"), heater + 1);
  EXPECT_EQ(game.resource("heat"), 2);
  EXPECT_EQ(game.machine({0, 0, 0}).flow, 28'000);
  game.audit();
}

TEST(Definitions, APlacedTypeChangesAndSpillsWhatNoLongerFits) {
  Game game(small_pack);
  game.place_row({0, 0, 0}, {"generator", "battery"});
  game.step(8);
  game.changed_flows();
  const int32_t battery = game.type("battery");
  EXPECT_EQ(define(game, "battery", {{BUSBAR_STORES, 0, 10'000, 50'000, 2000}}), battery);
  EXPECT_EQ(game.machine({1, 0, 0}).stored, 50'000);
  EXPECT_EQ(game.machine({1, 0, 0}).discharge_rate, 2000);
  EXPECT_THAT(game.command("audit"), HasSubstr(R"("spilled":"30.000")"));
  game.step();
  EXPECT_EQ(game.changed_flows(), (Flows{{{{0, 0, 0}, 0}, 0}, {{{1, 0, 0}, 0}, 0}}));
}

TEST(Definitions, AnUndoBringsALargeMachineBackAsTheConduitsThatItHasBecome) {
  Game game(small_pack);
  game.command("setblock 0 0 0 plant");
  game.command("setblock 0 0 0 air");
  define(game, "plant", {{BUSBAR_CONDUCTS, 0, 1000}});
  game.command("undo");
  EXPECT_EQ(game.network({0, 0, 0}).size, 6);
  const uint64_t hash = game.hash();
  game.restore(game.save());
  EXPECT_EQ(game.hash(), hash);
}

TEST(Definitions, DirectContactsCanBeSwitchedOff) {
  Game game(small_pack);
  game.place_row({0, 0, 0}, {"generator", "furnace"});
  for (const int32_t enabled : {1, 0, 1}) {
    game.check(busbar_set_direct_contacts(game, enabled));
    game.step();
    EXPECT_EQ(game.machine({0, 0, 0}).flow, enabled * 20'000);
  }
}

TEST(Definitions, TheDefaultPackKeepsTheIdsOfItsNames) {
  Game game(small_pack);
  const int32_t furnace = game.type("furnace");
  game.check(busbar_define_default_pack(game));
  EXPECT_EQ(game.type("furnace"), furnace);
  game.place_row({0, 0, 0}, {"reactor", "furnace"});
  game.step();
  EXPECT_EQ(game.machine({1, 0, 0}).flow, -40'000);
}

TEST(Definitions, APackThatFailsDefinesNothing) {
  const Game game(small_pack);
  EXPECT_EQ(busbar_define_pack(game, "[blocks.a]\n[blocks.b]\naliases = ['cable']"),
            BUSBAR_INVALID);
  EXPECT_EQ(game.message(), "'cable' is a name of cable already");
  EXPECT_EQ(busbar_define_pack(game, "[blocks.a]\nsize = 3 3"), BUSBAR_INVALID);
  EXPECT_THAT(game.message(), HasSubstr("pack:2: "));
  EXPECT_EQ(busbar_define_pack(game, "[[.a]]"), BUSBAR_INVALID);
  EXPECT_EQ(busbar_define_pack(game, std::string((1 << 20) + 1, ' ').c_str()), BUSBAR_TOO_LARGE);
  int32_t type = 0;
  EXPECT_EQ(busbar_find_type(game, "a", &type), BUSBAR_NOT_FOUND);
}

TEST(Definitions, ResourcesStopAtTheirLimit) {
  const Game game;
  int32_t id = 0;
  for (int i = 0; i < 1024; ++i)
    game.check(busbar_define_resource(game, ("r" + std::to_string(i)).c_str(), "", &id));
  EXPECT_EQ(busbar_define_resource(game, "more", "", &id), BUSBAR_TOO_LARGE);
  EXPECT_EQ(busbar_define_resource(game, "r5", "kg", &id), BUSBAR_OK);
  EXPECT_EQ(id, 5);
}

}  // namespace
}  // namespace busbar::library

// Building tools, events and triggers over the protocol.

#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace filter = client::filter;
namespace request = client::request;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Its players are builders, until one is made more.
struct Builders : testing::Test {
  TemporaryFolder data;
  Server server{data, configured(data,
                                 "guest_role = 'builder'\n[limits]\nblocks_per_tick = 200\n"
                                 "triggers_per_player = 2")};
  Player ada{server, "ada"};

  v1::Triggers::Trigger first_trigger() {
    return must(ada.client().call(request::triggers())).triggers().triggers(0);
  }

  void TearDown() override { server.stop(); }
};

TEST_F(Builders, ShareABlueprintAndSeeEachOthersWork) {
  Player bob(server, "bob");
  ada.edit({edit::place({-1, 0, -1}, "power_station"), edit::place({9, 0, 5}, "quarry"),
            edit::fill({{1, 0, 0}, {9, 0, 5}, v1::Area::SHAPE_ROUTE}, "heavy_wire"),
            edit::copy({-1, 0, -1}, {9, 0, 5}, "mine")});
  const std::string text =
      must(ada.client().call(request::blueprints("mine"))).blueprints().blueprints(0).text();

  bob.edit({edit::import_blueprint("yours", text)});
  const v1::Preview blocked =
      must(bob.client().call(request::preview(edit::paste("yours", {-1, 0, -1})))).preview();
  EXPECT_EQ(blocked.result().error().code(), v1::Error::CODE_OCCUPIED);
  bob.edit({edit::paste("yours", {-4, 5, -4}, {.quarter_turns = 1})});
  ada.edit({edit::undo(), edit::undo(), edit::undo()});

  ada.catch_up();
  bob.catch_up();
  EXPECT_THAT(ada.mismatches(), IsEmpty());
  EXPECT_THAT(bob.mismatches(), IsEmpty());
  EXPECT_EQ(server.command("get -4 5 6 efficiency"), "1.000");
  const v1::Changes changes = must(bob.client().call(request::changes({9, 0, 5}))).changes();
  ASSERT_EQ(changes.changes_size(), 2);
  EXPECT_EQ(changes.changes(0).player() + " " + changes.changes(0).cause(), "ada undo");
}

TEST(Backend, PreviewsForEachOfItsPlayers) {
  const TemporaryFolder data;
  Server server(data);
  Player game(server, "game");
  v1::Request place = request::edits({edit::fill({{0, 0, 0}, {2, 0, 0}}, "wire")});
  place.mutable_edits()->set_player("cyd");
  must(game.client().call(place));

  v1::Request preview = request::preview(edit::undo());
  EXPECT_TRUE(must(game.client().call(preview)).preview().result().has_error());
  preview.mutable_preview()->set_player("cyd");
  EXPECT_EQ(must(game.client().call(preview)).preview().result().changed(), 3);
  server.stop();
}

TEST_F(Builders, HaveAnAllowanceForEachTick) {
  const auto sheet = [](int32_t y, int32_t side) {
    return edit::fill({{1, y, 1}, {side, y, side}}, "stone");
  };
  const v1::EditResults results =
      must(ada.client().call(request::edits({sheet(0, 15), sheet(1, 12), sheet(2, 12)}))).edits();
  EXPECT_EQ(results.results(0).error().code(), v1::Error::CODE_TOO_LARGE);
  EXPECT_EQ(results.results(1).changed(), 144);
  EXPECT_EQ(results.results(2).error().code(), v1::Error::CODE_BUSY);
  EXPECT_TRUE(ada.client().edit(sheet(2, 12)));
}

TEST_F(Builders, HearWhatTheirFiltersPassWithinTheirView) {
  must(ada.client().call(request::subscribe(
      {filter::world({"block_placed", "player_joined", "player_left", "world_saved"}),
       filter::block({1, 0, 0})})));
  server.command("setblock 500 0 0 wire");
  server.command("fill 1 0 0 2 0 0 stone");
  server.command("fill 1 0 0 2 0 0 air");
  std::ignore = Player(server, "bob");
  ada.await_event("player_left");
  server.command("save-all");
  ada.await_event("world_saved");
  EXPECT_THAT(ada.take_events(), ElementsAre("block_placed", "block_placed", "block_broken",
                                             "player_joined", "player_left", "world_saved"));
}

TEST_F(Builders, AddOnlyTriggersThatTheyMayAndOnlySoMany) {
  const auto add = [&](const std::string& name, const std::string& text) {
    return ada.client().edit(edit::add_trigger(name, text));
  };
  for (const char* text :
       {"when 500 0 0 fill > 0", "when 0 0 0 fill > 0 do setblock 500 0 0 air",
        "when 0 0 0 fill > 0 do insert 0 0 0 5", "when 0 0 0 fill > 0 do set 0 0 0 load 2"}) {
    EXPECT_EQ(refusal(add("bad", text)).code, ErrorCode::not_allowed) << text;
  }
  EXPECT_EQ(refusal(add("bad", "when 0 0 0 fill > 0 do op ada")).code, ErrorCode::invalid);
  must(add("one", "when 0 0 0 fill > 0"));
  must(add("two", "when 0 0 0 fill > 0"));
  EXPECT_EQ(refusal(add("three", "when 0 0 0 fill > 0")).code, ErrorCode::too_large);
  EXPECT_EQ(first_trigger().state(), "waiting");
}

TEST_F(Builders, HaveTriggersThatSpeakAndRaiseTheirEvent) {
  must(ada.client().call(request::subscribe({filter::world({"lit"})})));
  ada.edit({edit::add_trigger("lit", "when 1 0 0 efficiency = 1 do say It works"),
            edit::place({0, 0, 0}, "generator"), edit::place({1, 0, 0}, "lamp")});
  ada.await([&] { return !ada.chats().empty(); });
  EXPECT_EQ(ada.chats()[0].text(), "It works");
  EXPECT_THAT(ada.take_events(), ElementsAre("lit"));
  EXPECT_EQ(first_trigger().fired(), 1);
}

TEST_F(Builders, HaveTriggersThatWorkWhileTheyAreAwayButNotOnceBanned) {
  server.command("tick freeze");
  server.command("setblock 0 0 0 battery");
  Player(server, "bob")
      .edit({edit::add_trigger("mark", "when 0 0 0 stored > 0 do setblock 0 1 0 stone")});
  server.command("set 0 0 0 stored 1");
  server.command("tick step 2");
  EXPECT_EQ(server.command("history 0 1 0").at(0).at("player"), "bob");

  server.command("ban bob");
  server.command("fill 0 0 0 0 1 0 battery");
  server.command("tick step 2");
  server.command("set 0 0 0 stored 1");
  server.command("tick step 2");
  EXPECT_EQ(server.command("get 0 1 0 block"), "battery");
  EXPECT_THAT(server.command("trigger list").at(0).at("error").get<std::string>(),
              HasSubstr("banned"));
}

using OneRequest = WithServer;

TEST_F(OneRequest, MayPasteWhatItImportsAndUndoTwiceInChunksOnDisk) {
  server.command("fill 0 0 0 20 0 0 wire");
  server.command("copy 0 0 0 20 0 0 line");
  const std::string line = server.command("blueprint export line");
  Player game(server, "game");
  for (const int x : {100, 200, 310, 330}) game.edit({client::edit::place({x, 5, 0}, "stone")});
  server.command("save-all");
  game.edit({client::edit::undo(), client::edit::undo(), client::edit::undo()});
  game.edit(
      {client::edit::import_blueprint("mine", line), client::edit::paste("mine", {85, 0, 0})});
  for (const int chunk : {6, 12}) server.command("chunk pin " + std::to_string(chunk) + " 0");
  EXPECT_EQ(server.command("get 200 5 0 block"), "air");
  EXPECT_EQ(server.command("get 100 0 0 block"), "wire");
}

TEST_F(OneRequest, WithoutAPositionIsRefused) {
  Player game(server, "game");
  v1::Edit place = client::edit::place({}, "wire");
  place.clear_position();
  EXPECT_EQ(refusal(game.client().edit(place)).message, "it needs a position");
  v1::Request query = client::request::block({});
  query.mutable_block()->clear_position();
  EXPECT_EQ(refusal(game.client().call(query)).message, "it needs a position");
}

}  // namespace
}  // namespace busbar::test

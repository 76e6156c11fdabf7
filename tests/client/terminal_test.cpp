#include <gmock/gmock.h>

#include "client-test/terminal/map.hpp"
#include "client-test/terminal/tables.hpp"
#include "tests/client/messages.hpp"

namespace busbar::terminal {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

client::Mirror mirror_of(const client::Change& chunk,
                         const v1::ServerMessage& joined = client::joined()) {
  client::Mirror mirror;
  EXPECT_TRUE(mirror.apply(joined));
  EXPECT_TRUE(mirror.apply(chunk.snapshot()));
  return mirror;
}

client::Mirror lamp_on_a_wire(const v1::ServerMessage& joined) {
  client::Change chunk;
  for (const Position at : {Position{1, 0, 1}, {2, 0, 1}, {2, 0, 2}}) chunk.block(at, client::wire);
  chunk.label({1, 0, 1}, 1).network(1, 3);
  chunk.block({3, 0, 1}, client::lamp).machine({3, 0, 1});
  chunk.block({3, 9, 1}, client::battery).machine({3, 9, 1});
  return mirror_of(chunk, joined);
}

TEST(Map, ShowsOneHeightWithALegend) {
  const client::Mirror mirror = lamp_on_a_wire(client::joined());
  const std::string map = draw_map(mirror, {0, 0, 1}, false);
  EXPECT_THAT(map, HasSubstr("@ ──┐ L!. "));
  EXPECT_THAT(map, HasSubstr("L lamp  takes 5 energy/t\n"));
  EXPECT_THAT(map, HasSubstr("in view at y 9."));
  EXPECT_THAT(map, Not(HasSubstr("battery")));
  EXPECT_THAT(map, Not(HasSubstr("long link")));
  EXPECT_EQ(busiest_height(mirror), 0);
}

// The second pole's other link leaves the view.
client::Mirror two_poles() {
  client::Change chunk;
  chunk.block({2, 0, 1}, client::pole).links({2, 0, 1}, {{8, 0, 1}});
  return mirror_of(chunk.block({8, 0, 1}, client::pole).links({8, 0, 1}, {{2, 0, 1}, {8, 3, -3}}));
}

TEST(Map, ShowsPolesWithTheirLinksAndWhatTheyCover) {
  const std::string map = draw_map(two_poles(), {0, 0, 5}, false);
  EXPECT_THAT(map, HasSubstr(". : : : . . . : ~ : . "));
  EXPECT_THAT(map, HasSubstr(". : P*~ ~ ~ ~ ~ P*: . "));
  EXPECT_THAT(map, HasSubstr("P pole  carries 5 energy/t, reaches 9, covers 1\n"));
  EXPECT_THAT(map, HasSubstr("~ a long link\n: covered by a pole\n"));
  EXPECT_THAT(draw_map(two_poles(), {0, 1, 5}, false), HasSubstr(". : : : . . . : : : . "));
  EXPECT_THAT(draw_map(two_poles(), {0, 2, 5}, false), Not(HasSubstr(": ")));
}

TEST(Map, ShowsWhichWayAFaceLeads) {
  client::Change chunk;
  chunk.block({1, 0, 0}, client::wire).diode({2, 0, 0}, Face::west, FaceMode::in);
  chunk.block({3, 0, 0}, client::wire).diode({5, 0, 0}, Face::north, FaceMode::out);
  const std::string map = draw_map(mirror_of(chunk), {}, false);
  EXPECT_THAT(map, HasSubstr("@ ○ ─→─ . ○↑. "));
  EXPECT_THAT(map, HasSubstr("a one-way face"));
}

TEST(Map, NeverShowsAVentAsShort) {
  const std::string map = draw_map(
      mirror_of(client::Change().block({1, 0, 0}, client::vent).machine({1, 0, 0})), {}, false);
  EXPECT_THAT(map, HasSubstr("@ V . "));
  EXPECT_THAT(map, HasSubstr("V steam:vent  takes 5 energy/t, only of a surplus\n"));
}

TEST(Map, KeepsTheServersEscapesOffTheTerminal) {
  v1::ServerMessage message = client::joined();
  v1::Joined& joined = *message.mutable_reply()->mutable_joined();
  const std::string clear_screen = "\x1b[2J";
  joined.set_world(clear_screen);
  joined.mutable_content()->mutable_resources(0)->set_unit(clear_screen);
  for (v1::BlockType& type : *joined.mutable_content()->mutable_types()) {
    type.set_name(clear_screen);
    type.add_aliases(clear_screen);
  }
  const client::Mirror mirror = lamp_on_a_wire(message);
  EXPECT_THAT(draw_map(mirror, {}, false) + list_networks(mirror, 9) + list_types(mirror.content()),
              Not(HasSubstr("\x1b")));
}

TEST(Tables, ListEachLongLinkOnce) {
  EXPECT_EQ(list_links(two_poles()),
            "from   type  to      type           length\n"
            "2 0 1  pole  8 0 1   pole              6.0\n"
            "8 0 1  pole  8 3 -3  (out of view)     5.0\n");
  EXPECT_EQ(list_links(mirror_of(client::Change())), "No long link is in view.\n");
}

TEST(Tables, GiveANetworksSatisfaction) {
  const auto row_for = [](Wide demand, Wide unmet) {
    client::Change chunk;
    chunk.block({}, client::wire).label({}, 1).network(1, 1).demand(demand, unmet);
    return list_networks(mirror_of(chunk), 1);
  };
  EXPECT_THAT(row_for(0, 0), EndsWith(" 1.000\n"));
  EXPECT_THAT(row_for(3, 1), EndsWith(" 0.666\n"));
  EXPECT_THAT(row_for(Wide{1} << 122, Wide{1} << 121), EndsWith(" 0.500\n"));
}

TEST(Tables, ShowTanksAliasesAndLongNames) {
  v1::Content content = client::joined().reply().joined().content();
  const std::string name = "mod:" + std::string(60, 'a');
  v1::BlockType& type = *content.mutable_types(client::lamp.type);
  type.set_name(name);
  type.set_tank(3);
  type.add_aliases("lamp");
  EXPECT_THAT(list_types(content),
              HasSubstr(name + "  takes 5 energy/t, has tanks of 3 paces, also called lamp\n"));
}

TEST(Tables, ShowTheLinksThatABlockGainedAndLost) {
  v1::Changes changes;
  v1::Changes::Change& change = *changes.add_changes();
  encode(Position{1, 2, 3}, *change.add_linked());
  encode(Position{-4, 5, 6}, *change.add_unlinked());
  EXPECT_THAT(list_changes(changes), HasSubstr("made to 1 2 3; cut to -4 5 6"));
}

TEST(Tables, KeepTheServersEscapesOffTheTerminal) {
  const std::string escape = "\x1b[2J";
  v1::Changes changes;
  v1::Changes::Change& change = *changes.add_changes();
  change.set_unix_seconds(INT64_MAX);
  v1::Blueprints blueprints;
  v1::Blueprints::Blueprint& blueprint = *blueprints.add_blueprints();
  v1::Triggers triggers;
  v1::Triggers::Trigger& trigger = *triggers.add_triggers();
  v1::Events events;
  v1::Event& event = *events.add_events();
  v1::Property& argument = *event.add_arguments();
  for (std::string* text :
       {change.mutable_player(), change.mutable_cause(), change.mutable_before(),
        change.mutable_after(), blueprint.mutable_name(), blueprint.mutable_owner(),
        trigger.mutable_name(), trigger.mutable_state(), trigger.mutable_text(),
        trigger.mutable_error(), event.mutable_name(), argument.mutable_name(),
        argument.mutable_value()}) {
    *text = escape;
  }
  for (const std::string& table : {list_changes(changes), list_blueprints(blueprints),
                                   list_triggers(triggers), list_events(events)}) {
    EXPECT_THAT(table, HasSubstr("\\x1b[2J"));
    EXPECT_THAT(table, Not(HasSubstr(escape)));
  }
}

}  // namespace
}  // namespace busbar::terminal

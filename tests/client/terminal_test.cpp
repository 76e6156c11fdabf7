#include <gmock/gmock.h>

#include "client-test/terminal/map.hpp"
#include "client-test/terminal/tables.hpp"
#include "tests/client/messages.hpp"

namespace busbar::terminal {
namespace {

using testing::HasSubstr;
using testing::Not;

client::Mirror lamp_on_a_wire(const v1::ServerMessage& joined) {
  client::Change chunk;
  for (const Position at : {Position{1, 0, 1}, {2, 0, 1}, {2, 0, 2}}) chunk.block(at, client::wire);
  chunk.label({1, 0, 1}, 1).network(1, 3);
  chunk.block({3, 0, 1}, client::lamp).machine({3, 0, 1});
  chunk.block({3, 9, 1}, client::battery).machine({3, 9, 1});
  client::Mirror mirror;
  EXPECT_TRUE(mirror.apply(joined));
  EXPECT_TRUE(mirror.apply(chunk.snapshot()));
  return mirror;
}

TEST(Map, ShowsOneHeightWithALegend) {
  const client::Mirror mirror = lamp_on_a_wire(client::joined());
  const std::string map = draw_map(mirror, {0, 0, 1}, false);
  EXPECT_THAT(map, HasSubstr("@ ──┐ L!. "));
  EXPECT_THAT(map, HasSubstr("L lamp  takes 5 energy/t\n"));
  EXPECT_THAT(map, HasSubstr("in view at y 9."));
  EXPECT_THAT(map, Not(HasSubstr("battery")));
  EXPECT_EQ(busiest_height(mirror), 0);
}

TEST(Map, KeepsTheServersEscapesOffTheTerminal) {
  v1::ServerMessage message = client::joined();
  v1::Joined& joined = *message.mutable_reply()->mutable_joined();
  const std::string clear_screen = "\x1b[2J";
  joined.set_world(clear_screen);
  joined.mutable_content()->mutable_resources(0)->set_unit(clear_screen);
  for (v1::BlockType& type : *joined.mutable_content()->mutable_types())
    type.set_name(clear_screen);
  const client::Mirror mirror = lamp_on_a_wire(message);
  EXPECT_THAT(draw_map(mirror, {}, false) + list_networks(mirror, 9) + list_types(mirror.content()),
              Not(HasSubstr("\x1b")));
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

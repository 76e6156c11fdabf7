// The commands for events, and for the triggers that make them.

#include <fmt/core.h>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/tables.hpp"

namespace busbar::terminal {
namespace {

Result<std::string> trigger_add(Session& session, Arguments& arguments) {
  const std::string name = TRY(arguments.word("NAME"));
  const std::string rule = TRY(arguments.text("the rule"));
  TRY(session.client.edit(client::edit::add_trigger(name, rule)));
  return fmt::format("added {}\n", name);
}

Result<std::string> trigger_list(Session& session, Arguments& arguments) {
  TRY(arguments.finish());
  return list_triggers(TRY(session.client.call(client::request::triggers())).triggers());
}

Result<std::string> trigger_remove(Session& session, Arguments& arguments) {
  const std::string name = TRY(arguments.word("NAME"));
  TRY(arguments.finish());
  TRY(session.client.edit(client::edit::remove_trigger(name)));
  return fmt::format("removed {}\n", name);
}

Result<v1::Subscribe::Filter> read_filter(const Session& session, Arguments& arguments) {
  v1::Subscribe::Filter filter;
  if (arguments.take("block")) {
    filter = client::filter::block(TRY(arguments.position(session.you)));
  } else if (arguments.take("network")) {
    filter = client::filter::network(TRY(arguments.position(session.you)));
  }
  while (!arguments.empty()) filter.add_names(TRY(arguments.name("EVENT")));
  return filter;
}

Result<std::string> subscribe(Session& session, Arguments& arguments) {
  std::vector<v1::Subscribe::Filter> filters = session.filters;
  filters.push_back(TRY(read_filter(session, arguments)));
  TRY(session.client.call(client::request::subscribe(filters)));
  session.filters = std::move(filters);
  return "subscribed\n";
}

Result<std::string> unsubscribe(Session& session, Arguments& arguments) {
  TRY(arguments.finish());
  TRY(session.client.call(client::request::subscribe({})));
  session.filters.clear();
  return "unsubscribed\n";
}

}  // namespace

std::vector<Command> event_commands() {
  return {
      {"trigger add", "NAME when CONDITION [for TICKS] [until CONDITION] [do COMMAND]",
       "fire when X Y Z PROPERTY OP VALUE comes true", trigger_add},
      {"trigger list", "", "list your triggers", trigger_list},
      {"trigger remove", "NAME", "remove one", trigger_remove},
      {"subscribe", "[block X Y Z|network X Y Z] [EVENT ...]", "print events as they happen",
       subscribe},
      {"unsubscribe", "", "end every subscription", unsubscribe},
  };
}

}  // namespace busbar::terminal

// The commands that listen to events.

#include <fmt/core.h>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/text.hpp"

namespace busbar::terminal {
namespace {

Result<v1::Subscribe::Filter> read_filter(Arguments& arguments) {
  v1::Subscribe::Filter filter;
  if (arguments.take("block")) {
    filter = client::filter::block(TRY(arguments.position()));
  } else if (arguments.take("network")) {
    filter = client::filter::network(TRY(arguments.position()));
  }
  while (!arguments.empty()) filter.add_names(lower_case(printable(arguments.word())));
  return filter;
}

Result<std::string> subscribe(Session& session, Arguments& arguments) {
  std::vector<v1::Subscribe::Filter> filters = session.filters;
  filters.push_back(TRY(read_filter(arguments)));
  TRY(session.client.call(client::request::subscribe(filters)));
  session.filters = std::move(filters);
  return "subscribed\n";
}

Result<std::string> unsubscribe(Session& session, Arguments& /*none*/) {
  TRY(session.client.call(client::request::subscribe({})));
  session.filters.clear();
  return "unsubscribed\n";
}

}  // namespace

std::vector<Command> event_commands() {
  return {

      {"subscribe", "[block X Y Z|network X Y Z] [EVENT ...]", "print events as they happen",
       subscribe},
      {"unsubscribe", "", "end every subscription", unsubscribe},
  };
}

}  // namespace busbar::terminal

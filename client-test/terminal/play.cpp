#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/map.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/text.hpp"

namespace busbar::terminal {
namespace {

std::string format_chat(const v1::Chat& chat) {
  if (chat.from().empty()) return fmt::format("[server] {}\n", printable(chat.text()));
  return fmt::format("<{}> {}\n", printable(chat.from()), printable(chat.text()));
}

std::string format_redirect(const v1::Redirect& redirect) {
  return fmt::format("Following the world to node {}.\n", printable(redirect.node()));
}

std::string format_break(const Error& cause) {
  return fmt::format("Reconnecting: {}.\n", printable(cause.message));
}

bool wants_colour(const Input& input) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  return input.interactive() && std::getenv("NO_COLOR") == nullptr;
}

void greet(const Session& session) {
  fmt::print("{}Connected to {}. Type help for the commands.\n",
             draw_map(session.client.mirror(), session.you, session.colour),
             printable(session.client.connection().welcome()->server()));
}

// Gives the number of commands that failed.
size_t run_commands(Session& session) {
  const Input::Idle keep_connection = [&] { return session.client.wait({}).has_value(); };
  size_t failures = 0;
  for (size_t number = 1; !session.has_quit; ++number) {
    const std::optional<std::string> line = session.input.read_line(keep_connection);
    if (!line) break;
    const Result<std::string> output = run_command(session, *line);
    if (output) {
      fmt::print("{}", *output);
      continue;
    }
    if (session.client.connection().closed()) break;
    ++failures;
    std::fflush(stdout);  // Keeps the two streams in order.
    fmt::print(stderr, "{}: {}\n",
               session.input.interactive() ? "error" : fmt::format("line {}", number),
               printable(output.error().message));
  }
  return failures;
}

}  // namespace

Result<> play(const client::Login& login, const std::string& world) {
  Input input;
  const client::Listener listener{
      .on_message =
          [&](const v1::ServerMessage& message) {
            if (message.has_chat()) input.print_above(format_chat(message.chat()));
            if (message.has_events()) input.print_above(list_events(message.events()));
          },
      .on_redirect = [&](const v1::Redirect& to) { input.print_above(format_redirect(to)); },
      .on_reconnect = [&](const Error& why) { input.print_above(format_break(why)); }};
  client::Client client = TRY(client::Client::connect(login, listener));
  Session session{std::move(client), input, wants_colour(input)};
  TRY(enter_world(session, world));
  if (input.interactive()) greet(session);

  const size_t failures = run_commands(session);
  if (const std::optional<Error>& reason = session.client.connection().closed()) {
    return fail(reason->code, "disconnected: " + reason->message);
  }
  if (failures == 0 || input.interactive()) return {};
  return invalid(fmt::format("{} command{} failed", failures, failures == 1 ? "" : "s"));
}

}  // namespace busbar::terminal

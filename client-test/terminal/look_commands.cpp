// The commands that move the player and show things, and change nothing in the world.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <array>
#include <limits>

#include "client-test/terminal/commands.hpp"
#include "client-test/terminal/map.hpp"
#include "client-test/terminal/tables.hpp"
#include "common/text.hpp"

namespace busbar::terminal {
namespace {

using namespace std::chrono_literals;
namespace request = client::request;

constexpr size_t networks_watched = 8;
constexpr std::array step_names{"second", "minute", "hour"};

std::string map_of(const Session& session) {
  return draw_map(session.client.mirror(), session.you, session.colour);
}

// Centres the view there. Afterwards the mirror is at the server's present tick.
Result<> stand_at(Session& session, Position position) {
  constexpr uint32_t view_radius = 4;
  if (!inside_world(position)) return fail(ErrorCode::outside_world, "that is outside the world");
  const uint32_t radius =
      std::min(view_radius, session.client.connection().welcome()->max_view_radius());
  TRY(session.client.call(client::request::view(chunk_of(position), radius)));
  session.you = position;
  return {};
}

// A steady world sends nothing, so the present tick has to be asked for.
Result<> catch_up(Session& session) { return stand_at(session, session.you); }

Result<std::string> map(Session& session, Arguments& /*none*/) {
  TRY(catch_up(session));
  return map_of(session);
}

Result<std::string> go_to(Session& session, Arguments& arguments) {
  const Position target = TRY(arguments.position());
  TRY(stand_at(session, target));
  return map_of(session);
}

Result<std::string> move(Session& session, Arguments& arguments) {
  const size_t face = TRY(find_name("direction", arguments.word(), face_names));
  const auto blocks = static_cast<int32_t>(
      arguments.empty() ? 1 : TRY(arguments.integer("BLOCKS", 1, max_horizontal)));
  const Position step = neighbour({}, all_faces[face]);
  TRY(stand_at(session, session.you + Position{step.x * blocks, step.y * blocks, step.z * blocks}));
  return map_of(session);
}

Result<std::string> join(Session& session, Arguments& arguments) {
  const std::string world = printable(arguments.word());
  TRY(enter_world(session, world));
  return map_of(session);
}

Result<std::string> types(Session& session, Arguments& /*none*/) {
  return list_types(session.client.mirror().content());
}

Result<std::string> networks(Session& session, Arguments& /*none*/) {
  TRY(catch_up(session));
  return list_networks(session.client.mirror(), std::numeric_limits<size_t>::max());
}

Result<std::string> links(Session& session, Arguments& /*none*/) {
  TRY(catch_up(session));
  return list_links(session.client.mirror());
}

// Draws over the last frame instead of clearing the screen, which would flicker.
void redraw(const std::string& frame) {
  fmt::print("\x1b[H{}\x1b[J", absl::StrReplaceAll(frame, {{"\n", "\x1b[K\n"}}));
}

Result<> watch_on_screen(Session& session, std::chrono::seconds limit) {
  const auto end = std::chrono::steady_clock::now() + limit;
  fmt::print("\x1b[2J");
  do {
    TRY(catch_up(session));
    redraw(map_of(session) + list_networks(session.client.mirror(), networks_watched) +
           "Enter stops watching.");
  } while (!Input::skip_line(200ms) && std::chrono::steady_clock::now() < end);
  fmt::print("\n");
  return {};
}

Result<> watch_as_log(Session& session, std::chrono::seconds limit) {
  for (auto waited = 0s; waited < limit; ++waited) {
    TRY(session.client.wait(1s));
    TRY(catch_up(session));
    const client::Mirror& mirror = session.client.mirror();
    session.input.print_above(
        fmt::format("Tick {}\n{}", mirror.tick(), list_networks(mirror, networks_watched)));
  }
  return {};
}

Result<std::string> watch(Session& session, Arguments& arguments) {
  constexpr std::chrono::seconds longest = 24h;
  const bool on_screen = session.input.interactive();
  std::chrono::seconds limit = on_screen ? longest : 5s;
  if (!arguments.empty()) limit = TRY(arguments.integer("SECONDS", 1, longest.count())) * 1s;
  TRY(on_screen ? watch_on_screen(session, limit) : watch_as_log(session, limit));
  return "";
}

Result<std::string> inspect(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position());
  const std::string property = arguments.empty() ? "" : lower_case(printable(arguments.word()));
  return list_properties(TRY(session.client.call(request::block(at, property))).block());
}

Result<std::string> why(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position());
  return printable(TRY(session.client.call(request::why(at))).why().message()) + "\n";
}

Result<std::string> network(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position());
  const auto step = static_cast<v1::HistoryQuery::Step>(
      arguments.empty() ? 0 : TRY(find_name("step", arguments.word(), step_names)));
  return list_history(TRY(session.client.call(request::history(at, step))).history());
}

Result<std::string> history(Session& session, Arguments& arguments) {
  const Position at = TRY(arguments.position());
  return list_changes(TRY(session.client.call(request::changes(at))).changes());
}

}  // namespace

Result<> enter_world(Session& session, const std::string& world) {
  TRY(session.client.call(client::request::join(world)));
  session.filters.clear();
  TRY(stand_at(session, {}));
  session.you.y = busiest_height(session.client.mirror()).value_or(0);
  return {};
}

std::vector<Command> look_commands() {
  return {
      {"map", "", "show the blocks at your height, from above", map},
      {"goto", "X Y Z", "stand there", go_to},
      {"move", "DIRECTION [BLOCKS]", "go east, west, north, south, up or down", move},
      {"join", "WORLD", "enter another world", join},
      {"types", "", "list the blocks that you can place", types},
      {"networks", "", "list the networks in view", networks},
      {"links", "", "list the long links in view", links},
      {"network", "X Y Z [second|minute|hour]", "show the past of a conduit's network", network},
      {"watch", "[SECONDS]", "watch the power flow", watch},
      {"inspect", "X Y Z [PROPERTY]", "show a block's properties", inspect},
      {"why", "X Y Z", "tell why a machine is not at 100%", why},
      {"history", "X Y Z", "tell who changed a block, and when", history},
  };
}

}  // namespace busbar::terminal

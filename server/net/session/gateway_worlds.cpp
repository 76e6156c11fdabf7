// The part of the gateway that takes clients into and out of worlds, passes their requests on in
// order, and hands out their mail.

#include "common/text.hpp"
#include "server/net/session/gateway.hpp"

namespace busbar::net {
namespace {

using State = Connection::State;

constexpr size_t max_join_wait_ticks = size_t{5} * ticks_per_second;

v1::Redirect address_of(const host::NodeAddress& node) {
  v1::Redirect address;
  address.set_node(node.name);
  address.set_host(node.host);
  address.set_port(node.port);
  address.set_url(node.url);
  return address;
}

}  // namespace

// The network thread answers it, and the list may be long, so a client cannot ask without pause.
Result<> Gateway::list_worlds(Connection& connection, uint64_t number) {
  if (!take_turn(connection.listing_clock))
    return fail(ErrorCode::busy, "you are asking for the worlds too often");
  const host::Directory& directory = host_.directory();
  v1::ServerMessage message = reply_to(number, connection.tick());
  v1::Worlds& out = *message.mutable_reply()->mutable_worlds();
  for (const host::Listing& listing : directory.list()) {
    v1::Worlds::World& world = *out.add_worlds();
    world.set_name(listing.name);
    world.set_open(listing.loaded && (!listing.owner || listing.owner->available));
  }
  out.set_default_world(directory.default_world());
  for (const host::NodeAddress& node : directory.nodes()) *out.add_nodes() = address_of(node);
  send(connection, message);
  return {};
}

// Moves its held requests on, as far as a join or a command that has to wait.
void Gateway::pass_on(Connection& connection) {
  std::deque<Pending>& held = connection.held;
  while (!held.empty() && !connection.commanding &&
         (connection.state == State::lobby || connection.state == State::playing)) {
    const uint64_t number = held.front().request.number();
    if (!held.front().request.has_join() && connection.state == State::lobby) {
      answer_held(connection,
                  reply_to(number, 0, fail(ErrorCode::not_joined, "join a world first")));
    } else if (held.front().request.has_command()) {
      if (connection.in_world.requests > 0) return;
      run_command(connection);
    } else if (!held.front().request.has_join()) {
      submit_held(connection);
    } else if (!begin_join(connection)) {
      return;
    }
  }
}

// Takes the first held request, a join, one step on. It tells whether it could.
bool Gateway::begin_join(Connection& connection) {
  const v1::Request& request = connection.held.front().request;
  const auto refuse = [&](Error why) {
    answer_held(connection,
                reply_to(request.number(), connection.tick(), std::unexpected(std::move(why))));
  };
  const Result<host::WorldLocation> place = host_.directory().locate(request.join().world());
  const host::Clock::time_point now = host::Clock::now();
  const auto deadline =
      std::exchange(connection.join_deadline, {}).value_or(now + host::opening_timeout);
  if (!place) {
    refuse(place.error());
  } else if (place->is_opening() && now >= deadline) {
    refuse(absence(*place));
  } else if (place->is_opening()) {
    connection.join_deadline = deadline;
    awaiting_worlds_.insert(connection.player.id);
    return false;
  } else if (connection.state == State::playing) {
    connection.state = State::leaving;
    connection.open_world->service->leave(connection.player.id, /*hung_up=*/false);
  } else if (place->elsewhere) {
    redirect(connection, *place);
  } else if (join_queue_.size() >= admission_.settings().joins_per_tick * max_join_wait_ticks) {
    refuse({ErrorCode::busy, "too many are joining; try again"});
  } else {
    connection.state = State::queued;
    connection.open_world = open_world_for(place->hosted);
    join_queue_.push_back(connection.player.id);
  }
  return true;
}

void Gateway::retry_joins() {
  for (const ViewerId id : std::exchange(awaiting_worlds_, {})) {
    if (const auto found = connections_.find(id); found != connections_.end())
      pass_on(found->second);
  }
}

void Gateway::submit_held(Connection& connection) {
  std::vector<Pending> requests;
  for (auto& held = connection.held; !held.empty(); held.pop_front()) {
    if (held.front().kind->run == nullptr) break;
    connection.in_world += held.front().cost;
    requests.push_back(std::move(held.front()));
  }
  connection.open_world->service->submit(connection.player, std::move(requests));
}

void Gateway::run_command(Connection& connection) {
  const ViewerId id = connection.player.id;
  const v1::Request& request = connection.held.front().request;
  if (const Result<> allowed = check_role(*connection.held.front().kind, connection.player.role);
      !allowed)
    return answer_held(connection, reply_to(request.number(), connection.tick(), allowed));
  log_.info("{} runs {}", connection.player.name, quote(request.command().line()));
  connection.commanding = true;
  const std::string& world = connection.open_world->world;
  const auto session = std::make_shared<console::Session>(host_, world);
  console_.run(session, request.command().line(),
               [this, id, session, world](Result<v1::CommandOutput> output) {
                 if (session->world != world)
                   output = invalid("commands run in your own world; join the other instead");
                 finish_command(id, std::move(output));
               });
}

void Gateway::finish_command(ViewerId id, Result<v1::CommandOutput> output) {
  const auto found = connections_.find(id);
  if (found == connections_.end() || found->second.state == State::closing) return;
  Connection& connection = found->second;
  v1::ServerMessage reply = reply_to(connection.held.front().request.number(), connection.tick(),
                                     output ? Result<>() : std::unexpected(output.error()));
  if (output) *reply.mutable_reply()->mutable_command() = *std::move(output);
  connection.commanding = false;
  answer_held(connection, reply);
  if (connection.farewell) see_off(connection, *connection.farewell);
  pass_on(connection);
  admit_joiners();
}

void Gateway::admit_joiners() {
  while (!join_queue_.empty() && joins_this_beat_ < admission_.settings().joins_per_tick) {
    const auto found = connections_.find(join_queue_.front());
    const bool waits = found != connections_.end() && found->second.state == State::queued;
    if (waits && !found->second.open_world->welcome) return;
    join_queue_.pop_front();
    if (!waits) continue;

    ++joins_this_beat_;
    Connection& connection = found->second;
    v1::ServerMessage reply = reply_to(connection.held.front().request.number(), connection.tick());
    *reply.mutable_reply()->mutable_joined() = *connection.open_world->welcome;
    connection.state = State::playing;
    connection.open_world->service->enter(connection.player,
                                          connection.held.front().request.join().follows());
    answer_held(connection, reply);
    if (connection.state == State::playing) send_clock(connection);
    pass_on(connection);
  }
}

void Gateway::answer_held(Connection& connection, const v1::ServerMessage& message) {
  connection.waiting -= connection.held.front().cost;
  connection.held.pop_front();
  send(connection, message);
}

std::shared_ptr<OpenWorld> Gateway::open_world_for(
    const std::shared_ptr<host::HostedWorld>& hosted) {
  std::shared_ptr<OpenWorld>& open_world = open_worlds_[hosted];
  if (open_world) return open_world;
  open_world = std::make_shared<OpenWorld>(
      std::make_shared<WorldService>(hosted, admission_.settings(),
                                     [this, hosted](Outbox outbox) {
                                       reactor_.post(
                                           [this, hosted, outbox = std::move(outbox)]() mutable {
                                             hand_out(hosted, std::move(outbox));
                                           });
                                     }),
      hosted->name());
  open_world->service->open();
  return open_world;
}

void Gateway::hand_over(ViewerId id, const Publication& views, const Mail& mail) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  Connection& connection = found->second;
  connection.waiting -= mail.answered;
  connection.in_world -= mail.answered;
  connection.is_paced |= views.has_snapshots_for(id);
  send(connection, views.frames_for(id) + mail.frames);
  if (mail.left && connection.state == State::leaving) {
    connection.state = State::lobby;
    connection.open_world = nullptr;
  }
  pass_on(connection);
}

void Gateway::hand_out(const std::shared_ptr<host::HostedWorld>& hosted, Outbox outbox) {
  const std::shared_ptr<OpenWorld> open_world = open_worlds_.at(hosted);
  if (outbox.welcome) open_world->welcome = std::move(outbox.welcome);
  if (outbox.clock) open_world->clock = *outbox.clock;
  // Thousands of writes take a good part of a tick, so those who wait for a reply come first.
  for (const bool waiting : {true, false}) {
    for (const auto& [id, mail] : outbox.mail) {
      if ((mail.answered.requests > 0) == waiting) hand_over(id, outbox.views, mail);
    }
  }
  for (const auto& [id, parts] : outbox.views.by_viewer) {
    if (!outbox.mail.contains(id)) hand_over(id, outbox.views, {});
  }
  if (outbox.announce_clock || outbox.farewell) {
    for (auto& [id, connection] : connections_) {
      if (connection.open_world != open_world) continue;
      if (connection.state == State::playing && outbox.announce_clock) send_clock(connection);
      if (outbox.farewell) see_off(connection, *outbox.farewell);
    }
  }
  if (outbox.farewell) open_worlds_.erase(hosted);
  admit_joiners();
}

// From a world that has closed: after it, if it has moved.
void Gateway::see_off(Connection& connection, const Error& farewell) {
  if (connection.state == State::closing) return;
  const Result<host::WorldLocation> place = host_.directory().locate(connection.open_world->world);
  if (!place || !place->elsewhere) {
    dismiss(connection, farewell);
  } else if (connection.commanding) {
    connection.farewell = farewell;  // Without its reply, the command would be sent again.
  } else {
    redirect(connection, *place);
  }
}

void Gateway::redirect(Connection& connection, const host::WorldLocation& place) {
  const v1::Redirect to = address_of(*place.elsewhere);
  dismiss(connection, absence(place), &to);
}

}  // namespace busbar::net

#include "server/net/session/gateway.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "server/simulation/edit_grammar.hpp"

namespace busbar::net {
namespace {

using host::Clock;
using std::chrono::seconds;
using State = Connection::State;

constexpr size_t max_hello_bytes = 4096;
constexpr size_t max_client_id_bytes = 32;
constexpr seconds keep_alive_interval(5);
// Past this many allowances, a client's edits are refused without a look at its receipts.
constexpr size_t max_refused_factor = 16;

}  // namespace

void Gateway::accept(std::shared_ptr<ByteStream> stream, const Peer& peer) {
  const ViewerId id = ++last_id_;
  const NetConfig& settings = admission_.settings();
  Connection fresh{std::move(stream), peer,
                   FrameReader(std::min(max_hello_bytes, settings.max_frame_bytes))};
  Connection& connection = connections_.try_emplace(id, std::move(fresh)).first->second;
  connection.player.id = id;
  connection.deadline = Clock::now() + seconds(settings.handshake_seconds);
  connection.stream->start(
      {.received = [this, &connection](std::string_view bytes) { receive(connection, bytes); },
       .closed = [this, id] { forget(id); }});
  if (const Result<> admitted = admission_.connect(peer); !admitted) {
    dismiss(connection, admitted.error());
    if (admission_.is_swamped(peer)) connection.stream->abort();
  }
}

void Gateway::receive(Connection& connection, std::string_view bytes) {
  connection.reader.feed(bytes);
  const Result<> outcome = [&]() -> Result<> {
    while (const std::optional<std::string_view> frame = TRY(connection.reader.next())) {
      TRY(handle(connection, *frame));
      if (connection.state == State::closing) break;
      connection.deadline = Clock::now() + seconds(admission_.settings().idle_seconds);
    }
    return {};
  }();
  pass_on(connection);
  admit_joiners();
  if (!outcome) dismiss(connection, outcome.error());
}

// An error ends the connection.
Result<> Gateway::handle(Connection& connection, std::string_view frame) {
  v1::ClientMessage message;
  if (!message.ParseFromArray(frame.data(), static_cast<int>(frame.size()))) {
    return fail(ErrorCode::malformed, "a frame is not a ClientMessage");
  }
  if (message.has_hello() != (connection.state == State::greeting)) {
    return fail(ErrorCode::malformed, "a hello must come first, and only once");
  }
  if (message.has_hello()) return greet(connection, message.hello());
  if (!message.has_request())
    return fail(ErrorCode::malformed, "a message is empty, or of an unknown kind");

  const uint64_t number = message.request().number();
  if (number <= std::exchange(connection.last_number, number)) {
    return fail(ErrorCode::malformed, "request numbers must rise, from 1");
  }
  if (const Result<> taken = take_request(connection, *message.mutable_request(), frame.size());
      !taken) {
    send(connection, reply_to(number, connection.tick(), taken));
  }
  return {};
}

Result<> Gateway::greet(Connection& connection, const v1::Hello& hello) {
  if (hello.version() < protocol_version) {
    return fail(ErrorCode::unsupported,
                fmt::format("this server speaks version {} of the protocol", protocol_version));
  }
  TRY(check_name(hello.name(), "a name"));
  if (hello.client_id().size() > max_client_id_bytes) {
    return invalid(fmt::format("a client id has up to {} bytes", max_client_id_bytes));
  }
  connection.credentials.name = hello.name();
  if (!hello.token().empty()) connection.credentials.token_hash = host::hash_token(hello.token());
  const host::Role role = TRY(admit(*host_.accounts().roster(), connection.credentials,
                                    admission_.guest_role(connection.peer)));
  TRY(admission_.add_player());
  if (connection.peer.route == Peer::Route::unknown_proxy &&
      !std::exchange(has_warned_of_proxy_, true)) {
    spdlog::warn("clients come through a proxy at {}, which is not in trusted_proxies",
                 connection.peer.address);
  }

  connection.player = {
      connection.player.id,
      hello.name(),
      hello.client_id().empty() ? "" : lower_case(hello.name()) + " " + hello.client_id(),
      role,
      hello.token().empty(),
      hello.full_height()};
  connection.state = State::lobby;
  connection.reader.set_limit(admission_.settings().max_frame_bytes);
  log_.info("{} connected from {}, as {}", hello.name(), connection.peer.address, name_of(role));
  v1::ServerMessage message;
  *message.mutable_welcome() = admission_.welcome(role);
  send(connection, message);
  return {};
}

// An error is the request's reply.
Result<> Gateway::take_request(Connection& connection, v1::Request& request, size_t bytes) {
  const RequestKind* kind = TRY(kind_of(request));
  if (request.has_ping() || request.has_say()) {
    TRY(check_role(*kind, connection.player.role));
    if (request.has_say()) TRY(chat(connection, request.say().text()));
    send(connection, reply_to(request.number(), connection.tick()));
    return {};
  }
  if (request.has_worlds()) return list_worlds(connection, request.number());
  const Player& player = connection.player;
  const Result<RequestCost> cost =
      admission_.weigh(request, bytes, player.role, connection.waiting);
  Pending pending{std::move(request), kind, cost.value_or(RequestCost{.refused = 1})};
  if (!cost) {
    // The edits may have been sent before, and only their world can tell.
    if (!needs_receipt(player, pending.request) ||
        connection.waiting.refused >=
            max_refused_factor * admission_.allowance(player.role).requests)
      return std::unexpected(cost.error());
    pending.refusal = cost.error();
    v1::Edits emptied;
    emptied.set_seen(pending.request.edits().seen());
    *pending.request.mutable_edits() = std::move(emptied);
  }
  connection.waiting += pending.cost;
  connection.held.push_back(std::move(pending));
  return {};
}

Result<> Gateway::chat(Connection& connection, std::string_view text) {
  if (!take_turn(connection.chat_clock)) return fail(ErrorCode::busy, "you are talking too fast");
  return say(connection.player.name, text);
}

Result<> Gateway::say(const std::string& from, std::string_view text) {
  TRY(check_chat(text));
  v1::ServerMessage message;
  message.mutable_chat()->set_from(from);
  message.mutable_chat()->set_text(printable(text));
  log_.info("<{}> {}", from.empty() ? "the server" : from, message.chat().text());
  for (auto& [id, connection] : connections_) {
    if (connection.is_player()) send(connection, message);
  }
  return {};
}

void Gateway::beat() {
  joins_this_beat_ = 0;
  retry_joins();
  admit_joiners();
  if (++beats_ % ticks_per_second == 0) log_.flush();
  if (beats_ % (ticks_per_second / 4) == 0) keep_deadlines();
  pace_readers();
}

void Gateway::keep_deadlines() {
  const Clock::time_point now = Clock::now();
  for (auto& [id, connection] : connections_) {
    if (now < connection.deadline) {
      if (connection.state == State::playing && now - connection.last_sent >= keep_alive_interval)
        send_clock(connection);
    } else if (connection.state == State::closing) {
      connection.stream->abort();
    } else if (connection.state == State::greeting) {
      dismiss(connection,
              {ErrorCode::kicked,
               fmt::format("no hello within {} s", admission_.settings().handshake_seconds)});
    } else {
      dismiss(connection, {ErrorCode::kicked, fmt::format("nothing was sent for {} s",
                                                          admission_.settings().idle_seconds)});
    }
  }
}

void Gateway::pace(Connection& connection, size_t unsent) {
  const NetConfig& settings = admission_.settings();
  const Clock::time_point now = Clock::now();
  if (unsent < std::exchange(connection.unsent_if_stalled, unsent)) connection.last_read = now;

  const bool is_behind = unsent >= send_window(settings);
  if (connection.state == State::playing && (is_behind || connection.is_paced))
    connection.open_world->service->report_unread(connection.player.id, unsent);
  connection.is_paced = is_behind || (connection.is_paced && unsent > 0);

  if (is_behind && now - connection.last_read > seconds(settings.stall_seconds))
    drop_for_not_reading(connection);
}

// When all queues together are too long, those that have read nothing for longest go first.
void Gateway::pace_readers() {
  std::vector<Connection*> behind;
  size_t total = 0;
  for (auto& [id, connection] : connections_) {
    const size_t unsent = connection.stream->unsent_bytes();
    if (unsent > 0 || connection.is_paced) pace(connection, unsent);
    if (unsent == 0) continue;
    total += unsent;
    behind.push_back(&connection);
  }
  if (total <= admission_.settings().max_send_total_bytes) return;
  std::ranges::sort(behind, {}, &Connection::last_read);
  for (Connection* connection : behind) {
    if (total <= admission_.settings().max_send_total_bytes) break;
    total -= connection->stream->unsent_bytes();
    drop_for_not_reading(*connection);
  }
}

void Gateway::drop_for_not_reading(Connection& connection) {
  begin_closing(connection, "it does not read what it is sent");
  connection.stream->abort();
}

void Gateway::send(Connection& connection, const v1::ServerMessage& message) {
  std::string frame;
  append_frame(frame, message);
  send(connection, std::move(frame));
}

void Gateway::send(Connection& connection, std::string frames) {
  if (connection.state == State::closing || frames.empty()) return;
  const size_t unsent = connection.stream->unsent_bytes();

  connection.last_sent = Clock::now();
  if (unsent == 0) connection.last_read = connection.last_sent;
  connection.unsent_if_stalled += frames.size();
  sent_bytes_ += frames.size();
  connection.stream->send(std::move(frames));
}

void Gateway::send_clock(Connection& connection) {
  v1::ServerMessage message;
  *message.mutable_clock() = connection.open_world->clock;
  send(connection, message);
}

void Gateway::dismiss(Connection& connection, const Error& why, const v1::Redirect* redirect) {
  v1::ServerMessage message;
  encode(why, *message.mutable_disconnect());
  if (redirect != nullptr) *message.mutable_disconnect()->mutable_redirect() = *redirect;
  send(connection, message);
  begin_closing(connection, why.message);
  connection.stream->finish();
}

void Gateway::begin_closing(Connection& connection, std::string_view why) {
  if (connection.state == State::closing) return;
  if (connection.is_player()) {
    admission_.remove_player();
    log_.info("{} disconnected: {}", connection.player.name, why);
  } else {
    log_.info("a connection from {} ended: {}", connection.peer.address, why);
  }
  if (connection.state == State::playing)
    connection.open_world->service->leave(connection.player.id, /*hung_up=*/true);
  connection.state = State::closing;
  connection.open_world = nullptr;
  connection.held.clear();
  connection.deadline = Clock::now() + hang_up_time;
}

void Gateway::forget(ViewerId id) {
  Connection& connection = connections_.at(id);
  begin_closing(connection, "it hung up");
  admission_.disconnect(connection.peer);
  connections_.erase(id);
}

std::vector<PlayerEntry> Gateway::players() const {
  std::vector<PlayerEntry> entries;
  for (const auto& [id, connection] : connections_) {
    if (!connection.is_player()) continue;
    const bool joined = connection.state == State::playing;
    entries.push_back({connection.player.name, connection.player.role,
                       joined ? connection.open_world->world : "", connection.peer.address});
  }
  std::ranges::sort(entries, {}, &PlayerEntry::name);
  return entries;
}

Traffic Gateway::traffic() const {
  Traffic traffic{.connections = connections_.size(), .sent_bytes = sent_bytes_};
  for (const auto& [id, connection] : connections_) {
    if (connection.is_player()) ++traffic.players;
    traffic.unsent_bytes += connection.stream->unsent_bytes();
  }
  return traffic;
}

size_t Gateway::kick(std::string_view name, const std::string& reason) {
  size_t kicked = 0;
  for (auto& [id, connection] : connections_) {
    if (!connection.is_player() || !same_word(connection.player.name, name)) continue;
    dismiss(connection, {ErrorCode::kicked, reason});
    ++kicked;
  }
  return kicked;
}

void Gateway::readmit() {
  const auto roster = host_.accounts().roster();
  for (auto& [id, connection] : connections_) {
    if (!connection.is_player()) continue;
    if (const Result<host::Role> role =
            admit(*roster, connection.credentials, admission_.guest_role(connection.peer))) {
      if (std::exchange(connection.player.role, *role) == *role) continue;
      v1::ServerMessage message;
      *message.mutable_role_change() = admission_.welcome(*role);
      send(connection, message);
    } else {
      dismiss(connection, role.error());
    }
  }
}

void Gateway::dismiss_all(const Error& farewell) {
  for (auto& [id, connection] : connections_) dismiss(connection, farewell);
}

}  // namespace busbar::net

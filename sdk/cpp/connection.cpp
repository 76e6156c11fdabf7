#include "sdk/cpp/connection.hpp"

#include <fmt/core.h>

#include <random>
#include <utility>
#include <vector>

#include "common/framing.hpp"
#include "common/wire.hpp"
#include "sdk/cpp/backlog.hpp"
#include "sdk/cpp/link.hpp"
#include "sdk/cpp/requests.hpp"
#include "sdk/cpp/search.hpp"

namespace busbar::client {
namespace {

constexpr size_t client_id_bytes = 16;

v1::ClientMessage hello_of(const Login& login) {
  std::random_device random;
  std::string id(client_id_bytes, '\0');
  for (char& byte : id) byte = static_cast<char>(random());
  v1::ClientMessage message;
  message.mutable_hello()->set_version(protocol_version);
  message.mutable_hello()->set_name(login.name);
  message.mutable_hello()->set_token(login.token);
  message.mutable_hello()->set_client_id(id);
  message.mutable_hello()->set_full_height(true);
  return message;
}

bool may_pass(const Error& error) {
  return error.code == ErrorCode::unavailable || error.code == ErrorCode::busy;
}

}  // namespace

// Links and timers hold a plain `this`, since closing stops them. Where they may run the user's
// handlers, which may destroy the Connection, they first take a share of it.
struct Connection::State : std::enable_shared_from_this<State> {
  State(boost::asio::io_context& context, Login to, Listener tell)
      : io(context), login(std::move(to)), listener(std::move(tell)) {}

  // From a redirect or a break until all that it delayed is answered.
  struct Move {
    Search search;
    bool is_redirect = false;
    bool has_served = false;  // A world has answered the user, so the search was a success.
  };

  // What the present link has come to.
  struct Visit {
    bool is_welcome = false;
    bool is_in_world = false;  // With all restored.
    bool has_new_chunks = false;
    // The mirror takes these all at once, when the view is whole again.
    std::vector<v1::ServerMessage> held_back;
  };

  boost::asio::io_context& io;
  Login login;
  Listener listener;
  v1::ClientMessage hello = hello_of(login);

  bool abandoned = false;  // The Connection is gone, so nobody may be told anything.
  std::optional<Error> closed;
  std::optional<v1::Welcome> welcome;
  Mirror mirror;
  Traffic traffic;

  Backlog backlog;
  std::optional<Move> move;
  Visit visit;
  std::optional<ByteStream> link;
  Timer keep_alive{io};
  Timer next_attempt{io};
  Timer next_beat{io};

  void open(const Login& to) {
    link.emplace(io, to, traffic,
                 ByteStream::Handlers{
                     .on_message =
                         [this](const v1::ServerMessage& message) {
                           return shared_from_this()->take(message);
                         },
                     .on_end = [this](const Error& why) { shared_from_this()->lose(why); }});
    link->send(hello);
  }

  void send(v1::Request request, ReplyHandler on_reply) {
    backlog.add(std::move(request), std::move(on_reply));
    if (closed) return run_soon(io, [self = shared_from_this()] { self->fail_waiting(); });
    send_what_is_due();
  }

  void send_what_is_due() {
    if (closed || (move && !visit.is_welcome)) return;
    while (const auto* message = move ? backlog.next_within(*welcome) : backlog.next()) {
      link->send(*message);
    }
    if (move && backlog.has_caught_up()) {
      move.reset();
      next_beat.cancel();
    }
  }

  // A silence lasts at most two of these rounds, so half of what the server allows.
  void ping_when_quiet() {
    if (welcome->idle_seconds() == 0) return;
    keep_alive.start(std::chrono::milliseconds(250) * welcome->idle_seconds(),
                     [this, before = backlog.last_number()] {
                       if (backlog.last_number() == before) send(request::ping(), {});
                       ping_when_quiet();
                     });
  }

  Result<> take(const v1::ServerMessage& message) {
    if (message.has_disconnect()) return take_farewell(message);
    if (message.has_welcome()) {
      welcome = message.welcome();
      visit.is_welcome = true;
      ping_when_quiet();
      if (move) backlog.rewind(welcome->role(), move->is_redirect);
    }
    if (message.has_role_change()) welcome = message.role_change();
    if (message.has_snapshot()) visit.has_new_chunks = true;
    if (message.has_reply()) {
      TRY(take_reply(message));
    } else if (backlog.is_restoring() && !message.has_welcome() && !message.has_chat()) {
      visit.held_back.push_back(message);
    } else {
      TRY(mirror.apply(message));
      announce(message);
    }
    if (move) send_what_is_due();
    return {};
  }

  void announce(const v1::ServerMessage& message) const {
    if (listener.on_message && !closed) listener.on_message(message);
    for (const v1::Event& event : message.events().events()) {
      if (listener.on_event && !closed) listener.on_event(event);
    }
  }

  Result<> take_farewell(const v1::ServerMessage& message) {
    const v1::Error& farewell = message.disconnect();
    const Error reason = decode(farewell);
    if (farewell.has_redirect() && reason.code == ErrorCode::unavailable) {
      TRY(check_redirect(farewell.redirect()));
      follow(farewell.redirect());
    } else if (may_pass(reason) && (move || (login.waits_for_restart && may_reconnect()))) {
      lose(reason);
    } else {
      announce(message);
      close(reason);
    }
    return {};
  }

  Result<> take_reply(const v1::ServerMessage& message) {
    const v1::Reply& reply = message.reply();
    const Backlog::Entry* awaited = backlog.awaited(reply.number());
    if (awaited == nullptr) {
      return invalid(fmt::format("reply {} answers no request", reply.number()));
    }
    const bool is_join = awaited->request().has_join();
    // A view with a damaged chunk fails, and yet brings the others.
    const bool is_partial_view = awaited->request().has_view() &&
                                 std::exchange(visit.has_new_chunks, false) &&
                                 reply.error().code() == v1::Error::CODE_UNAVAILABLE;
    const bool had_effect = !reply.has_error() || is_partial_view;
    if (awaited->restores) return take_restored(message, had_effect);
    if (move && is_join && !had_effect) return take_refused_join(message);

    TRY(mirror.apply(message));
    const Backlog::Entry entry = backlog.take(reply.number());
    if (had_effect) backlog.remember(entry.request(), reply);
    if (had_effect && is_join) visit.is_in_world = true;
    if (move && entry.is_for_world()) move->has_served = true;
    announce(message);
    answer(entry, reply);
    return {};
  }

  Result<> take_restored(const v1::ServerMessage& message, bool had_effect) {
    if (!had_effect) {
      lose(decode(message.reply().error()));
      return {};
    }
    backlog.take(message.reply().number());
    visit.held_back.push_back(message);
    if (backlog.is_restoring()) return {};
    visit.is_in_world = true;
    const std::vector<v1::ServerMessage> messages = std::exchange(visit.held_back, {});
    for (const v1::ServerMessage& each : messages) TRY(mirror.apply(each));
    for (const v1::ServerMessage& each : messages) announce(each);
    return {};
  }

  // As on a single server, the client stays in the world that it had.
  Result<> take_refused_join(const v1::ServerMessage& message) {
    const v1::Reply& reply = message.reply();
    const Error refusal = decode(reply.error());
    if (!visit.is_in_world && may_pass(refusal)) {
      lose(refusal);
      return {};
    }
    const Backlog::Entry join = backlog.take(reply.number());
    const std::vector<Backlog::Entry> stranded = backlog.take_those_behind(reply.number());
    if (!visit.is_in_world && backlog.has_world()) attempt(move->search.after_failure(refusal));
    announce(message);
    answer(join, reply);
    for (const Backlog::Entry& entry : stranded) {
      refuse(entry, {ErrorCode::not_joined, "the join before it failed: " + refusal.message});
    }
    return {};
  }

  void follow(const v1::Redirect& redirect) {
    const bool is_new = !move || move->has_served;
    if (is_new) begin_search(login.redirect_patience, /*is_redirect=*/true);
    attempt(move->search.after_redirect(redirect));
    if (is_new && listener.on_redirect) listener.on_redirect(redirect);
  }

  void begin_search(std::chrono::milliseconds patience, bool is_redirect) {
    move = Move{Search(login, patience), is_redirect};
    keep_time();
  }

  // A server that never said welcome is more likely a wrong address than one that will be back.
  [[nodiscard]] bool may_reconnect() const {
    return welcome && login.reconnect_patience.count() > 0;
  }

  // The link has ended or is of no use, and what it was sent may have run.
  void lose(const Error& reason) {
    if (closed) return;
    const bool is_new = !move;
    if (!may_pass(reason) || (is_new && !may_reconnect())) return close(reason);
    if (is_new) begin_search(login.reconnect_patience, /*is_redirect=*/false);
    const std::vector<Backlog::Entry> doubtful =
        visit.is_welcome ? backlog.take_unrepeatable() : std::vector<Backlog::Entry>();
    attempt(move->search.after_failure(reason));
    if (is_new && listener.on_reconnect) listener.on_reconnect(reason);
    for (const Backlog::Entry& entry : doubtful) {
      refuse(entry, {ErrorCode::unavailable, "it may or may not have run: " + reason.message});
    }
  }

  void attempt(Search::Attempt plan) {
    hang_up();
    move->has_served = false;
    next_attempt.start(plan.delay, [this, to = std::move(plan.login)] { open(to); });
  }

  void keep_time() {
    next_beat.start(move->search.beat_interval(), [this] {
      keep_time();
      // From then on a request takes as long as it takes.
      if (visit.is_in_world) return;
      move->search.beat();
      if (move->search.is_overdue()) {
        close(move->search.defeat());
      } else if (link && move->search.is_attempt_overdue()) {
        shared_from_this()->lose({ErrorCode::unavailable, "the node does not answer"});
      }
    });
  }

  void answer(const Backlog::Entry& entry, const v1::Reply& reply) const {
    if (entry.on_reply && !abandoned) entry.on_reply(reply);
  }

  void refuse(const Backlog::Entry& entry, const Error& reason) const {
    v1::Reply reply;
    reply.set_number(entry.request().number());
    encode(reason, *reply.mutable_error());
    answer(entry, reply);
  }

  void fail_waiting() {
    while (const std::optional<Backlog::Entry> entry = backlog.take_oldest()) {
      refuse(*entry, *closed);
    }
  }

  void hang_up() {
    link.reset();
    keep_alive.cancel();
    visit = {};
  }

  void close(Error reason) {
    if (closed) return;
    closed = std::move(reason);
    hang_up();
    next_attempt.cancel();
    next_beat.cancel();
    run_soon(io, [self = shared_from_this()] {
      if (self->listener.on_close && !self->abandoned) self->listener.on_close(*self->closed);
      self->fail_waiting();
    });
  }
};

Connection::Connection(boost::asio::io_context& io, Login login, Listener listener)
    : state_(std::make_shared<State>(io, std::move(login), std::move(listener))) {
  state_->open(state_->login);
}

// NOLINTNEXTLINE(bugprone-exception-escape): closing throws only when memory runs out.
Connection::~Connection() {
  state_->abandoned = true;
  state_->close({});
}

void Connection::send(v1::Request request, ReplyHandler on_reply) {
  state_->send(std::move(request), std::move(on_reply));
}

void Connection::close(Error reason) { state_->close(std::move(reason)); }

const std::optional<Error>& Connection::closed() const { return state_->closed; }
const std::optional<v1::Welcome>& Connection::welcome() const { return state_->welcome; }
const Mirror& Connection::mirror() const { return state_->mirror; }
Traffic Connection::traffic() const { return state_->traffic; }

}  // namespace busbar::client

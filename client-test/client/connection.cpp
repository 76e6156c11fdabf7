#include "client-test/client/connection.hpp"

#include <fmt/core.h>
#include <google/protobuf/arena.h>

#include <array>
#include <map>
#include <random>
#include <tuple>
#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "client-test/client/requests.hpp"
#include "common/framing.hpp"
#include "common/text.hpp"
#include "common/wire.hpp"

namespace busbar::client {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using SocketError = boost::system::error_code;

// Above the fullest chunk, and below what any four letters of a text protocol read as.
constexpr size_t max_server_frame_bytes = size_t{1} << 28;
constexpr size_t client_id_bytes = 16;

v1::ClientMessage hello(const Login& login) {
  std::random_device random;
  std::string id(client_id_bytes, '\0');
  for (char& byte : id) byte = static_cast<char>(random());
  v1::ClientMessage message;
  message.mutable_hello()->set_version(protocol_version);
  message.mutable_hello()->set_name(login.name);
  message.mutable_hello()->set_token(login.token);
  message.mutable_hello()->set_client_id(id);
  return message;
}

}  // namespace

struct Connection::State : std::enable_shared_from_this<State> {
  State(asio::io_context& io, Login to, Listener tell)
      : login(std::move(to)), listener(std::move(tell)), resolver(io), socket(io), keep_alive(io) {}

  Login login;
  Listener listener;
  tcp::resolver resolver;
  tcp::socket socket;
  std::optional<asio::ssl::stream<tcp::socket&>> tls;
  asio::steady_timer keep_alive;

  bool connected = false;
  bool abandoned = false;  // The Connection is gone, so nobody may be told anything.
  std::optional<Error> closed;
  std::optional<v1::Welcome> welcome;
  Mirror mirror;
  Traffic traffic;

  uint64_t last_number = 0;
  std::map<uint64_t, ReplyHandler> waiting;
  std::string queued;
  std::string writing;  // Empty unless a write is in flight.
  std::array<char, 8192> incoming{};
  FrameReader frames{max_server_frame_bytes};

  [[nodiscard]] std::string address() const {
    return fmt::format("{}:{}", printable(login.host), login.port);
  }

  void resolve() {
    resolver.async_resolve(
        login.host, std::to_string(login.port),
        [self = shared_from_this()](SocketError error, const tcp::resolver::results_type& found) {
          if (self->may_go_on(error)) self->connect(found);
        });
  }

  void connect(const tcp::resolver::results_type& endpoints) {
    asio::async_connect(socket, endpoints,
                        [self = shared_from_this()](SocketError error, const tcp::endpoint&) {
                          if (!self->may_go_on(error)) return;
                          self->login.tls ? self->shake_hands() : self->start();
                        });
  }

  void shake_hands() {
    asio::ssl::context context(asio::ssl::context::tls_client);
    SocketError failure;
    if (login.ca_file.empty() ? context.set_default_verify_paths(failure)
                              : context.load_verify_file(login.ca_file, failure)) {
      return close({ErrorCode::invalid,
                    fmt::format("cannot read certificates from {}", quote(login.ca_file))});
    }
    tls.emplace(socket, context);
    tls->set_verify_mode(asio::ssl::verify_peer);
    tls->set_verify_callback(asio::ssl::host_name_verification(login.host));
    SSL_set_tlsext_host_name(tls->native_handle(), login.host.c_str());
    tls->async_handshake(asio::ssl::stream_base::client,
                         [self = shared_from_this()](SocketError error) {
                           if (self->may_go_on(error)) self->start();
                         });
  }

  void start() {
    connected = true;
    SocketError ignored;  // A broken socket fails the read as well.
    std::ignore = socket.set_option(tcp::no_delay(true), ignored);
    write();
    read();
  }

  void send(v1::Request request, ReplyHandler on_reply) {
    request.set_number(++last_number);
    waiting.emplace(request.number(), std::move(on_reply));
    if (closed) {
      asio::post(socket.get_executor(), [self = shared_from_this()] { self->fail_waiting(); });
      return;
    }
    if (request.has_edits()) request.mutable_edits()->set_seen(waiting.begin()->first - 1);
    v1::ClientMessage message;
    *message.mutable_request() = std::move(request);
    append_frame(queued, message);
    write();
  }

  // A silence lasts at most two of these rounds, so half of what the server allows.
  void ping_when_quiet() {
    if (welcome->idle_seconds() == 0) return;
    keep_alive.expires_after(std::chrono::milliseconds(250) * welcome->idle_seconds());
    keep_alive.async_wait([self = shared_from_this(), before = last_number](SocketError error) {
      if (error || self->closed) return;
      if (self->last_number == before) self->send(request::ping(), {});
      self->ping_when_quiet();
    });
  }

  void write() {
    if (!connected || !writing.empty() || queued.empty()) return;
    writing.swap(queued);
    auto written = [self = shared_from_this()](SocketError error, size_t bytes) {
      // The read finds the end too, but only after the server's reason for it.
      if (error) return;
      self->traffic.bytes_sent += bytes;
      self->writing.clear();
      self->write();
    };
    tls ? asio::async_write(*tls, asio::buffer(writing), std::move(written))
        : asio::async_write(socket, asio::buffer(writing), std::move(written));
  }

  void read() {
    auto received = [self = shared_from_this()](SocketError error, size_t bytes) {
      if (self->may_go_on(error)) self->receive(bytes);
    };
    tls ? tls->async_read_some(asio::buffer(incoming), std::move(received))
        : socket.async_read_some(asio::buffer(incoming), std::move(received));
  }

  bool may_go_on(SocketError error) {
    if (error == asio::error::eof) {
      close({ErrorCode::unavailable,
             login.tls || welcome
                 ? "the server closed the connection without a reason"
                 : "the server closed the connection without a reason; does it expect TLS?"});
    } else if (error) {
      close({ErrorCode::unavailable,
             fmt::format("{} {}: {}", connected ? "lost the connection to" : "cannot connect to",
                         address(), error.message())});
    }
    return !closed;
  }

  void receive(size_t bytes) {
    traffic.bytes_received += bytes;
    frames.feed({incoming.data(), bytes});
    if (const Result<> taken = take_frames(); !taken) {
      close({ErrorCode::malformed,
             welcome ? "the server broke the protocol: " + taken.error().message
                     : fmt::format("what answers at {} is not a Busbar server", address())});
    }
    if (!closed) read();
  }

  Result<> take_frames() {
    while (!closed) {
      const std::optional<std::string_view> frame = TRY(frames.next());
      if (!frame) break;
      // A delta is dozens of small objects; this way a usual one needs no allocation.
      alignas(std::max_align_t) std::array<char, 16384> scratch;
      google::protobuf::Arena arena(scratch.data(), scratch.size());
      auto& message = *google::protobuf::Arena::CreateMessage<v1::ServerMessage>(&arena);
      if (!message.ParseFromArray(frame->data(), static_cast<int>(frame->size()))) {
        return invalid("a frame is not a ServerMessage");
      }
      TRY(take(message));
    }
    return {};
  }

  Result<> take(const v1::ServerMessage& message) {
    if (message.has_welcome()) {
      welcome = message.welcome();
      ping_when_quiet();
    }
    TRY(mirror.apply(message));
    if (listener.on_message) listener.on_message(message);
    for (const v1::Event& event : message.events().events()) {
      if (listener.on_event && !closed) listener.on_event(event);
    }
    if (message.has_disconnect()) close(decode(message.disconnect()));
    if (message.has_reply() && !closed) {
      if (!welcome) return invalid("a reply came before the welcome");
      if (!waiting.contains(message.reply().number())) {
        return invalid(fmt::format("reply {} answers no request", message.reply().number()));
      }
      answer(message.reply());
    }
    return {};
  }

  void answer(const v1::Reply& reply) {
    const ReplyHandler on_reply = std::move(waiting.extract(reply.number()).mapped());
    if (on_reply && !abandoned) on_reply(reply);
  }

  void fail_waiting() {
    while (!waiting.empty()) {
      v1::Reply reply;
      reply.set_number(waiting.begin()->first);
      encode(*closed, *reply.mutable_error());
      answer(reply);
    }
  }

  void close(Error reason) {
    if (closed) return;
    closed = std::move(reason);
    resolver.cancel();
    keep_alive.cancel();
    SocketError ignored;
    std::ignore = socket.close(ignored);
    asio::post(socket.get_executor(), [self = shared_from_this()] {
      if (self->listener.on_close && !self->abandoned) self->listener.on_close(*self->closed);
      self->fail_waiting();
    });
  }
};

Connection::Connection(asio::io_context& io, Login login, Listener listener)
    : state_(std::make_shared<State>(io, std::move(login), std::move(listener))) {
  append_frame(state_->queued, hello(state_->login));
  state_->resolve();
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

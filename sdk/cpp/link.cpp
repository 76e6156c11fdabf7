#include "sdk/cpp/link.hpp"

#include <fmt/core.h>
#include <google/protobuf/arena.h>

#include <array>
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

#include "common/framing.hpp"
#include "common/text.hpp"

namespace busbar::client {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using SocketError = boost::system::error_code;

// Above the fullest chunk, and below what any four letters of a text protocol read as.
constexpr size_t max_server_frame_bytes = size_t{1} << 28;

}  // namespace

struct ByteStream::State : std::enable_shared_from_this<State> {
  State(asio::io_context& io, Login to, Traffic& count, Handlers tell)
      : login(std::move(to)), traffic(count), handlers(std::move(tell)), resolver(io), socket(io) {}

  Login login;
  Traffic& traffic;  // It may be gone once this is closed.
  Handlers handlers;
  tcp::resolver resolver;
  tcp::socket socket;
  std::optional<asio::ssl::stream<tcp::socket&>> tls;

  bool connected = false;
  bool welcomed = false;
  bool closed = false;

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
      return end({ErrorCode::invalid,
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

  void write() {
    if (!connected || !writing.empty() || queued.empty()) return;
    writing.swap(queued);
    auto written = [self = shared_from_this()](SocketError error, size_t bytes) {
      // The read finds the end too, but only after the server's reason for it.
      if (error || self->closed) return;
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
      end({ErrorCode::unavailable,
           login.tls || welcomed
               ? "the server closed the connection without a reason"
               : "the server closed the connection without a reason; does it expect TLS?"});
    } else if (error) {
      end({ErrorCode::unavailable,
           fmt::format("{} {}: {}", connected ? "lost the connection to" : "cannot connect to",
                       address(), error.message())});
    }
    return !closed;
  }

  void receive(size_t bytes) {
    traffic.bytes_received += bytes;
    frames.feed({incoming.data(), bytes});
    if (const Result<> taken = take_frames(); !taken) {
      end({ErrorCode::malformed,
           welcomed ? "the server broke the protocol: " + taken.error().message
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
      if (message.has_welcome()) welcomed = true;
      if (message.has_reply() && !welcomed) return invalid("a reply came before the welcome");
      TRY(handlers.on_message(message));
    }
    return {};
  }

  void end(const Error& reason) {
    if (closed) return;
    close();
    handlers.on_end(reason);
  }

  void close() {
    closed = true;
    resolver.cancel();
    SocketError ignored;
    std::ignore = socket.close(ignored);
  }
};

ByteStream::ByteStream(asio::io_context& io, const Login& to, Traffic& traffic, Handlers handlers)
    : state_(std::make_shared<State>(io, to, traffic, std::move(handlers))) {
  state_->resolve();
}

// NOLINTNEXTLINE(bugprone-exception-escape): closing throws only when memory runs out.
ByteStream::~ByteStream() { state_->close(); }

void ByteStream::send(const v1::ClientMessage& message) {
  append_frame(state_->queued, message);
  state_->write();
}

struct Timer::State {
  explicit State(asio::io_context& io) : timer(io) {}

  asio::steady_timer timer;
  uint64_t round = 0;  // Asio cannot cancel a wait whose time is up.
};

Timer::Timer(asio::io_context& io) : state_(std::make_shared<State>(io)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): Asio's timers never fail to cancel.
Timer::~Timer() { cancel(); }

void Timer::start(std::chrono::milliseconds delay, std::function<void()> action) {
  state_->timer.expires_after(delay);
  state_->timer.async_wait(
      [state = state_, round = ++state_->round, action = std::move(action)](SocketError) {
        if (state->round == round) action();
      });
}

void Timer::cancel() {
  ++state_->round;
  state_->timer.cancel();
}

void run_soon(asio::io_context& io, std::function<void()> action) {
  asio::post(io, std::move(action));
}

}  // namespace busbar::client

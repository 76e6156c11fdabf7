#include "server/cluster/etcd/channel.hpp"

#include <utility>  // Asio needs it first.

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>

#include "server/net/transport/sockets.hpp"

namespace busbar::cluster {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

struct TlsContext {
  asio::ssl::context context{asio::ssl::context::tls};
  std::string secret;
};

namespace {

using Finished = std::function<void(error_code, size_t)>;

std::unexpected<Error> broken(std::string why) {
  return fail(ErrorCode::unavailable, std::move(why));
}

// Runs the one operation that `begin` starts, and gives its count of bytes.
Result<size_t> complete(asio::io_context& io, const WaitLimit& wait_limit,
                        const std::function<void(Finished)>& begin,
                        const std::function<void()>& cancel) {
  error_code outcome;
  size_t bytes = 0;
  io.restart();
  begin([&](error_code error, size_t count) {
    outcome = error;
    bytes = count;
  });
  const host::Clock::time_point deadline = host::Clock::now() + wait_limit.limit;
  for (io.poll(); !io.stopped(); io.run_for(std::chrono::milliseconds(100))) {
    const bool cancelled = wait_limit.cancelled && wait_limit.cancelled();
    if (!cancelled && host::Clock::now() < deadline) continue;
    cancel();
    io.run();
    return broken(cancelled ? "the wait was given up" : "no answer in time");
  }
  if (outcome == asio::error::eof || outcome == asio::ssl::error::stream_truncated)
    return broken("the connection was closed");
  if (outcome) return broken(outcome.message());
  return bytes;
}

// Asio uses the slot for an application's data itself.
int secret_slot() {
  static const int slot = SSL_CTX_get_ex_new_index(0, nullptr, nullptr, nullptr, nullptr);
  return slot;
}

unsigned give_secret(SSL* ssl, const char* /*identity*/, unsigned char* out, unsigned room) {
  const auto& secret =
      *static_cast<const std::string*>(SSL_CTX_get_ex_data(SSL_get_SSL_CTX(ssl), secret_slot()));
  if (secret.size() > room) return 0;
  std::ranges::copy(secret, out);
  return secret.size();
}

unsigned offer_secret(SSL* ssl, const char* hint, char* identity, unsigned identity_room,
                      unsigned char* out, unsigned room) {
  OPENSSL_strlcpy(identity, "busbar", identity_room);
  return give_secret(ssl, hint, out, room);
}

}  // namespace

Result<Tls> tls_by_certificate(const std::string& ca, const std::string& certificate,
                               const std::string& key) {
  Tls tls = std::make_shared<TlsContext>();
  asio::ssl::context& context = tls->context;
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  error_code error;
  if (ca.empty() ? context.set_default_verify_paths(error) : context.load_verify_file(ca, error))
    return net::unusable_for_tls(ca, error);
  if (!certificate.empty()) TRY(net::use_certificate(context, certificate, key));
  return tls;
}

// It has no certificate and trusts none, so there is no other way through the handshake.
Tls tls_by_secret(std::string secret) {
  Tls tls = std::make_shared<TlsContext>();
  tls->secret = std::move(secret);
  SSL_CTX* context = tls->context.native_handle();
  SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION);
  SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_ex_data(context, secret_slot(), &tls->secret);
  SSL_CTX_set_psk_server_callback(context, give_secret);
  SSL_CTX_set_psk_client_callback(context, offer_secret);
  return tls;
}

struct Channel::State {
  asio::io_context io{1};
  tcp::resolver resolver{io};
  tcp::socket socket{io};
  Tls context;
  std::optional<asio::ssl::stream<tcp::socket&>> tls;
  std::array<char, 16'384> input{};

  Result<size_t> run(const WaitLimit& wait_limit, const std::function<void(Finished)>& begin) {
    return complete(io, wait_limit, begin, [this] {
      resolver.cancel();
      net::close_socket(socket);
    });
  }

  // With a server's name it is the client.
  Result<> shake_hands(Tls its_context, const std::string* server, const WaitLimit& wait_limit) {
    context = std::move(its_context);
    tls.emplace(socket, context->context);
    if (server != nullptr) {
      tls->set_verify_mode(asio::ssl::verify_peer);
      tls->set_verify_callback(asio::ssl::host_name_verification(*server));
      SSL_set_tlsext_host_name(tls->native_handle(), server->c_str());
    }
    TRY(run(wait_limit, [&](Finished done) {
      tls->async_handshake(
          server != nullptr ? asio::ssl::stream_base::client : asio::ssl::stream_base::server,
          [done = std::move(done)](error_code error) { done(error, 0); });
    }));
    return {};
  }

  void send_without_delay() {
    error_code ignored;  // A broken socket fails the next call as well.
    std::ignore = socket.set_option(tcp::no_delay(true), ignored);
  }
};

Channel::Channel() : state_(std::make_unique<State>()) {}
Channel::Channel(Channel&&) noexcept = default;
Channel& Channel::operator=(Channel&&) noexcept = default;
Channel::~Channel() = default;

Result<Channel> Channel::connect(const Endpoint& endpoint, Tls tls, const WaitLimit& wait_limit) {
  Channel channel;
  State& state = *channel.state_;
  tcp::resolver::results_type found;
  TRY(state.run(wait_limit, [&](Finished done) {
    state.resolver.async_resolve(
        endpoint.address, std::to_string(endpoint.port),
        [&found, done = std::move(done)](error_code error, tcp::resolver::results_type results) {
          found = std::move(results);
          done(error, 0);
        });
  }));
  TRY(state.run(wait_limit, [&](Finished done) {
    asio::async_connect(
        state.socket, found,
        [done = std::move(done)](error_code error, const tcp::endpoint&) { done(error, 0); });
  }));
  state.send_without_delay();
  if (tls) TRY(state.shake_hands(std::move(tls), &endpoint.address, wait_limit));
  return channel;
}

Result<> Channel::accept_tls(Tls tls, const WaitLimit& wait_limit) {
  return state_->shake_hands(std::move(tls), nullptr, wait_limit);
}

Result<> Channel::write(std::string_view bytes, const WaitLimit& wait_limit) {
  TRY(state_->run(wait_limit, [&](Finished done) {
    state_->tls ? asio::async_write(*state_->tls, asio::buffer(bytes), std::move(done))
                : asio::async_write(state_->socket, asio::buffer(bytes), std::move(done));
  }));
  return {};
}

Result<std::string_view> Channel::read(const WaitLimit& wait_limit) {
  const size_t size = TRY(state_->run(wait_limit, [&](Finished done) {
    state_->tls ? state_->tls->async_read_some(asio::buffer(state_->input), std::move(done))
                : state_->socket.async_read_some(asio::buffer(state_->input), std::move(done));
  }));
  return std::string_view(state_->input.data(), size);
}

struct Acceptor::State {
  asio::io_context io{1};
  tcp::acceptor acceptor{io};
};

Acceptor::Acceptor() : state_(std::make_unique<State>()) {}
Acceptor::Acceptor(Acceptor&&) noexcept = default;
Acceptor::~Acceptor() = default;

Result<Acceptor> Acceptor::listen(const Endpoint& endpoint) {
  Acceptor listening;
  listening.state_->acceptor = TRY(net::open_acceptor(listening.state_->io, endpoint));
  return listening;
}

uint16_t Acceptor::port() const { return state_->acceptor.local_endpoint().port(); }

Result<Channel> Acceptor::accept(const WaitLimit& wait_limit) {
  Channel channel;
  const auto begin = [&](Finished done) {
    state_->acceptor.async_accept(channel.state_->socket,
                                  [done = std::move(done)](error_code error) { done(error, 0); });
  };
  TRY(complete(state_->io, wait_limit, begin, [this] { state_->acceptor.cancel(); }));
  channel.state_->send_without_delay();
  return channel;
}

}  // namespace busbar::cluster

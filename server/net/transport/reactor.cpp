#include "server/net/transport/reactor.hpp"

#include <utility>  // Asio needs it first.

#include <spdlog/spdlog.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <list>
#include <optional>
#include <thread>

#include "server/net/transport/sockets.hpp"

namespace busbar::net {
namespace {

template <typename Stream>
class StreamLink final : public SocketStream {
 public:
  explicit StreamLink(Stream stream) : stream_(std::move(stream)) {}

 private:
  tcp::socket::lowest_layer_type& socket() override { return stream_.lowest_layer(); }
  void open(Completion done) override { shake_hands(stream_, done); }
  void read_some(asio::mutable_buffer buffer, Transferred done) override {
    stream_.async_read_some(buffer, std::move(done));
  }
  size_t write_now(std::string_view bytes) override {
    if (!std::is_same_v<Stream, tcp::socket>) return 0;
    return std::max<ssize_t>(
        ::send(socket().native_handle(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL),
        0);
  }
  void write_all(asio::const_buffer buffer, Transferred done) override {
    asio::async_write(stream_, buffer, std::move(done));
  }
  void hang_up() override { stop_sending(socket()); }

  Stream stream_;
};

template <typename Stream>
std::shared_ptr<ByteStream> link_on(Stream stream) {
  return std::make_shared<StreamLink<Stream>>(std::move(stream));
}

struct Listener {
  using Take = std::function<void(tcp::socket, const std::string& address)>;

  tcp::acceptor acceptor;
  Take take;
  asio::steady_timer delay{acceptor.get_executor()};

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (error == asio::error::connection_aborted) return accept();
      if (error) {
        // Out of descriptors, most likely. Trying again at once would spin.
        spdlog::warn("cannot accept a connection: {}", error.message());
        delay.expires_after(std::chrono::seconds(1));
        return delay.async_wait([this](error_code) { accept(); });
      }
      const tcp::endpoint peer = socket.remote_endpoint(error);
      if (!error && !socket.set_option(tcp::no_delay(true), error))
        take(std::move(socket), peer.address().to_string());
      accept();
    });
  }
};

}  // namespace

std::string to_string(const Endpoint& endpoint) {
  return endpoint.address.contains(':') ? fmt::format("[{}]:{}", endpoint.address, endpoint.port)
                                        : fmt::format("{}:{}", endpoint.address, endpoint.port);
}

bool is_address(const std::string& text) { return parse_address(text).has_value(); }

Result<bool> is_loopback(const std::string& address) {
  return TRY(parse_address(address)).is_loopback();
}

struct Reactor::State {
  std::optional<asio::ssl::context> tls;
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  std::list<Listener> listeners;
  asio::steady_timer timer{io};
  std::jthread thread{[this] {
    pthread_setname_np(pthread_self(), "network");
    io.run();
  }};

  Result<Endpoint> listen(const Endpoint& endpoint, Listener::Take take) {
    tcp::acceptor acceptor = TRY(open_acceptor(io, endpoint));
    Endpoint bound{acceptor.local_endpoint().address().to_string(),
                   acceptor.local_endpoint().port()};
    listeners.push_back({std::move(acceptor), std::move(take)});
    Listener& listener = listeners.back();
    asio::post(io, [&listener] { listener.accept(); });
    return bound;
  }

  void repeat(host::Clock::duration period, std::function<void()> action) {
    timer.expires_after(period);
    timer.async_wait([this, period, action = std::move(action)](error_code) mutable {
      action();
      repeat(period, std::move(action));
    });
  }
};

Reactor::Reactor() : state_(std::make_unique<State>()) {}

Reactor::~Reactor() { stop(); }

Result<> Reactor::use_tls(const std::string& certificate, const std::string& key) {
  asio::ssl::context& context = state_->tls.emplace(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  return use_certificate(context, certificate, key);
}

Result<Endpoint> Reactor::listen(const Endpoint& endpoint, Accepted accepted) {
  if (!state_->tls) return listen_without_tls(endpoint, std::move(accepted));
  return state_->listen(endpoint, [&tls = *state_->tls, accepted = std::move(accepted)](
                                      tcp::socket socket, const std::string& address) {
    accepted(link_on(TlsStream(std::move(socket), tls)), address);
  });
}

Result<Endpoint> Reactor::listen_without_tls(const Endpoint& endpoint, Accepted accepted) {
  return state_->listen(
      endpoint, [accepted = std::move(accepted)](tcp::socket socket, const std::string& address) {
        accepted(link_on(std::move(socket)), address);
      });
}

Result<Endpoint> Reactor::listen_for_http(const Endpoint& endpoint, HttpService service) {
  return state_->listen(endpoint, [&tls = state_->tls, service = std::move(service)](
                                      tcp::socket socket, const std::string& address) {
    if (tls) return serve_http(TlsStream(std::move(socket), *tls), address, service);
    serve_http(std::move(socket), address, service);
  });
}

void Reactor::every(host::Clock::duration period, std::function<void()> action) {
  post([this, period, action = std::move(action)]() mutable {
    state_->repeat(period, std::move(action));
  });
}

void Reactor::post(host::Action action) { asio::post(state_->io, std::move(action)); }

void Reactor::stop() {
  state_->io.stop();
  if (state_->thread.joinable()) state_->thread.join();
}

}  // namespace busbar::net

#include "server/net/transport/reactor.hpp"

#include <utility>  // Asio needs it first.

#include <spdlog/spdlog.h>

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <list>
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
  void hang_up() override {
    stop_sending(stream_, [alive = shared_from_this()](error_code) {});
  }

  Stream stream_;
};

template <typename Stream>
std::shared_ptr<ByteStream> link_on(Stream stream) {
  return std::make_shared<StreamLink<Stream>>(std::move(stream));
}

using Take = std::function<void(tcp::socket, const Peer&)>;

// A connection from a trusted proxy, until its first bytes show whether they are a PROXY header.
struct ProxiedConnection : std::enable_shared_from_this<ProxiedConnection> {
  ProxiedConnection(tcp::socket its_socket, std::string address)
      : socket(std::move(its_socket)), peer{std::move(address), Peer::Route::trusted_proxy} {}

  void pass_to(const Take& take) {
    deadline.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) close_socket(self->socket);
    });
    socket.async_receive(asio::buffer(start), tcp::socket::message_peek,
                         [self = shared_from_this(), &take](error_code error, size_t size) {
                           self->deadline.cancel();
                           if (!error && self->take_header(size))
                             take(std::move(self->socket), self->peer);
                         });
  }

  bool take_header(size_t available) {
    const Result<ProxyHeader> header = parse_proxy_header({start.data(), available});
    if (!header) return false;
    if (!header->address.empty()) peer = {header->address, Peer::Route::forwarded};
    error_code error;
    return header->bytes == 0 ||
           socket.receive(asio::buffer(start, header->bytes), 0, error) == header->bytes;
  }

  tcp::socket socket;
  Peer peer;
  asio::steady_timer deadline{socket.get_executor(), std::chrono::seconds(10)};
  std::array<char, ProxyHeader::max_bytes> start{};
};

// What waits in the kernel is hidden from the pacing of a slow client, so little may.
using UnsentLimit = asio::detail::socket_option::integer<IPPROTO_TCP, TCP_NOTSENT_LOWAT>;
constexpr int max_unsent_in_kernel = 128 << 10;

struct Listener {
  tcp::acceptor acceptor;
  Take take;
  const std::vector<AddressRange>& proxies;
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
      if (!error && !socket.set_option(tcp::no_delay(true), error) &&
          !socket.set_option(UnsentLimit(max_unsent_in_kernel), error))
        pass_on(std::move(socket), peer.address().to_string());
      accept();
    });
  }

  void pass_on(tcp::socket socket, const std::string& address) const {
    if (!is_in(proxies, address)) return take(std::move(socket), {address});
    std::make_shared<ProxiedConnection>(std::move(socket), address)->pass_to(take);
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
  std::unique_ptr<asio::ssl::context> tls;  // For the network thread.
  std::atomic<bool> uses_tls = false;
  std::vector<AddressRange> proxies;
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  std::list<Listener> listeners;
  asio::steady_timer timer{io};
  std::jthread thread{[this] {
    pthread_setname_np(pthread_self(), "network");
    io.run();
  }};

  Result<Endpoint> listen(const Endpoint& endpoint, Take take) {
    tcp::acceptor acceptor = TRY(open_acceptor(io, endpoint));
    Endpoint bound{acceptor.local_endpoint().address().to_string(),
                   acceptor.local_endpoint().port()};
    listeners.push_back({std::move(acceptor), std::move(take), proxies});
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
  auto context = std::make_unique<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  TRY(use_certificate(*context, certificate, key));
  state_->uses_tls = true;
  // OpenSSL keeps the old one for as long as connections use it.
  post([this, context = std::move(context)]() mutable { state_->tls = std::move(context); });
  return {};
}

void Reactor::trust(std::vector<AddressRange> proxies) { state_->proxies = std::move(proxies); }

Result<Endpoint> Reactor::listen(const Endpoint& endpoint, Accepted accepted) {
  if (!state_->uses_tls) return listen_without_tls(endpoint, std::move(accepted));
  return state_->listen(endpoint, [&tls = state_->tls, accepted = std::move(accepted)](
                                      tcp::socket socket, const Peer& peer) {
    accepted(link_on(TlsStream(std::move(socket), *tls)), peer);
  });
}

Result<Endpoint> Reactor::listen_without_tls(const Endpoint& endpoint, Accepted accepted) {
  return state_->listen(endpoint,
                        [accepted = std::move(accepted)](tcp::socket socket, const Peer& peer) {
                          accepted(link_on(std::move(socket)), peer);
                        });
}

Result<Endpoint> Reactor::listen_for_http(const Endpoint& endpoint, HttpService service) {
  return state_->listen(endpoint, [&tls = state_->tls, service = std::move(service)](
                                      tcp::socket socket, const Peer& peer) {
    if (tls) return serve_http(TlsStream(std::move(socket), *tls), peer, service);
    serve_http(std::move(socket), peer, service);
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

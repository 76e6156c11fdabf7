#include "server/net/link.hpp"

#include <utility>  // Asio needs it first.

#include <spdlog/spdlog.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <optional>
#include <thread>

#include "common/text.hpp"

namespace busbar::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

using TlsStream = asio::ssl::stream<tcp::socket>;

template <typename Stream>
class StreamLink : public Link, public std::enable_shared_from_this<StreamLink<Stream>> {
 public:
  template <typename... Arguments>
  explicit StreamLink(Arguments&&... arguments) : stream_(std::forward<Arguments>(arguments)...) {}

  void start(Handlers handlers) override {
    handlers_ = std::move(handlers);
    if constexpr (std::is_same_v<Stream, TlsStream>) {
      stream_.async_handshake(TlsStream::server,
                              [self = this->shared_from_this()](error_code error) {
                                if (error) return self->end();
                                self->begin();
                              });
    } else {
      begin();
    }
  }

  void send(std::string bytes) override {
    if (finishing_) return;
    if (queued_.empty()) {
      queued_ = std::move(bytes);
    } else {
      queued_ += bytes;
    }
    write();
  }

  [[nodiscard]] size_t unsent_bytes() const override { return queued_.size() + writing_.size(); }

  void finish() override {
    finishing_ = true;
    write();
  }

  void abort() override {
    finishing_ = true;
    error_code ignored;
    std::ignore = stream_.lowest_layer().close(ignored);
  }

 private:
  void begin() {
    ready_ = true;
    read();
    write();
  }

  void end() {
    abort();
    std::exchange(handlers_, {}).closed();
  }

  void read() {
    stream_.async_read_some(asio::buffer(input_),
                            [self = this->shared_from_this()](error_code error, size_t size) {
                              if (error) return self->end();
                              if (!self->finishing_)
                                self->handlers_.received({self->input_.data(), size});
                              self->read();
                            });
  }

  void write() {
    if (!ready_ || !writing_.empty()) return;
    if (queued_.empty()) {
      error_code ignored;
      if (finishing_)
        std::ignore = stream_.lowest_layer().shutdown(tcp::socket::shutdown_send, ignored);
      return;
    }
    writing_ = std::exchange(queued_, {});
    asio::async_write(stream_, asio::buffer(writing_),
                      [self = this->shared_from_this()](error_code error, size_t) {
                        if (error) return self->abort();
                        std::string().swap(self->writing_);
                        self->write();
                      });
  }

  Stream stream_;
  Handlers handlers_;
  std::array<char, 4096> input_{};
  std::string queued_;
  std::string writing_;
  bool ready_ = false;
  bool finishing_ = false;
};

Result<asio::ip::address> parse_address(const std::string& text) {
  error_code error;
  auto address = asio::ip::make_address(same_word(text, "localhost") ? "127.0.0.1" : text, error);
  if (error) return invalid(fmt::format("{} is not an IP address", quote(text)));
  return address;
}

Result<asio::ssl::context> load_tls(const Settings& settings) {
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  error_code error;
  const auto failure = [&](const std::string& path) {
    return invalid(fmt::format("{}: cannot be used for TLS: {}", printable(path), error.message()));
  };
  if (context.use_certificate_chain_file(settings.tls_certificate, error))
    return failure(settings.tls_certificate);
  if (context.use_private_key_file(settings.tls_key, asio::ssl::context::pem, error))
    return failure(settings.tls_key);
  return context;
}

}  // namespace

struct Reactor::State {
  std::optional<asio::ssl::context> tls;
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  tcp::acceptor acceptor{io};
  asio::steady_timer accept_delay{io};
  asio::steady_timer timer{io};
  Accepted accepted;
  std::jthread thread{[this] { io.run(); }};

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (error == asio::error::connection_aborted) return accept();
      if (error) {
        // Out of descriptors, most likely. Trying again at once would spin.
        spdlog::warn("cannot accept a connection: {}", error.message());
        accept_delay.expires_after(std::chrono::seconds(1));
        return accept_delay.async_wait([this](error_code) { accept(); });
      }
      const tcp::endpoint peer = socket.remote_endpoint(error);
      if (!error && !socket.set_option(tcp::no_delay(true), error)) {
        accepted(make_link(std::move(socket)), peer.address().to_string());
      }
      accept();
    });
  }

  std::shared_ptr<Link> make_link(tcp::socket socket) {
    if (tls) return std::make_shared<StreamLink<TlsStream>>(std::move(socket), *tls);
    return std::make_shared<StreamLink<tcp::socket>>(std::move(socket));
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

Result<std::string> Reactor::listen(const Settings& settings, Accepted accepted) {
  const tcp::endpoint endpoint(TRY(parse_address(settings.bind)),
                               static_cast<uint16_t>(settings.port));
  if (!settings.tls_certificate.empty()) state_->tls.emplace(TRY(load_tls(settings)));
  const auto name = [](const tcp::endpoint& where) {
    const std::string address = where.address().to_string();
    return where.address().is_v6() ? fmt::format("[{}]:{}", address, where.port())
                                   : fmt::format("{}:{}", address, where.port());
  };
  try {
    state_->acceptor = tcp::acceptor(state_->io, endpoint);
  } catch (const boost::system::system_error& error) {
    return fail(ErrorCode::unavailable,
                fmt::format("cannot listen on {}: {}", name(endpoint), error.code().message()));
  }
  std::string bound = name(state_->acceptor.local_endpoint());
  state_->accepted = std::move(accepted);
  post([this] { state_->accept(); });
  return bound;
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

Result<bool> is_loopback(const std::string& address) {
  return TRY(parse_address(address)).is_loopback();
}

}  // namespace busbar::net

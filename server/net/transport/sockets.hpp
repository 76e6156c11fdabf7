#pragma once

// The Asio that the reactor, HTTP and a cluster's channels share. It is slow to compile: include it
// nowhere else.

#include <utility>  // Asio needs it first.

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>

#include "server/net/transport/byte_stream.hpp"
#include "server/net/transport/http.hpp"
#include "server/net/transport/reactor.hpp"

namespace busbar::net {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

using TlsStream = asio::ssl::stream<tcp::socket>;

Result<asio::ip::address> parse_address(const std::string& text);
Result<tcp::acceptor> open_acceptor(asio::io_context& io, const Endpoint& endpoint);

Result<> use_certificate(asio::ssl::context& context, const std::string& certificate,
                         const std::string& key);
std::unexpected<Error> unusable_for_tls(const std::string& path, error_code error);

// The service must outlast the connection.
void serve_http(tcp::socket socket, const Peer& peer, const HttpService& service);
void serve_http(TlsStream stream, const Peer& peer, const HttpService& service);

using Completion = std::function<void(error_code)>;
using Transferred = std::function<void(error_code, size_t)>;

inline void shake_hands(tcp::socket& /*socket*/, const Completion& done) { done({}); }

inline void shake_hands(TlsStream& stream, const Completion& done) {
  stream.async_handshake(TlsStream::server, done);
}

inline void stop_sending(tcp::socket& socket, const Completion& done) {
  error_code error;
  done(socket.shutdown(tcp::socket::shutdown_send, error));
}
// Strict clients take an end without TLS's close_notify for an attack.
inline void stop_sending(TlsStream& stream, const Completion& done) { stream.async_shutdown(done); }

inline void close_socket(tcp::socket::lowest_layer_type& socket) {
  error_code ignored;
  std::ignore = socket.close(ignored);
}

// The queue and the loop of reads that all kinds of link have.
class SocketStream : public ByteStream, public std::enable_shared_from_this<SocketStream> {
 public:
  void start(Handlers handlers) final;
  void send(std::string bytes) final;
  [[nodiscard]] size_t unsent_bytes() const final {
    return queued_.size() + writing_.size() - written_;
  }
  void finish() final;
  void abort() final;

 private:
  virtual tcp::socket::lowest_layer_type& socket() = 0;
  virtual void open(Completion done) = 0;
  virtual void read_some(asio::mutable_buffer buffer, Transferred done) = 0;
  // As much as can go at once, with no handler to call. An error shows in the next write.
  virtual size_t write_now(std::string_view /*bytes*/) { return 0; }
  virtual void write_all(asio::const_buffer buffer, Transferred done) = 0;
  // Tells the client that no more will come.
  virtual void hang_up() = 0;

  void read();
  void write();
  void write_piece();
  void end();

  Handlers handlers_;
  std::array<char, 4096> input_{};
  std::string queued_;
  std::string writing_;
  size_t written_ = 0;
  bool can_write_ = false;
  bool finishing_ = false;
};

}  // namespace busbar::net

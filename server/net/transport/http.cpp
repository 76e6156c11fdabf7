#include "server/net/transport/sockets.hpp"  // Beast needs its <utility> first.

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <boost/beast/websocket/ssl.hpp>

namespace busbar::net {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;

using Head = http::request<http::empty_body>;

// Room for the cookies that other programs on localhost leave.
constexpr uint32_t max_header_bytes = 16'384;
constexpr std::chrono::seconds time_for_response(30);

// Its messages are pieces of one stream, so the frames and their limits are those of TCP.
template <typename Stream>
class WebSocketLink final : public SocketStream {
 public:
  WebSocketLink(Stream stream, Head upgrade)
      : stream_(std::move(stream)), upgrade_(std::move(upgrade)) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(0);
    stream_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(http::field::server, "Busbar"); }));
  }

 private:
  tcp::socket::lowest_layer_type& socket() override { return stream_.next_layer().lowest_layer(); }
  void open(Completion done) override {
    stream_.async_accept(std::exchange(upgrade_, {}), std::move(done));
  }
  void read_some(asio::mutable_buffer buffer, Transferred done) override {
    stream_.async_read_some(buffer, std::move(done));
  }
  void write_all(asio::const_buffer buffer, Transferred done) override {
    stream_.async_write(buffer, std::move(done));
  }
  void hang_up() override {
    stream_.async_close(websocket::close_code::normal,
                        Completion([alive = shared_from_this()](error_code) {}));
  }

  websocket::stream<Stream, /*deflateSupported=*/false> stream_;
  Head upgrade_;
};

HttpRequest summarise(const Head& head) {
  HttpRequest request{.method = head.method_string(),
                      .path = head.target().substr(0, head.target().find('?')),
                      .host = head[http::field::host],
                      .wants_websocket = websocket::is_upgrade(head)};
  if (head.count(http::field::origin) > 0) request.origin = head[http::field::origin];
  for (const char* name : {"X-Forwarded-For", "X-Forwarded-Proto", "X-Forwarded-Host", "X-Real-IP",
                           "Forwarded", "Via"})
    request.shows_proxy |= head.count(name) > 0;
  for (auto [field, end] = head.equal_range("X-Forwarded-For"); field != end; ++field)
    request.forwarded_for.append(",").append(field->value());
  return request;
}

std::string serialise(const HttpResponse& response, bool with_body) {
  http::response<http::empty_body> head;
  head.result(std::to_underlying(response.status));
  head.keep_alive(false);
  head.content_length(response.body.size());
  head.set(http::field::content_type, response.content_type);
  for (const auto& [name, value] : response.headers) head.set(name, value);
  std::ostringstream bytes;
  bytes << head.base() << (with_body ? response.body : "");
  return std::move(bytes).str();
}

// One request and its response, or its turning into a WebSocket.
template <typename Stream>
class Exchange : public std::enable_shared_from_this<Exchange<Stream>> {
 public:
  Exchange(Stream stream, Peer peer, const HttpService& service)
      : stream_(std::move(stream)), peer_(std::move(peer)), service_(service) {
    parser_.header_limit(max_header_bytes);
  }

  void start() {
    if (!service_.enter(peer_)) return end();
    allow(service_.time_for_request);
    shake_hands(stream_, [self = this->shared_from_this()](error_code error) {
      if (error) return self->end();
      http::async_read_header(self->stream_, self->input_, self->parser_,
                              [self](error_code outcome, size_t) { self->answer(outcome); });
    });
  }

 private:
  void allow(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([self = this->shared_from_this()](error_code cancelled) {
      if (!cancelled && !self->ended_) close_socket(self->stream_.lowest_layer());
    });
  }

  void answer(error_code error) {
    if (error == http::error::header_limit)
      return send({HttpStatus::header_too_large, "the request's header is too large\n"});
    if (error && !parser_.got_some()) return end();
    if (error) return send({HttpStatus::bad_request, "this is not an HTTP/1 request\n"});

    const HttpRequest request = summarise(parser_.get());
    const HttpResponse response = service_.respond(request);
    if (response.status != HttpStatus::switching_protocols) return send(response);
    end();
    const Peer client = service_.identify(peer_, request);
    service_.upgraded(
        std::make_shared<WebSocketLink<Stream>>(std::move(stream_), parser_.release()), client);
  }

  void send(const HttpResponse& response) {
    allow(time_for_response);
    output_ = serialise(response, parser_.get().method() != http::verb::head);
    asio::async_write(stream_, asio::buffer(output_),
                      [self = this->shared_from_this()](error_code error, size_t) {
                        if (error) return self->end();
                        stop_sending(self->stream_, [self](error_code) { self->await_hang_up(); });
                      });
  }

  // Closing with input unread would reset the connection, and could lose the response.
  void await_hang_up() {
    stream_.async_read_some(input_.prepare(max_header_bytes),
                            [self = this->shared_from_this()](error_code error, size_t) {
                              if (error) return self->end();
                              self->await_hang_up();
                            });
  }

  void end() {
    ended_ = true;
    deadline_.cancel();
    service_.leave(peer_);
  }

  Stream stream_;
  Peer peer_;
  const HttpService& service_;
  asio::steady_timer deadline_{stream_.get_executor()};
  beast::flat_buffer input_;
  http::request_parser<http::empty_body> parser_;
  std::string output_;
  bool ended_ = false;
};

}  // namespace

void serve_http(tcp::socket socket, const Peer& peer, const HttpService& service) {
  std::make_shared<Exchange<tcp::socket>>(std::move(socket), peer, service)->start();
}

void serve_http(TlsStream stream, const Peer& peer, const HttpService& service) {
  std::make_shared<Exchange<TlsStream>>(std::move(stream), peer, service)->start();
}

}  // namespace busbar::net

// The page, its WebSocket, and the checks that keep other sites' pages from both.

#include <fmt/core.h>

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"
#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

using testing::HasSubstr;

class WebSocket {
 public:
  explicit WebSocket(const Server& server, std::string_view fields = own_host)
      : socket_(server.http_port()) {
    socket_.send(fmt::format("GET /ws HTTP/1.1\r\n{}{}\r\n", fields, upgrade));
    opened_ = socket_.read_through("\r\n\r\n").starts_with("HTTP/1.1 101");
  }

  [[nodiscard]] bool opened() const { return opened_; }
  void send(std::string_view bytes) const { socket_.send(binary_message(bytes)); }

  v1::ServerMessage receive() {
    std::optional<std::string_view> frame;
    while (!(frame = must(frames_.next()))) {
      if (socket_.read(1) != "\x82") throw std::runtime_error("no binary message came");
      size_t length = read_number(1);
      if (length >= 126) length = read_number(length == 126 ? 2 : 8);
      frames_.feed(socket_.read(length));
    }
    v1::ServerMessage message;
    message.ParseFromString(std::string(*frame));
    return message;
  }

 private:
  [[nodiscard]] size_t read_number(size_t bytes) const {
    size_t number = 0;
    for (const char byte : socket_.read(bytes)) number = number << 8 | static_cast<uint8_t>(byte);
    return number;
  }

  Socket socket_;
  FrameReader frames_{UINT32_MAX};
  bool opened_ = false;
};

using Http = WithServer;

TEST_F(Http, ServesThePageUnderAStrictPolicy) {
  const Response page = get(server, "/?world=moon");
  EXPECT_EQ(page.status, 200);
  EXPECT_THAT(page.body, HasSubstr("<title>Busbar</title>"));
  EXPECT_THAT(page.header, HasSubstr("Content-Type: text/html"));
  EXPECT_THAT(page.header, HasSubstr("Content-Security-Policy: default-src 'none'"));
  EXPECT_THAT(page.header, HasSubstr("frame-ancestors 'none'"));
  EXPECT_THAT(page.header, testing::Not(HasSubstr("unsafe")));

  const Response head = send_http(server, "HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  EXPECT_EQ(head.header, page.header);
  EXPECT_EQ(head.body, "");
}

TEST_F(Http, RefusesWhatItDoesNotServe) {
  EXPECT_EQ(get(server, "/../accounts.db").status, 404);
  EXPECT_EQ(get(server, "/ws").status, 400);
  EXPECT_EQ(
      send_http(server, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\nhi").status,
      405);
  EXPECT_EQ(send_http(server, hello_frame()).status, 400);
  EXPECT_EQ(get(server, "/", "Cookie: " + std::string(20'000, 'x') + "\r\n").status, 431);
}

TEST(HttpHosts, AreAddressesLocalhostAndThoseAllowed) {
  const TemporaryFolder data;
  Server server(data, configured(data, "allowed_hosts = ['game.example']"));
  const auto fields = [](std::string_view host) {
    return fmt::format("Host: {0}\r\nOrigin: http://{0}\r\n", host);
  };
  for (const auto* host : {"127.0.0.1:1", "LocalHost:1", "[::1]:1", "GAME.example"}) {
    EXPECT_EQ(get(server, "/", fields(host)).status, 200) << host;
    EXPECT_TRUE(WebSocket(server, fields(host)).opened()) << host;
  }
  for (const auto* host : {"rebound.example:1", "localhost.rebound.example",
                           "127.0.0.1.rebound.example", "a.game.example", "[", "", "bad\xf5"}) {
    EXPECT_THAT(get(server, "/", fields(host)).body, HasSubstr("allowed_hosts")) << host;
    EXPECT_EQ(get(server, "/metrics", fields(host)).status, 403) << host;
    EXPECT_FALSE(WebSocket(server, fields(host)).opened()) << host;
  }
  server.stop();
}

TEST_F(Http, OnlyItsOwnPageMayOpenAWebSocket) {
  const auto opens = [&](std::string_view origin) {
    return WebSocket(server, fmt::format("Host: localhost:7\r\nOrigin: {}\r\n", origin)).opened();
  };
  EXPECT_TRUE(opens("http://localhost:7"));
  EXPECT_TRUE(opens("https://localhost:7"));
  for (const auto* origin :
       {"http://other.example", "http://localhost:70", "http://localhost", "null", ""})
    EXPECT_FALSE(opens(origin)) << origin;
}

TEST_F(Http, AWebSocketCarriesTheGameHoweverItsMessagesAreCut) {
  Player alice(server, "alice");
  WebSocket bob(server);
  const std::string stream =
      hello_frame("bob") + request_frame(1, client::request::join()) +
      request_frame(2, client::request::edits({client::edit::place({1, 2, 3}, "wire")}));
  bob.send(stream.substr(0, 2));
  bob.send("");
  bob.send(stream.substr(2));
  EXPECT_EQ(bob.receive().welcome().role(), v1::ROLE_ADMIN);
  EXPECT_EQ(bob.receive().reply().joined().world(), "world");
  alice.await([&] { return alice.mirror().network_at({1, 2, 3}).has_value(); });

  server.command("kick bob bye");
  v1::ServerMessage last;
  while (!last.has_disconnect()) last = bob.receive();
  EXPECT_EQ(last.disconnect().message(), "bye");
}

TEST(HttpLimits, AWebSocketHasThoseOfTcpAndMonitorsTheirOwn) {
  const TemporaryFolder data;
  Server server(data, configured(data, "require_tokens = true\nlimits.connections = 4"));
  const auto refusal_of = [&](std::string_view bytes) {
    WebSocket socket(server);
    socket.send(bytes);
    return socket.receive().disconnect().message();
  };
  EXPECT_THAT(refusal_of(hello_frame()), HasSubstr("token"));
  EXPECT_THAT(refusal_of("\x7f\xff\xff\xff"), HasSubstr("over the limit of 4096"));

  const std::array full{RawSocket(server), RawSocket(server), RawSocket(server), RawSocket(server)};
  while (!get(server, "/metrics").body.contains("\nbusbar_connections 4")) {
  }
  EXPECT_THAT(WebSocket(server).receive().disconnect().message(), HasSubstr("4 connections"));
  server.stop();
}

TEST(HttpLimits, HalfARequestIsHungUpOn) {
  const TemporaryFolder data;
  Server server(data, configured(data, "limits.handshake_seconds = 1"));
  const Socket slow(server.http_port());
  slow.send("GET / HTT");
  EXPECT_EQ(slow.read_all(), "");
  server.stop();
}

TEST(Https, CarriesThePageAndTheWebSocket) {
  const TemporaryFolder data;
  const std::string certificate = make_certificate(data);
  Server server(data, configured(data, tls_config));
  EXPECT_THAT(server.process().log(), HasSubstr("https://127.0.0.1:"));
  const std::vector<std::string> connect{"/usr/bin/env",
                                         "openssl",
                                         "s_client",
                                         "-quiet",
                                         "-verify_return_error",
                                         "-CAfile",
                                         certificate,
                                         "-connect",
                                         fmt::format("127.0.0.1:{}", server.http_port())};

  Process page(connect);
  page.write(fmt::format("GET / HTTP/1.1\r\n{}\r\n", own_host));
  page.await_output("<title>Busbar</title>");

  Process socket(connect);
  socket.write(fmt::format("GET /ws HTTP/1.1\r\n{}{}\r\n", own_host, upgrade));
  socket.await_output("101 Switching Protocols");
  socket.write(binary_message(hello_frame("alice")));
  server.process().await_log("alice connected");
  server.stop();
  socket.await_exit();
  EXPECT_THAT(socket.output(), HasSubstr("the server is stopping"));
}

TEST(HttpPort, TheDefaultMayBeTaken) {
  const auto serve = [](const TemporaryFolder& data) {
    // A loopback address of their own keeps them from the port of a developer's server.
    return Process({"/usr/bin/env", "BUSBAR_RCON_PASSWORD=", program("busbar"), "serve", "--data",
                    data.path(), "--bind", "127.74.21.1", "--port", "0"});
  };
  const std::array<TemporaryFolder, 2> data;
  Process first = serve(data[0]);
  first.await_log("listening on");
  Process second = serve(data[1]);
  EXPECT_THAT(second.await_log("warning: no browser client"), HasSubstr("--http-port"));
  second.write("stop\n");
  EXPECT_EQ(second.await_exit(), 0);
}

TEST_F(Http, APortThatWasAskedForMustBeFree) {
  const TemporaryFolder other;
  Process second({program("busbar"), "serve", "--data", other.path(), "--port", "0", "--http-port",
                  std::to_string(server.http_port())});
  EXPECT_EQ(second.await_exit(), 2);
  EXPECT_THAT(second.log(), HasSubstr("cannot listen on"));
}

}  // namespace
}  // namespace busbar::test

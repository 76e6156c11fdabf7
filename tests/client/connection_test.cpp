#include "sdk/cpp/connection.hpp"

#include <gmock/gmock.h>

#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "common/framing.hpp"
#include "sdk/cpp/client.hpp"
#include "tests/client/messages.hpp"

namespace busbar::client {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string frames(std::initializer_list<v1::ServerMessage> messages) {
  std::string bytes;
  for (const v1::ServerMessage& message : messages) append_frame(bytes, message);
  return bytes;
}

v1::ServerMessage welcome() {
  v1::ServerMessage message;
  message.mutable_welcome()->set_version(protocol_version);
  return message;
}

v1::ServerMessage reply(uint64_t number) {
  v1::ServerMessage message;
  message.mutable_reply()->set_number(number);
  return message;
}

// A connection to a stand-in for the server, which says the given bytes and no more.
struct ConnectionTest : testing::Test {
  asio::io_context io;
  tcp::acceptor acceptor{io, {asio::ip::address_v4::loopback(), 0}};
  tcp::socket server{io};
  Login login{.port = acceptor.local_endpoint().port(), .name = "tester", .reconnect_patience = {}};
  std::vector<std::string> events;
  std::optional<Connection> connection;

  void connect() {
    connection.emplace(io, login, Listener{.on_close = [this](const Error& reason) {
                         events.push_back("closed: " + reason.message);
                       }});
  }

  void ping() {
    connection->send(request::ping(), [this](const v1::Reply& got) {
      events.push_back(std::to_string(got.number()) + (got.has_error() ? " failed" : " done"));
    });
  }

  void run_with_server_saying(const std::string& bytes) {
    acceptor.async_accept(server, [&](boost::system::error_code) {
      asio::write(server, asio::buffer(bytes));
      server.shutdown(tcp::socket::shutdown_send);
    });
    io.run();
  }
};

TEST(Login, GoesToTheServersDefaultPort) { EXPECT_EQ(Login().port, default_port); }

TEST_F(ConnectionTest, DeliversEventsUntilItIsClosed) {
  connection.emplace(io, login, Listener{.on_event = [this](const v1::Event& event) {
                       events.push_back(event.name());
                       if (event.name() == "second") connection.reset();
                     }});
  v1::ServerMessage message;
  for (const char* name : {"first", "second", "third"}) {
    message.mutable_events()->add_events()->set_name(name);
  }
  run_with_server_saying(frames({welcome(), message}));
  EXPECT_THAT(events, ElementsAre("first", "second"));
}

TEST_F(ConnectionTest, AnswersEachRequestOnce) {
  connect();
  for (int i = 0; i < 3; ++i) ping();
  run_with_server_saying(frames({welcome(), reply(3), reply(1)}));
  EXPECT_THAT(events, ElementsAre("3 done", "1 done", HasSubstr("without a reason"), "2 failed"));

  ping();
  io.restart();
  io.run();
  EXPECT_EQ(events.back(), "4 failed");
}

TEST_F(ConnectionTest, PassesOnTheServersReason) {
  v1::ServerMessage kick;
  encode(Error{ErrorCode::kicked, "enough"}, *kick.mutable_disconnect());
  connect();
  run_with_server_saying(frames({welcome(), kick}));
  EXPECT_THAT(events, ElementsAre("closed: enough"));
  EXPECT_EQ(connection->closed().value().code, ErrorCode::kicked);
}

TEST_F(ConnectionTest, HangsUpOnNonsense) {
  connect();
  run_with_server_saying(frames({welcome(), Change().delta()}));
  EXPECT_THAT(events, ElementsAre(HasSubstr("broke the protocol: chunk 0 0")));
}

TEST_F(ConnectionTest, HangsUpOnAReplyToNothing) {
  connect();
  run_with_server_saying(frames({welcome(), reply(9)}));
  EXPECT_THAT(events, ElementsAre(HasSubstr("reply 9 answers no request")));
}

TEST_F(ConnectionTest, RecognisesAnotherKindOfServer) {
  connect();
  run_with_server_saying("HTTP/1.1 400 Bad Request\r\n\r\n");
  EXPECT_THAT(events, ElementsAre(HasSubstr("is not a Busbar server")));
}

TEST_F(ConnectionTest, AHandlerMayDestroyItsConnection) {
  connect();
  connection->send(request::ping(), [this](const v1::Reply&) { connection.reset(); });
  ping();
  run_with_server_saying(frames({welcome(), reply(1), reply(2)}));
  EXPECT_THAT(events, IsEmpty());
}

TEST_F(ConnectionTest, PingsAServerThatDropsIdleClients) {
  v1::ServerMessage impatient = welcome();
  impatient.mutable_welcome()->set_idle_seconds(1);
  connect();
  acceptor.async_accept(server, [&](boost::system::error_code) {
    asio::write(server, asio::buffer(frames({impatient})));
  });
  while (!connection->welcome() || connection->traffic().bytes_sent == 0) io.run_one();
  const uint64_t hello_bytes = connection->traffic().bytes_sent;
  while (connection->traffic().bytes_sent == hello_bytes) {
    ASSERT_GT(io.run_one_for(Client::default_patience), 0);
  }
}

TEST_F(ConnectionTest, AClientSaysThatNobodyListens) {
  // A socket that is bound keeps its port from others, and refuses connections.
  const tcp::socket bound(io, {asio::ip::address_v4::loopback(), 0});
  login.port = bound.local_endpoint().port();
  const Result<Client> client = Client::connect(login);
  ASSERT_FALSE(client);
  EXPECT_THAT(client.error().message, HasSubstr("cannot connect to 127.0.0.1:"));
}

TEST_F(ConnectionTest, AClientGivesUpOnASilentServer) {
  const Result<Client> client = Client::connect(login, {}, std::chrono::milliseconds(20));
  ASSERT_FALSE(client);
  EXPECT_THAT(client.error().message, HasSubstr("did not answer"));
}

}  // namespace
}  // namespace busbar::client

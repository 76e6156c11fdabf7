// Console commands that come as requests.

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using testing::HasSubstr;

v1::Request command_request(const std::string& line) {
  v1::Request request;
  request.mutable_command()->set_line(line);
  return request;
}

using Commands = WithServer;

TEST_F(Commands, RunInTheClientsWorldAndAnswerForPeopleAndPrograms) {
  server.command("world create moon");
  Player alice(server, "alice", "moon");
  const auto run = [&](const std::string& line) {
    return alice.client().call(command_request(line));
  };
  must(run("setblock 1 2 3 battery stored=2.5"));
  const v1::CommandOutput stored = must(run("/get 1 2 3 stored")).command();
  EXPECT_EQ(stored.text(), "2.500");
  EXPECT_EQ(stored.json(), R"("2.500")");
  EXPECT_TRUE(server.command("chunk list").empty());

  EXPECT_EQ(must(run("# nothing")).command().text(), "");
  EXPECT_THAT(refusal(run("tik")).message, HasSubstr("did you mean 'tick'"));
  EXPECT_THAT(refusal(run("world use world")).message, HasSubstr("join"));
}

TEST_F(Commands, KeepTheirPlaceAmongOtherRequests) {
  RawSocket socket(server);
  socket.send(hello_frame() + request_frame(1, command_request("hash")) +
              request_frame(2, request::join()) + request_frame(3, request::view({0, 0}, 0)) +
              request_frame(4, request::edits({edit::place({0, 0, 0}, "wire")})) +
              request_frame(5, command_request("get 0 0 0 block")) +
              request_frame(6, command_request("setblock 0 0 0 lamp")) +
              request_frame(7, request::block({0, 0, 0}, "block")) +
              request_frame(8, request::join()));
  EXPECT_EQ(socket.await_reply(1).error().code(), v1::Error::CODE_NOT_JOINED);
  EXPECT_EQ(socket.await_reply(5).command().text(), "wire");
  EXPECT_EQ(socket.await_reply(7).block().properties(0).value(), "lamp");
  EXPECT_TRUE(socket.await_reply(8).has_joined());
}

TEST_F(Commands, AreForThoseWhoAreAdminsWhenTheirTurnComes) {
  RawSocket socket(server);
  socket.send(hello_frame("alice") + request_frame(1, request::join()) +
              request_frame(2, command_request("account set alice backend")) +
              request_frame(3, command_request("op alice")));
  EXPECT_TRUE(socket.await_reply(2).has_command());
  EXPECT_EQ(socket.await_reply(3).error().code(), v1::Error::CODE_NOT_ALLOWED);
}

TEST_F(Commands, MayEndTheirOwnConnection) {
  for (const auto* line : {"kick alice", "world unload world"}) {
    RawSocket socket(server);
    socket.send(hello_frame("alice") + request_frame(1, request::join()) +
                request_frame(2, command_request(line)) +
                request_frame(3, command_request("stop")));
    EXPECT_NE(socket.await_disconnect().message, "");
  }
  EXPECT_TRUE(server.command("list").empty());
}

TEST(Stopping, ByAnAdminsRequest) {
  const TemporaryFolder data;
  Server server(data);
  Player alice(server, "alice");
  EXPECT_EQ(must(alice.client().call(command_request("stop"))).command().json(), "true");
  server.await_clean_exit();
}

}  // namespace
}  // namespace busbar::test

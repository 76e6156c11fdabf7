// RCON, packet by packet and through two clients that admins use.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/operations/clients.hpp"

namespace busbar::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

struct Rcon : testing::Test {
  TemporaryFolder data;
  Server server{data, {"--frozen"}, password};
  RconSocket socket{server};

  void TearDown() override { server.stop(); }

  // Gives a command whose reply fills two packets and part of a third, all in one line.
  std::string long_reply() {
    for (int i = 0; i < 270; ++i) server.command(fmt::format("whitelist add {:032}", i));
    return "page 2 whitelist list";
  }

  // If the client fails, its error is the only reply.
  std::vector<std::string> replies_from(std::vector<std::string> client, const std::string& secret,
                                        const std::vector<std::string>& commands) const {
    client.insert(client.end(), {std::to_string(server.rcon_port()), secret});
    client.insert(client.end(), commands.begin(), commands.end());
    Process process(std::move(client));
    if (process.await_exit() != 0) return {process.log()};
    return nlohmann::json::parse(process.output());
  }
};

TEST_F(Rcon, ALoginGetsOneReplyAndNothingRunsWithoutIt) {
  const Packet refused{-1, Packet::login_reply};
  socket.send(Packet{5, Packet::command, "setblock 0 0 0 wire"}.bytes());
  EXPECT_EQ(socket.receive(), refused);
  socket.send(Packet{6, Packet::login, "open"}.bytes());
  EXPECT_EQ(socket.receive(), refused);
  socket.send(Packet{7, Packet::login, password}.bytes());
  EXPECT_EQ(socket.receive(), (Packet{7, Packet::login_reply}));
  EXPECT_EQ(socket.run("chunk list"), "none");
  EXPECT_THAT(server.process().await_log("wrong password"), testing::Not(HasSubstr("open")));
}

TEST_F(Rcon, ThreeWrongPasswordsEndTheConnection) {
  const std::string guess = Packet{1, Packet::login, ""}.bytes();
  socket.send(guess + guess + guess + Packet{2, Packet::login, password}.bytes());
  for (int i = 0; i < 3; ++i) EXPECT_EQ(socket.receive().id, -1);
  EXPECT_EQ(socket.read_all(), "");
}

TEST_F(Rcon, EmptyAndUnknownRequestsAreAnsweredInOrder) {
  socket.send(Packet{1, Packet::login, password}.bytes() +
              Packet{2, Packet::command, "/tick step 500"}.bytes() +
              Packet{3, Packet::command, ""}.bytes() + Packet{4, 200, ""}.bytes() +
              Packet{5, Packet::reply, ""}.bytes() + Packet{6, Packet::command, "tik"}.bytes());
  EXPECT_EQ(socket.receive(), (Packet{1, Packet::login_reply}));
  EXPECT_EQ(socket.receive(), (Packet{2, Packet::reply, "tick 500"}));
  EXPECT_EQ(socket.receive(), (Packet{3, Packet::reply, ""}));
  EXPECT_EQ(socket.receive(), (Packet{4, Packet::reply, "Unknown request c8"}));
  EXPECT_EQ(socket.receive(), (Packet{5, Packet::reply, "Unknown request 0"}));
  EXPECT_THAT(socket.receive().body, StartsWith("error: unknown command 'tik'"));
}

TEST_F(Rcon, ALengthOutOfBoundsEndsTheConnection) {
  for (const std::string_view length : {std::string_view("\x09\0\0\0", 4),
                                        {"\xff\xff\xff\xff"},
                                        std::string_view("\0\x20\0\0", 4)}) {
    const RconSocket bad(server);
    bad.send(length);
    EXPECT_EQ(bad.read_all(), "");
    server.process().await_log("a packet's length is");
  }
}

TEST_F(Rcon, EachConnectionHasItsOwnWorldAndItsCommandsOutliveIt) {
  socket.log_in();
  socket.run("world create moon");
  {
    const RconSocket hasty(server);
    hasty.log_in();
    hasty.send(Packet{1, Packet::command, "world use moon"}.bytes() +
               Packet{2, Packet::command, "tick step 7"}.bytes());
  }
  server.command("world use moon");
  while (server.command("tick query") != 7) {
  }
  EXPECT_EQ(socket.run("tick query"), "tick 0, frozen");
}

TEST_F(Rcon, ALongListingComesInPagesOfOnePacket) {
  server.command("fill 0 0 0 15999 0 0 wire");
  socket.log_in();
  size_t rows = 0;
  std::string page = socket.run("chunk list");
  for (int number = 2;; ++number) {
    ASSERT_LT(page.size(), 4096);
    rows += std::ranges::count(page, '\n');
    if (!page.contains(fmt::format("put 'page {}' before", number))) break;
    page = socket.run(fmt::format("page {} chunk list", number));
  }
  EXPECT_EQ(rows, 1 + 1000);
  EXPECT_THAT(socket.run("page 999 chunk list"), StartsWith("error: the last page is"));
  EXPECT_THAT(socket.run("page 2"), StartsWith("error: usage"));
}

TEST_F(Rcon, ALongLineIsSplitAt4096Bytes) {
  socket.log_in();
  EXPECT_EQ(socket.run(long_reply()).size(), 4096);
  EXPECT_EQ(socket.receive().body.size(), 4096);
  const Packet last = socket.receive();
  EXPECT_EQ(last.id, 2);
  EXPECT_THAT(last.body, EndsWith("269\npage 2 of 2"));
}

TEST_F(Rcon, WorksWithPython3Rcon) {
  // Debian's packages are for its own Python, which may not be the first on the path.
  const std::vector<std::string> python{"/usr/bin/python3",
                                        BUSBAR_SOURCE_DIR "/tests/operations/run_commands.py"};
  EXPECT_THAT(replies_from(python, password, {"say é", long_reply(), "", "save-all flush"}),
              ElementsAre("é", AllOf(StartsWith("names"), EndsWith("269\npage 2 of 2")), "",
                          "Saved the game"));
  EXPECT_THAT(replies_from(python, "wrong", {}), ElementsAre(HasSubstr("WrongPassword")));
}

TEST_F(Rcon, WorksWithRconClientWhichReadsOnePacket) {
  server.command("fill 0 0 0 15999 0 0 wire");
  const std::vector<std::string> node{"/usr/bin/env", "node",
                                      BUSBAR_SOURCE_DIR "/tests/operations/run_commands.mjs"};
  EXPECT_THAT(
      replies_from(node, password, {"get 0 0 0 size", "chunk list", "", "save-on"}),
      ElementsAre("16000", EndsWith("for the next"), "", "Automatic saving is now enabled"));
  EXPECT_THAT(replies_from(node, "wrong", {}), ElementsAre(HasSubstr("Authentication failed")));
}

TEST(RconServer, StopsOnCommandWhileAnotherRuns) {
  const TemporaryFolder data;
  Server server(data, {}, password);
  const RconSocket stepping(server);
  stepping.log_in();
  stepping.send(Packet{2, Packet::command, "tick step 100000000000"}.bytes());
  server.process().await_log("tick step");

  const RconSocket stopping(server);
  stopping.log_in();
  EXPECT_EQ(stopping.run("stop"), "Stopping the server");
  server.await_clean_exit();
}

TEST(RconServer, WaitsForALoginOnlySoLong) {
  const TemporaryFolder data;
  Server server(data, configured(data, "[limits]\nhandshake_seconds = 1\nidle_seconds = 1"),
                password);
  const RconSocket admin(server);
  admin.log_in();
  EXPECT_EQ(RconSocket(server).read_all(), "");
  EXPECT_EQ(admin.run("list"), "none");
  server.stop();
}

TEST(RconServer, IsOffWithoutAPassword) {
  const TemporaryFolder data;
  Server server(data, {"--rcon-port", "0"});
  server.stop();
  EXPECT_THAT(server.process().log(), HasSubstr("RCON is off"));
  EXPECT_THAT(server.process().log(), testing::Not(HasSubstr("RCON is on")));
}

}  // namespace
}  // namespace busbar::test

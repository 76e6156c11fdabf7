// Each limit, set low.

#include <csignal>
#include <deque>

#include <fmt/core.h>

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using testing::HasSubstr;
using testing::IsEmpty;

struct Limits : testing::Test {
  TemporaryFolder data;
  std::optional<Server> server;

  void start(const std::string& limits) {
    server.emplace(data, configured(data, "guest_role = 'builder'\n[limits]\n" + limits));
  }

  void TearDown() override { server->stop(); }
};

std::vector<v1::Edit> wires(int count, int y) {
  std::vector<v1::Edit> edits;
  edits.reserve(count);
  for (int x = 0; x < count; ++x) edits.push_back(edit::place({x, y, 0}, "wire"));
  return edits;
}

TEST_F(Limits, SilenceEndsAConnection) {
  start("handshake_seconds = 1\nidle_seconds = 1");
  RawSocket mute(*server);
  RawSocket idle(*server);
  idle.send(hello_frame());
  EXPECT_THAT(mute.await_disconnect().message, HasSubstr("no hello within 1 s"));
  EXPECT_THAT(idle.await_disconnect().message, HasSubstr("nothing was sent for 1 s"));
}

TEST_F(Limits, ConnectionsInAll) {
  start("connections = 2");
  const Player first(*server, "first");
  const Player second(*server, "second");
  EXPECT_THAT(RawSocket(*server).await_disconnect().message, HasSubstr("limit of 2 connections"));
}

TEST_F(Limits, ConnectionsOfOneAddress) {
  start("connections_per_address = 1");
  const Player first(*server, "first");
  EXPECT_THAT(RawSocket(*server).await_disconnect().message, HasSubstr("your address"));
}

TEST_F(Limits, SimultaneousJoinsNeverPassThePlayerLimit) {
  start("players = 10");
  std::deque<RawSocket> crowd;
  for (int i = 0; i < 100; ++i) crowd.emplace_back(*server);
  for (const RawSocket& socket : crowd)
    socket.send(hello_frame() + request_frame(1, request::join()));
  size_t welcomed = 0;
  for (RawSocket& socket : crowd) {
    const v1::ServerMessage answer = socket.receive();
    welcomed += answer.has_welcome() ? 1 : 0;
    EXPECT_TRUE(answer.has_welcome() || answer.disconnect().code() == v1::Error::CODE_BUSY);
  }
  EXPECT_EQ(welcomed, 10);
  EXPECT_EQ(server->command("list").size(), 10);
}

TEST_F(Limits, JoinsTakeTurnsAndALongQueueIsRefused) {
  start("joins_per_tick = 1");
  std::deque<RawSocket> crowd;
  for (int i = 0; i < 300; ++i) crowd.emplace_back(*server).send(hello_frame());
  for (const RawSocket& socket : crowd) socket.send(request_frame(1, request::join()));
  size_t joined = 0;
  for (RawSocket& socket : crowd) {
    const v1::Reply reply = socket.await_reply(1);
    joined += reply.has_joined() ? 1 : 0;
    EXPECT_TRUE(reply.has_joined() || reply.error().code() == v1::Error::CODE_BUSY);
  }
  EXPECT_GE(joined, 100);
  EXPECT_LT(joined, crowd.size());
}

TEST_F(Limits, ViewRadiusAndLoadedChunks) {
  start("view_radius = 2\nloaded_chunks = 20");
  Player player(*server, "player");
  EXPECT_THAT(refusal(player.client().call(request::view({0, 0}, 3))).message,
              HasSubstr("at most 2"));
  EXPECT_THAT(refusal(player.client().call(request::view({0, 0}, 2))).message,
              HasSubstr("20 loaded chunks"));
  EXPECT_EQ(player.mirror().chunks().size(), 9);
  EXPECT_EQ(server->command("chunk list").size(), 9);
}

TEST_F(Limits, RequestsAndEditsInOneTick) {
  start("requests_per_tick = 20\nedits_per_tick = 8");
  RawSocket socket(*server);
  socket.send(hello_frame() + request_frame(1, request::join()) +
              request_frame(2, request::view({0, 0}, 0)));
  socket.await_reply(2);

  socket.send(request_frame(3, request::edits(wires(9, 0))));
  EXPECT_EQ(socket.await_reply(3).error().code(), v1::Error::CODE_TOO_LARGE);
  socket.send(request_frame(4, request::edits(wires(5, 1))) +
              request_frame(5, request::edits(wires(5, 2))));
  EXPECT_EQ(socket.await_reply(5).error().code(), v1::Error::CODE_BUSY);
  EXPECT_EQ(socket.await_reply(4).edits().results_size(), 5);
  EXPECT_EQ(server->command("get 0 2 0 block"), "air");

  std::string burst;
  for (uint64_t number = 6; number <= 26; ++number)
    burst += request_frame(number, request::block({0, 1, 0}));
  socket.send(burst);
  EXPECT_EQ(socket.await_reply(26).error().code(), v1::Error::CODE_BUSY);
  EXPECT_TRUE(socket.await_reply(25).has_block());
}

TEST_F(Limits, CostlyQueriesMakeTheNextOnesWait) {
  start("effort_per_tick = 1");
  server->command("fill 0 0 0 15 15 15 lamp");
  RawSocket socket(*server);
  socket.send(hello_frame() + request_frame(1, request::join()) +
              request_frame(2, request::view({0, 0}, 0)) +
              request_frame(3, request::chunk({0, 0})) +
              request_frame(4, request::edits(wires(1, 20))));
  EXPECT_FALSE(socket.await_reply(2).has_error());
  EXPECT_EQ(socket.await_reply(3).error().code(), v1::Error::CODE_BUSY);
  EXPECT_EQ(socket.await_reply(4).edits().results(0).changed(), 1);
  EXPECT_EQ(Player(*server, "another").mirror().chunks().size(), 9);
}

TEST_F(Limits, TalkingTooFast) {
  start("");
  RawSocket socket(*server);
  std::string burst = hello_frame();
  for (uint64_t number = 1; number <= 30; ++number)
    burst += request_frame(number, request::say("hi"));
  socket.send(burst);
  EXPECT_FALSE(socket.await_reply(10).has_error());
  EXPECT_EQ(socket.await_reply(30).error().code(), v1::Error::CODE_BUSY);
}

TEST_F(Limits, AReaderThatFallsBehindGetsLessAndEndsWithTheSameMirror) {
  start("send_queue_bytes = 100000");
  server->command("tick freeze");
  server->command("fill -16 1 -16 31 1 31 wire");
  Player slow(*server, "slow");
  constexpr size_t rounds = 60;
  for (size_t round = 0; round < rounds; ++round) {
    server->command(fmt::format("fill -16 2 -16 31 4 31 battery stored={}", round));
    server->command(fmt::format("fill 0 1 -16 0 1 31 {}", round % 2 == 0 ? "wire" : "air"));
    server->command("tick step");
  }
  slow.catch_up();
  EXPECT_THAT(slow.mismatches(), IsEmpty());
  EXPECT_LT(slow.deltas(), 2 * rounds);
}

TEST_F(Limits, AViewLargerThanTheQueueComesWholeBeforeItsReply) {
  start("send_queue_bytes = 20000");
  server->command("fill -16 0 -16 31 7 31 lamp");
  Player viewer(*server, "viewer");
  EXPECT_EQ(viewer.mirror().chunks().size(), 9);
  EXPECT_THAT(viewer.mismatches(), IsEmpty());
}

TEST_F(Limits, ABuilderPastTheirShareWaitsAndIsNamedAndReplayStaysExact) {
  start("work_ms_per_tick = 1");
  Player hog(*server, "hog");
  std::vector<v1::Edit> edits{
      edit::place({0, 40, 0}, "lamp"),
      edit::add_trigger("on", "when 0 40 0 enabled = false do set 0 40 0 enabled true"),
      edit::add_trigger("off", "when 0 40 0 enabled = true do set 0 40 0 enabled false")};
  for (int i = 0; i < 8; ++i) {
    edits.push_back(edit::add_trigger(fmt::format("t{}", i),
                                      "when 0 40 0 enabled = true do fill 0 0 0 15 15 15 battery"));
  }
  hog.edit(std::move(edits));  // In one request, since a second one might already have to wait.
  await_that("the hog waits", [&] {
    const nlohmann::json players = server->command("profile")["players"];
    return !players.empty() && players[0]["name"] == "hog" && players[0]["waiting"] == true;
  });
  Player(*server, "honest").edit(wires(3, 30));

  server->command("tick freeze");
  server->command("tick step");
  const nlohmann::json hash = server->command("hash");
  server->process().signal(SIGKILL);
  server->process().await_exit();
  server.emplace(data, std::vector<std::string>{"--frozen"});
  EXPECT_EQ(server->command("hash"), hash);
}

struct SendLimits : Limits, testing::WithParamInterface<const char*> {};

TEST_P(SendLimits, AClientThatStopsReadingIsDropped) {
  start(GetParam());
  server->command("tick freeze");
  server->command("fill 0 0 0 15 15 15 lamp");
  RawSocket stalled(*server);
  stalled.send(hello_frame() + request_frame(1, request::join()) +
               request_frame(2, request::view({0, 0}, 0)));
  stalled.await_reply(2);
  while (!server->command("list").empty()) server->command("fill 0 0 0 15 15 15 lamp");
  server->process().await_log("does not read");

  Player next(*server, "next");
  EXPECT_THAT(next.mismatches(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    , SendLimits,
    testing::Values("send_queue_bytes = 1000000\nstall_seconds = 1",
                    "send_queue_bytes = 1000000000\nsend_total_bytes = 1000000"));

}  // namespace
}  // namespace busbar::test

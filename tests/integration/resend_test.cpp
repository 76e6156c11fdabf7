// Requests that are sent again, and what a crash may take back.

#include <fmt/core.h>

#include <csignal>

#include "tests/integration/fixture.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;

constexpr Position spot{1, 1, 1};

std::string entrance(const std::string& name = "game", const std::string& id = "id") {
  return lasting_hello_frame(name, id) + request_frame(1, request::join()) +
         request_frame(2, request::view({0, 0}, 0));
}

std::string edit_frame(uint64_t number, v1::Edit one, uint64_t seen = 0) {
  v1::Request edits = request::edits({std::move(one)});
  edits.mutable_edits()->set_seen(seen);
  return request_frame(number, std::move(edits));
}

v1::Reply send_anew(const Server& server, const std::string& frames, uint64_t last) {
  RawSocket socket(server);
  socket.send(frames);
  return socket.await_reply(last);
}

void kill(Server& server) {
  server.process().signal(SIGKILL);
  server.process().await_exit();
}

using Resend = WithServer;

TEST_F(Resend, ARequestThatFailedFailsAgain) {
  server.command("setblock 1 1 1 stone");
  const std::string frames =
      entrance() + edit_frame(3, edit::place(spot, "wire")) + edit_frame(4, edit::remove(spot));
  send_anew(server, frames, 4);

  const v1::EditResults again = send_anew(server, frames, 3).edits();
  EXPECT_TRUE(again.repeated());
  EXPECT_EQ(again.results(0).error().code(), v1::Error::CODE_OCCUPIED);
  EXPECT_EQ(server.command("get 1 1 1 block"), "air");
}

TEST_F(Resend, NoneRunsAfterALaterOneAndAForgottenOneSaysSo) {
  const std::string third = edit_frame(3, edit::place(spot, "wire"));
  const std::string fourth = edit_frame(4, edit::place(spot, "lamp"));
  send_anew(server, entrance() + third + edit_frame(5, edit::remove(spot), 3), 5);

  EXPECT_EQ(send_anew(server, entrance() + third, 3).error().code(), v1::Error::CODE_TOO_OLD);
  EXPECT_EQ(send_anew(server, entrance() + fourth, 4).error().code(), v1::Error::CODE_BUSY);
  EXPECT_EQ(server.command("get 1 1 1 block"), "air");
}

TEST(ResendPastTheLimit, GetsTheFirstResultsAndNoRefusals) {
  const TemporaryFolder data;
  Server server(data, configured(data, "guest_role = 'builder'\nlimits.edits_per_tick = 4"));
  std::string all;
  RawSocket first(server);
  first.send(entrance());
  for (int x = 3; x <= 12; ++x) {
    const std::string frame = edit_frame(x, edit::place({x, 0, 0}, "wire"));
    first.send(frame);
    first.await_reply(x);
    all += frame;
  }
  EXPECT_EQ(send_anew(server, entrance() + all, 12).edits().results(0).changed(), 1);
  server.stop();
}

TEST(Heard, AnEventIsNotTakenBackByACrash) {
  const TemporaryFolder data;
  {
    Server server(data);
    Player game(server, "game");
    must(game.client().call(request::subscribe({client::filter::world({"budget_spent"})})));
    game.edit({edit::place({0, 0, 0}, "reactor"),
               edit::place({1, 0, 0}, "furnace", {{"budget", "200"}})});
    game.await_event("budget_spent");
    kill(server);
  }
  Server server(data, {"--frozen"});
  EXPECT_EQ(server.command("get 1 0 0 budget"), "0.000");
  server.stop();
}

TEST(Heard, ACrashTakesBackLessThanASecondOfARunningWorld) {
  const TemporaryFolder data;
  {
    Server server(data);
    server.command("setblock 0 0 0 generator");
    server.command("setblock 1 0 0 lamp");
    const int built = server.command("tick query");
    await_that("it has run on", [&] { return server.command("tick query") >= built + 60; });
    kill(server);
  }
  Server server(data, {"--frozen"});
  EXPECT_GE(server.command("tick query"), 40);
  server.stop();
}

TEST(Rest, AWorldInWhichNothingMovesCountsItsTicksAndWritesNothing) {
  const TemporaryFolder data;
  Server server(data, configured(data, "autosave_seconds = 1"));
  const auto await_ticks = [&](int ticks) {
    const int last = server.command("tick query").get<int>() + ticks;
    await_that("time has passed", [&] { return server.command("tick query") >= last; });
  };
  const auto last_write = [&] {
    auto last = std::filesystem::file_time_type::min();
    for (const char* name : {"save.db", "save.db-wal", "journal.db", "journal.db-wal"})
      last = std::max(last, last_write_time(data.path() / "worlds/world" / name));
    return last;
  };
  const auto before = last_write();
  await_ticks(50);
  EXPECT_EQ(last_write(), before);
  server.stop();
}

}  // namespace
}  // namespace busbar::test

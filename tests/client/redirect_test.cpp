#include <gmock/gmock.h>

#include "sdk/cpp/backlog.hpp"
#include "sdk/cpp/client.hpp"
#include "sdk/cpp/search.hpp"
#include "tests/client/mock_node.hpp"

namespace busbar::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

v1::Request an_edit() { return request::edits({edit::remove({})}); }

struct RedirectTest : testing::Test {
  boost::asio::io_context io;
  MockNode home{io};
  MockNode other{io};
  Login login{.port = home.port(), .name = "tester", .token = "secret"};
  Listener listener{
      .on_close = [this](const Error& reason) { told.push_back("closed: " + reason.message); },
      .on_redirect = [this](const v1::Redirect& to) { told.push_back("to " + to.node()); }};
  std::vector<std::string> told;
  size_t unanswered = 0;
  std::optional<Connection> connection;

  void send(v1::Request request) {
    if (!connection) connection.emplace(io, login, listener);
    ++unanswered;
    connection->send(std::move(request), [this](const v1::Reply& got) {
      --unanswered;
      told.push_back(std::to_string(got.number()) + (got.has_error() ? " failed" : " done"));
    });
  }

  void run_until(const std::function<bool()>& condition) {
    while (!condition()) ASSERT_GT(io.run_one_for(Client::default_patience), 0);
  }

  void await_replies() {
    run_until([&] { return unanswered == 0; });
  }

  // Uses the numbers 1 and 2.
  void settle() {
    send(request::join());
    send(request::view({3, 4}, 0));
    await_replies();
    told.clear();
    home.heard.clear();
  }

  void move_on_next_request() {
    home.on_request = [this](const v1::Request&) { home.redirect(other.port()); };
  }
};

struct ReconnectTest : RedirectTest {
  ReconnectTest() {
    listener.on_reconnect = [this](const Error&) { told.emplace_back("reconnecting"); };
  }

  void instead_of_the_next_reply(const std::function<void()>& action) {
    home.on_request = [this, action, is_first = true](const v1::Request& request) mutable {
      std::exchange(is_first, false) ? action() : home.serve(request);
    };
  }
};

TEST_F(ReconnectTest, ABreakRestoresTheViewAndRepeatsOnlyWhatIsSafe) {
  settle();
  instead_of_the_next_reply([&] { home.hang_up(); });
  send(an_edit());
  send(request::command("tick"));
  await_replies();
  EXPECT_THAT(home.heard, ElementsAre("3 edits", "1 join world", "2 view", "3 edits"));
  EXPECT_THAT(told, ElementsAre("reconnecting", "4 failed", "3 done"));
  EXPECT_EQ(home.hellos.at(1).client_id(), home.hellos.at(0).client_id());
}

TEST_F(ReconnectTest, AGoodbyeIsFinal) {
  settle();
  instead_of_the_next_reply([&] { home.dismiss(ErrorCode::unavailable); });
  send(an_edit());
  await_replies();
  EXPECT_THAT(told, ElementsAre("closed: goodbye", "3 failed"));
}

TEST_F(ReconnectTest, OneThatWaitsForARestartComesBackUnlessItIsKicked) {
  login.waits_for_restart = true;
  settle();
  for (const ErrorCode code : {ErrorCode::unavailable, ErrorCode::kicked}) {
    instead_of_the_next_reply([&] { home.dismiss(code); });
    send(an_edit());
    await_replies();
  }
  EXPECT_THAT(told, ElementsAre("reconnecting", "3 done", "closed: goodbye", "4 failed"));
}

TEST_F(ReconnectTest, GivesUpWhenItsPatienceEnds) {
  login.reconnect_patience = std::chrono::milliseconds(150);
  settle();
  home.stop_listening();
  instead_of_the_next_reply([&] { home.hang_up(); });
  send(an_edit());
  await_replies();
  EXPECT_THAT(told,
              ElementsAre("reconnecting", HasSubstr("could not reconnect in 0.15 s"), "3 failed"));
}

TEST_F(RedirectTest, AJoinTakesAllBehindItAlong) {
  settle();
  move_on_next_request();
  send(request::join("mars"));
  send(an_edit());
  await_replies();
  EXPECT_THAT(other.heard, ElementsAre("3 join mars", "4 edits"));
  EXPECT_THAT(told, ElementsAre("to other", "3 done", "4 done"));
  EXPECT_EQ(other.hellos.at(0).SerializeAsString(), home.hellos.at(0).SerializeAsString());
  EXPECT_EQ(connection->mirror().world(), "mars");
}

TEST_F(RedirectTest, AMoveRestoresWhatHadSucceeded) {
  settle();
  send(request::subscribe({filter::world()}));
  await_replies();
  home.on_request = [&](const v1::Request& request) { home.refuse(request, ErrorCode::too_large); };
  send(request::view({}, 99));
  await_replies();
  move_on_next_request();
  send(an_edit());
  run_until([&] { return told.back() == "to other"; });
  send(request::command("tick"));
  await_replies();
  EXPECT_THAT(other.heard,
              ElementsAre("1 join world", "2 view", "3 subscribe", "5 edits", "6 command"));
  EXPECT_THAT(told, ElementsAre("3 done", "4 failed", "to other", "5 done", "6 done"));
}

TEST_F(RedirectTest, ABuilderSubscribesUnderTheViewOfThatTime) {
  settle();
  send(request::subscribe({filter::block({48, 0, 64})}));
  send(request::view({9, 9}, 0));
  await_replies();
  move_on_next_request();
  send(an_edit());
  await_replies();
  EXPECT_THAT(other.heard,
              ElementsAre("1 join world", "2 view", "3 subscribe", "4 view", "5 edits"));
}

TEST_F(RedirectTest, TheMirrorChangesInOneStep) {
  constexpr Position at{48, 0, 64};
  settle();
  const Mirror& mirror = connection->mirror();
  const v1::Content* content = &mirror.content();
  other.on_request = [&](const v1::Request& request) {
    other.serve(request);
    if (request.has_edits()) other.say(Change({3, 4}).block(at, wire).delta());
  };
  move_on_next_request();
  send(an_edit());
  run_until([&] {
    EXPECT_TRUE(mirror.has_chunk({3, 4}) && connection->welcome() && !connection->closed());
    return mirror.block_at(at) == wire;
  });
  EXPECT_EQ(&mirror.content(), content);
}

TEST_F(RedirectTest, AViewWithADamagedChunkIsRestoredToo) {
  for (MockNode* node : {&home, &other}) {
    node->on_request = [node](const v1::Request& request) {
      if (!request.has_view()) return node->serve(request);
      node->say(Change().snapshot());
      node->refuse(request, ErrorCode::unavailable);
    };
  }
  settle();
  move_on_next_request();
  send(an_edit());
  await_replies();
  EXPECT_THAT(other.heard, ElementsAre("1 join world", "2 view", "3 edits"));
}

TEST_F(RedirectTest, EditsStayWithTheirWorlds) {
  settle();
  move_on_next_request();
  other.on_request = [&](const v1::Request& request) {
    request.join().world() == "mars" ? other.refuse(request, ErrorCode::not_found)
                                     : other.serve(request);
  };
  for (const auto& each :
       {an_edit(), request::join("mars"), an_edit(), request::join("venus"), an_edit()}) {
    send(each);
  }
  await_replies();
  EXPECT_THAT(other.heard, ElementsAre("1 join world", "2 view", "3 edits", "4 join mars",
                                       "6 join venus", "7 edits"));
  EXPECT_THAT(told, ElementsAre("to other", "3 done", "4 failed", "5 failed", "6 done", "7 done"));
}

TEST_F(RedirectTest, ARefusedJoinLeadsBackToTheWorldBefore) {
  settle();
  home.on_request = [&](const v1::Request& request) {
    request.join().world() == "mars" ? home.redirect(other.port()) : home.serve(request);
  };
  other.on_request = [&](const v1::Request& request) {
    other.refuse(request, ErrorCode::not_found);
  };
  send(request::join("mars"));
  send(an_edit());
  await_replies();
  send(an_edit());
  await_replies();
  EXPECT_THAT(told, ElementsAre("to other", "3 failed", "4 failed", "5 done"));
  EXPECT_THAT(home.heard, ElementsAre("3 join mars", "1 join world", "2 view", "5 edits"));
}

TEST_F(RedirectTest, WaitsForANodeThatIsNotReady) {
  move_on_next_request();
  other.on_request = [&](const v1::Request& request) {
    other.hellos.size() == 1 ? other.refuse(request, ErrorCode::busy) : other.serve(request);
  };
  send(request::join("mars"));
  send(an_edit());
  await_replies();
  EXPECT_THAT(other.heard, ElementsAre("1 join mars", "1 join mars", "2 edits"));
  EXPECT_THAT(told, ElementsAre("to other", "1 done", "2 done"));
}

TEST_F(RedirectTest, AsksAtHomeWhenNobodyListens) {
  settle();
  const boost::asio::ip::tcp::socket deaf(io, {boost::asio::ip::address_v4::loopback(), 0});
  home.redirect(deaf.local_endpoint().port());
  send(an_edit());
  await_replies();
  EXPECT_THAT(home.heard, ElementsAre("1 join world", "2 view", "3 edits"));
  EXPECT_THAT(told, ElementsAre("to other", "3 done"));
}

TEST_F(RedirectTest, ABrokenAttemptRepeatsEditsButNoCommand) {
  settle();
  move_on_next_request();
  other.on_request = [&](const v1::Request& request) {
    if (request.has_command()) return other.hang_up();
    if (!request.has_edits() || other.hellos.size() > 1) other.serve(request);
  };
  send(an_edit());
  send(request::command("tick step"));
  await_replies();
  EXPECT_THAT(told, ElementsAre("to other", "4 failed", "3 done"));
  EXPECT_THAT(other.heard, ElementsAre("1 join world", "2 view", "3 edits", "4 command",
                                       "1 join world", "2 view", "3 edits"));
}

TEST_F(RedirectTest, ALossAfterTheMoveIsABreakLikeAnyOther) {
  login.reconnect_patience = {};
  move_on_next_request();
  send(request::join());
  await_replies();
  other.hang_up();
  send(an_edit());
  await_replies();
  EXPECT_THAT(told, ElementsAre("to other", "1 done", HasSubstr("without a reason"), "2 failed"));
}

TEST_F(RedirectTest, ARefusalToRestoreIsFinal) {
  settle();
  move_on_next_request();
  other.on_request = [&](const v1::Request& request) {
    other.refuse(request, ErrorCode::not_allowed);
  };
  send(an_edit());
  await_replies();
  EXPECT_THAT(told, ElementsAre("to other", "closed: refused", "3 failed"));
  EXPECT_THAT(other.heard, ElementsAre("1 join world"));
}

TEST_F(RedirectTest, ALoopEnds) {
  login.redirect_patience = std::chrono::milliseconds(90);
  move_on_next_request();
  other.on_request = [&](const v1::Request&) { other.redirect(home.port()); };
  send(request::join());
  await_replies();
  EXPECT_THAT(told, ElementsAre("to other", HasSubstr("could not reach the world"), "1 failed"));
}

TEST_F(RedirectTest, HangsUpOnARedirectToNoAddress) {
  settle();
  home.redirect(other.port() + 65536U);
  send(an_edit());
  await_replies();
  EXPECT_THAT(told, ElementsAre(HasSubstr("which is no address"), "3 failed"));
  EXPECT_THAT(other.hellos, IsEmpty());
}

TEST_F(RedirectTest, TheListenerMayDestroyTheConnection) {
  listener.on_redirect = [this](const v1::Redirect&) { connection.reset(); };
  move_on_next_request();
  send(request::join());
  run_until([&] { return !connection; });
  io.poll();
  EXPECT_THAT(told, IsEmpty());
}

v1::Redirect redirect_to(const std::string& host, uint32_t port) {
  v1::Redirect redirect;
  redirect.set_host(host);
  redirect.set_port(port);
  return redirect;
}

TEST(Search, TakesOnlyAddresses) {
  for (const char* host : {"node-1.example", "127.0.0.1", "::1"}) {
    EXPECT_TRUE(check_redirect(redirect_to(host, 1)));
  }
  for (const char* host : {"", "a b", "[::1]", "a/b"}) {
    EXPECT_FALSE(check_redirect(redirect_to(host, 1)));
  }
  EXPECT_FALSE(check_redirect(redirect_to("node", 0)));
}

TEST(Search, KeepsTlsAndBacksOffAndComesHome) {
  Search search({.host = "home", .tls = true, .ca_file = "ca.pem"}, std::chrono::seconds(30));
  std::vector<std::string> hosts;
  for (int i = 0; i < 5; ++i) {
    const Search::Attempt attempt = search.after_redirect(redirect_to("away", 1));
    EXPECT_TRUE(attempt.login.tls && attempt.login.ca_file == "ca.pem");
    EXPECT_EQ(attempt.delay.count() == 0, i == 0);
    hosts.push_back(attempt.login.host);
  }
  for (int i = 0; i < 2; ++i) hosts.push_back(search.after_failure({}).login.host);
  EXPECT_THAT(hosts, ElementsAre("away", "away", "away", "home", "away", "home", "away"));
}

TEST(Backlog, CatchesUpWithinTheLimits) {
  v1::Welcome limits;
  limits.set_max_waiting_requests(17);
  limits.set_max_waiting_edits(2);
  Backlog backlog;
  for (const auto& each : {request::join(), request::view({}, 0)}) {
    backlog.add(each, {});
    backlog.remember(backlog.take(backlog.last_number()).request(), joined().reply());
  }
  for (const auto& each : {request::chunk({}), an_edit(), an_edit(), an_edit(), an_edit()}) {
    backlog.add(each, {});
  }
  backlog.rewind(v1::ROLE_BUILDER);
  std::vector<std::vector<uint64_t>> rounds;
  while (!backlog.has_caught_up()) {
    std::vector<uint64_t>& round = rounds.emplace_back();
    while (const auto* sent = backlog.next_within(limits))
      round.push_back(sent->request().number());
    for (const uint64_t number : round) backlog.take(number);
  }
  EXPECT_EQ(rounds, (decltype(rounds){{1}, {2}, {3, 4}, {5, 6}, {7}}));
}

}  // namespace
}  // namespace busbar::client

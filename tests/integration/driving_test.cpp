// A game's backend that drives machines over the protocol.

#include <boost/asio/io_context.hpp>
#include <csignal>
#include <map>

#include "common/wire.hpp"
#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using client::Client;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr Position generator{0, 0, 0};
constexpr Position first_furnace{1, 0, 1};
constexpr Position second_furnace{2, 0, 1};

// It has no view, and knows the flows only from its subscription.
struct DrivingBackend : testing::Test {
  TemporaryFolder data;
  std::optional<Server> server{std::in_place, data, std::vector<std::string>{"--frozen"}};
  std::map<Position, Amount> flows;
  std::vector<v1::Flows> heard;
  Client backend = join("game", v1::ROLE_BACKEND);

  Client join(const std::string& name, v1::Role role) {
    server->command("account set " + name + (role == v1::ROLE_BACKEND ? " backend" : " builder"));
    const client::Login login{.port = server->port(),
                              .name = name,
                              .token = server->command("token create " + name).at("token")};
    Client client = must(Client::connect(
        login, {.on_message = std::bind_front(&DrivingBackend::hear, this)}, patience));
    must(client.call(request::join()));
    return client;
  }

  void hear(const v1::ServerMessage& message) {
    if (!message.has_flows()) return;
    const v1::Flows& news = heard.emplace_back(message.flows());
    if (news.complete()) flows.clear();
    for (int i = 0; i < news.amounts_size(); ++i) {
      flows[{news.positions(3 * i), news.positions(3 * i + 1), news.positions(3 * i + 2)}] =
          news.amounts(i);
    }
  }

  void SetUp() override {
    must(backend.edit(edit::pin({{0, 0}})));
    must(backend.edit(edit::place(generator, "generator")));
    must(backend.edit(edit::fill({{1, 0, 0}, {2, 0, 0}}, "switch")));
    must(backend.edit(edit::fill({first_furnace, second_furnace}, "furnace")));
    must(backend.call(request::subscribe_to_flows()));
  }

  void TearDown() override { server->stop(); }

  static v1::Edit paces(Amount first, Amount second) {
    return edit::drive({{first_furnace, v1::Drive::FIGURE_PACE, first},
                        {second_furnace, v1::Drive::FIGURE_PACE, second}});
  }
};

TEST_F(DrivingBackend, HasTheFlowsOfAStepBeforeItsReply) {
  EXPECT_TRUE(heard.at(0).complete());
  EXPECT_EQ(must(backend.edit(paces(150 * unit, 50 * unit))).changed(), 2);
  EXPECT_EQ(must(backend.call(request::step(1))).tick(), 1);
  EXPECT_THAT(flows, ElementsAre(Pair(generator, 100 * unit), Pair(first_furnace, -75 * unit),
                                 Pair(second_furnace, -25 * unit)));

  heard.clear();
  EXPECT_EQ(must(backend.call(request::step(50))).tick(), 50);
  EXPECT_EQ(must(backend.call(request::step(50))).tick(), 50);
  EXPECT_THAT(heard, IsEmpty());
}

TEST_F(DrivingBackend, NeedNotWaitBetweenItsDrivesAndSteps) {
  boost::asio::io_context io;
  client::Connection eager(io, {.port = server->port(), .name = "eager"});
  eager.send(request::join());
  for (Tick tick = 1; tick <= 10; ++tick) {
    eager.send(request::edits({paces(tick * unit, 0)}));
    eager.send(request::step(tick));
  }
  std::string total;
  eager.send(request::block(first_furnace, "total"), [&](const v1::Reply& reply) {
    total = reply.block().properties(0).value();
    io.stop();
  });
  io.run_for(patience);
  EXPECT_EQ(total, "55.000");
}

TEST_F(DrivingBackend, LeavesNoHistoryAndNothingToUndoByDriving) {
  must(backend.edit(paces(1, 2)));
  EXPECT_EQ(must(backend.call(request::changes(first_furnace))).changes().changes_size(), 1);
  must(backend.edit(edit::undo()));
  EXPECT_EQ(server->command("get 1 0 1 block"), "air");
}

TEST_F(DrivingBackend, IsToldWhichMachinesAreMissing) {
  const v1::EditResult result =
      must(backend.edit(edit::drive({{generator, v1::Drive::FIGURE_BUDGET, 5},
                                     {generator, v1::Drive::FIGURE_CAPACITY, 5},
                                     {{900, 0, 0}, v1::Drive::FIGURE_PACE, 5}})));
  EXPECT_EQ(result.changed(), 1);
  EXPECT_EQ(result.skipped(), 2);
  EXPECT_EQ(decode(result.skipped_at(1)), (Position{900, 0, 0}));
}

TEST_F(DrivingBackend, ChangesNothingByBadInput) {
  const nlohmann::json before = server->command("hash");
  EXPECT_THAT(refusal(backend.edit(paces(1, -2))).message, HasSubstr("pace must be from 0"));
  v1::Edit uneven = paces(1, 2);
  uneven.mutable_drive()->add_values(3);
  EXPECT_EQ(refusal(backend.edit(uneven)).code, ErrorCode::invalid);
  EXPECT_EQ(refusal(backend.edit(edit::pin({{5, 5}, {INT32_MAX, 0}}))).code,
            ErrorCode::outside_world);
  EXPECT_EQ(refusal(backend.edit(edit::pin(std::vector<ChunkPos>(4097)))).code,
            ErrorCode::too_large);
  EXPECT_THAT(refusal(backend.call(request::step(72'001))).message, HasSubstr("tick 72000"));
  EXPECT_EQ(server->command("hash"), before);

  server->command("tick unfreeze");
  EXPECT_THAT(refusal(backend.call(request::step(70'000))).message, HasSubstr("frozen"));
}

TEST_F(DrivingBackend, IsTheLeastRoleForAllOfIt) {
  Client builder = join("ada", v1::ROLE_BUILDER);
  must(builder.call(request::view({0, 0}, 0)));
  for (const v1::Edit& each : {paces(1, 2), edit::pin({{0, 0}}), edit::unpin({{0, 0}})})
    EXPECT_EQ(refusal(builder.edit(each)).code, ErrorCode::not_allowed);
  for (const v1::Request& each : {request::step(1), request::subscribe_to_flows()})
    EXPECT_EQ(refusal(builder.call(each)).code, ErrorCode::not_allowed);
}

TEST_F(DrivingBackend, StopsItsMachinesByUnpinningTheirChunk) {
  must(backend.call(request::step(1)));
  must(backend.edit(edit::unpin({{0, 0}})));
  must(backend.call(request::step(9)));
  must(backend.edit(edit::pin({{0, 0}, {0, 0}})));
  must(backend.call(request::step(10)));
  EXPECT_EQ(server->command("get 1 0 1 total"), "80.000");
  EXPECT_EQ(flows.at(first_furnace), -40 * unit);
}

TEST_F(DrivingBackend, GoesOnByItselfAfterTheServerWasKilled) {
  must(backend.edit(paces(7 * unit, 0)));
  must(backend.call(request::step(3)));
  const std::vector<std::string> flags{"--frozen", "--port", std::to_string(server->port())};
  server->process().signal(SIGKILL);
  server->process().await_exit();
  server.emplace(data, flags);

  heard.clear();
  must(backend.call(request::step(4)));
  EXPECT_TRUE(heard.at(0).complete());
  EXPECT_EQ(flows.at(first_furnace), -7 * unit);
  EXPECT_EQ(server->command("get 1 0 1 total"), "28.000");
}

}  // namespace
}  // namespace busbar::test

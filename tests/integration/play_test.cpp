// What players see of each other and of the world.

#include "tests/integration/fixture.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using testing::HasSubstr;
using testing::IsEmpty;

using Play = WithServer;

bool is_lit(const Player& player) {
  const std::optional<client::Machine> lamp = player.mirror().machine_at(far_machine);
  return lamp && lamp->efficiency == unit;
}

TEST_F(Play, TwoPlayersSeeEachOthersEditsAndThePowerFlow) {
  Player alice(server, "alice");
  Player bob(server, "bob");
  alice.edit(power_line_to("lamp"));
  bob.await([&] { return is_lit(bob); });
  const client::Network whole = bob.mirror().network_at(last_wire).value();
  EXPECT_EQ(whole.size, 20);
  EXPECT_TRUE(whole.flow > 0);
  EXPECT_EQ(bob.mirror().network_at(first_wire).value().id, whole.id);

  bob.edit({edit::remove(middle_wire)});
  alice.await([&] { return alice.mirror().networks().size() == 2; });
  EXPECT_EQ(alice.mirror().block_at(middle_wire).type, air);
  EXPECT_EQ(alice.mirror().network_at(first_wire).value().size, 10);
  EXPECT_EQ(alice.mirror().network_at(last_wire).value().size, 9);

  // The lamp goes out once the pool that it was left with is empty.
  server.command("set 9 0 0 stored 0");
  alice.await([&] { return !is_lit(alice); });
  alice.edit({edit::place(middle_wire, "wire")});
  bob.catch_up();
  bob.await([&] { return is_lit(bob); });
  EXPECT_THAT(alice.mismatches(), IsEmpty());
  EXPECT_THAT(bob.mismatches(), IsEmpty());
}

TEST_F(Play, ALateJoinersMirrorEqualsTheOthers) {
  Player alice(server, "alice");
  Player bob(server, "bob");
  alice.edit(power_line_to("battery"));
  bob.edit({edit::place({0, 1, 0}, "wire"), edit::place({0, 2, 0}, "lamp", {{"load", "2.5"}})});
  alice.edit({edit::remove({5, 0, 0}), edit::set({-5, 0, 0}, {"up", "off"})});
  bob.edit({edit::place({5, 0, 0}, "wire"), edit::insert(far_machine, {.amount = 7 * unit})});
  server.command("fill 3 14 14 5 17 17 wire");
  server.command("tick freeze");

  Player late(server, "late");
  EXPECT_EQ(late.mirror().networks().size(), 2);
  for (Player* early : {&alice, &bob}) {
    early->catch_up();
    EXPECT_THAT(late.mirror().compare(early->mirror()), IsEmpty());
  }
}

TEST_F(Play, ASteadyFactorySendsNoDeltasWhileItsBatteryCharges) {
  Player alice(server, "alice");
  alice.edit(power_line_to("battery_bank"));
  server.command("setblock 0 1 0 lamp");
  server.command("tick freeze");
  server.command("tick step 10");
  alice.catch_up();
  const auto charge = [&] {
    const client::Machine battery = alice.mirror().machine_at(far_machine).value();
    return battery.ports.at(0).stored.at(alice.mirror().tick());
  };
  const Wide charge_before = charge();
  const size_t deltas_before = alice.deltas();

  server.command("tick step 100");
  server.command("tick unfreeze");
  for (int tick = 0; tick < 5; ++tick) alice.catch_up();
  server.command("tick freeze");
  alice.catch_up();

  EXPECT_EQ(alice.deltas(), deltas_before);
  EXPECT_TRUE(charge() > charge_before);
  EXPECT_EQ(server.command("get 10 0 0 stored"), format_amount(charge()));
}

TEST_F(Play, ARefusedRequestLeavesTheConnectionOpen) {
  Player alice(server, "alice");
  client::Client& client = alice.client();
  alice.edit({edit::place(middle_wire, "wire")});
  EXPECT_EQ(refusal(client.edit(edit::place(middle_wire, "lamp"))).code, ErrorCode::occupied);
  EXPECT_EQ(refusal(client.edit(edit::remove({0, 32768, 0}))).code, ErrorCode::outside_world);
  EXPECT_THAT(refusal(client.edit(edit::place({}, "wrie"))).message, HasSubstr("'wire'"));
  EXPECT_EQ(refusal(client.call(request::join("nowhere"))).code, ErrorCode::not_found);
  EXPECT_EQ(refusal(client.call({})).code, ErrorCode::unsupported);
  EXPECT_TRUE(client.call(request::ping()));
}

TEST_F(Play, WorldsAreApart) {
  server.command("world create moon");
  Player alice(server, "alice");
  Player bob(server, "bob", "moon");
  alice.edit({edit::place({1, 0, 0}, "wire")});
  bob.edit({edit::place({2, 0, 0}, "wire")});
  alice.catch_up();
  EXPECT_EQ(alice.mirror().block_at({2, 0, 0}).type, air);
  EXPECT_EQ(bob.mirror().block_at({1, 0, 0}).type, air);

  server.command("world unload moon");
  EXPECT_THAT(bob.await_disconnect().message, HasSubstr("unload"));
  server.command("world load moon");
  must(alice.client().call(request::join("moon")));
  alice.catch_up();
  EXPECT_EQ(alice.mirror().world(), "moon");
  EXPECT_EQ(alice.mirror().block_at({1, 0, 0}).type, air);
  EXPECT_NE(alice.mirror().block_at({2, 0, 0}).type, air);
}

}  // namespace
}  // namespace busbar::test

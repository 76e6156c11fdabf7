#include "tests/cluster/scribe.hpp"

#include <gtest/gtest.h>

#include "tests/integration/player.hpp"

namespace busbar::test {

Scribe::Scribe(const Cluster& cluster, size_t first_node, int32_t row) : row_(row) {
  thread_ = std::jthread([this, &cluster, first_node](const std::stop_token& stopped) {
    for (size_t turn = first_node; !stopped.stop_requested(); ++turn) {
      if (!write(stopped, cluster.port(turn % Cluster::size)))
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  });
  await_more_edits(1);
}

Position Scribe::wire(size_t number) const {
  const auto index = static_cast<int32_t>(number);
  return {index % 16, 100 * row_ + index / 256, index / 16 % 16};
}

Result<> Scribe::write(const std::stop_token& stopped, uint16_t port) {
  namespace edit = client::edit;
  // After a break it goes on to the next node, which the library would not do.
  const client::Login login{.port = port,
                            .name = "scribe",
                            .redirect_patience = std::chrono::seconds(5),
                            .reconnect_patience = {}};
  client::Client client = TRY(client::Client::connect(login, {}, patience));
  TRY(client.call(client::request::join()));
  TRY(client.call(client::request::view({0, 0}, 1)));
  ++connections_;
  if (!client.mirror().machine_at(counter()))
    TRY(client.edit(edit::place(counter(), "battery_bank")));
  while (!stopped.stop_requested()) {
    const Position next = wire(acknowledged_.size());
    acknowledged_.push_back(false);
    const v1::Reply reply = TRY(client.call(client::request::edits(
        {edit::place(next, "wire"), edit::insert(counter(), {.amount = unit})})));
    for (const v1::EditResult& result : reply.edits().results())
      EXPECT_EQ(result.error().message(), "") << "at " << to_string(next);
    acknowledged_.back() = true;
    ++edits_;
  }
  return {};
}

void Scribe::await_more_edits(size_t count) const {
  const size_t goal = edits_ + count;
  await_that("more edits are acknowledged", [&] { return edits_ >= goal; });
}

void Scribe::expect_all_at(const Server& owner) {
  thread_ = {};
  const Player reader(owner, "reader");
  const client::Mirror& mirror = reader.mirror();
  Amount ran = 0;
  for (size_t number = 0; number < acknowledged_.size(); ++number) {
    const bool is_there = mirror.block_at(wire(number)).type != air;
    EXPECT_TRUE(is_there || !acknowledged_[number]) << "the edit " << number << " is lost";
    ran += is_there ? unit : 0;
  }
  EXPECT_EQ(format_amount(mirror.machine_at(counter()).value().ports[0].stored.at(mirror.tick())),
            format_amount(ran));
}

Bots::Bots(const Server& entrance, int seconds)
    : process_({program("busbar-bot"), "--port", std::to_string(entrance.port()), "--json",
                "--bots", "5", "--edit-rate", "10", "--check-rate", "2", "--seconds",
                std::to_string(seconds)}) {
  process_.await_log("bots play for");
}

nlohmann::json Bots::await_report() {
  if (process_.await_exit() != 0) throw std::runtime_error(process_.output() + process_.log());
  return nlohmann::json::parse(process_.output());
}

}  // namespace busbar::test

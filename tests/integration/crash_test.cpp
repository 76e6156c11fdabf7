// Kills a server again and again while clients edit. BUSBAR_CRASH_ROUNDS=N sets how often, and
// BUSBAR_SEED=N the edits and the moments.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <deque>
#include <fstream>
#include <map>
#include <random>
#include <semaphore>
#include <thread>

#include "common/wire.hpp"
#include "tests/integration/player.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::test {
namespace {

namespace edit = client::edit;
namespace request = client::request;

using Replies = std::counting_semaphore<>;

// A client that outlasts its connections. It builds on a strip of its own across three chunks, and
// each of its requests also inserts 1 into a battery that stands alone, which so counts them.
class Builder {
 public:
  Builder(int index, uint64_t seed) : index_(index), random_(seed + index) {}

  // Sends again what was never answered, under the same numbers.
  void rejoin(const Server& server) {
    socket_.emplace(server);
    v1::ClientMessage greeting;
    greeting.mutable_hello()->set_version(protocol_version);
    greeting.mutable_hello()->set_name(fmt::format("builder{}", index_));
    greeting.mutable_hello()->set_client_id("always the same");
    send(greeting);
    v1::Request join = request::join();
    join.set_number(1);
    send(join);
    EXPECT_TRUE(next_reply().has_joined());

    if (last_number_ == 1) unanswered_.push_back(numbered(request::edits({first_edit()})));
    std::erase_if(unanswered_, [](const v1::Request& each) { return each.has_view(); });
    for (const v1::Request& each : unanswered_) send(each);
    while (!unanswered_.empty()) take_reply();
  }

  void expect_every_edit_once() {
    for (const auto& [position, type] : blocks_) send(numbered(request::block(position, "block")));
    send(numbered(request::block(counter(), "stored")));
    for (const auto& [position, type] : blocks_) {
      EXPECT_EQ(next_value(), type) << "at " << to_string(position);
    }
    EXPECT_EQ(next_value(), format_amount(inserted_));
  }

  void work_until_cut_off(Replies& replies) {
    try {
      for (;; replies.release()) {
        while (unanswered_.size() < 8) send(unanswered_.emplace_back(numbered(any_request())));
        take_reply();
      }
    } catch (const std::runtime_error&) {
      socket_.reset();
    }
  }

  [[nodiscard]] Amount inserted() const { return inserted_; }
  [[nodiscard]] int repeated() const { return repeated_; }

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }
  [[nodiscard]] Position counter() const { return {0, 40, index_ * 16}; }
  [[nodiscard]] v1::Edit first_edit() const { return edit::place(counter(), "battery_bank"); }

  v1::Request any_request() {
    if (below(8) == 0) return request::view({below(7) - 3, index_ + below(3) - 1}, 1);
    constexpr std::array types{"wire", "wire", "wire", "wire", "generator", "furnace", "battery"};
    std::vector edits{edit::insert(counter(), {.amount = unit})};
    for (int count = below(6); count > 0; --count) {
      const Position position{below(24) - 4, 15 + below(2), index_ * 16 + below(2)};
      edits.push_back(below(5) == 0 ? edit::remove(position)
                                    : edit::replace(position, types[below(types.size())]));
    }
    v1::Request edits_request = request::edits(std::move(edits));
    edits_request.mutable_edits()->set_seen(last_answered_);
    return edits_request;
  }

  void take_reply() {
    const v1::Reply reply = next_reply();
    const v1::Request asked = std::move(unanswered_.front());
    unanswered_.pop_front();
    EXPECT_EQ(reply.number(), asked.number());
    EXPECT_EQ(reply.error().message(), "");
    EXPECT_EQ(reply.edits().results_size(), asked.edits().edits_size());
    last_answered_ = asked.number();
    repeated_ += reply.edits().repeated() ? 1 : 0;
    for (const v1::EditResult& result : reply.edits().results()) {
      EXPECT_EQ(result.error().message(), "");
    }
    for (const v1::Edit& each : asked.edits().edits()) {
      inserted_ += each.insert().amount();
      if (each.has_place()) blocks_[decode(each.position())] = each.place().type();
      if (each.has_remove()) blocks_[decode(each.position())] = "air";
    }
  }

  v1::Request numbered(v1::Request request) {
    request.set_number(++last_number_);
    return request;
  }

  void send(const v1::ClientMessage& message) {
    std::string frame;
    append_frame(frame, message);
    socket_->send(frame);
  }

  void send(const v1::Request& request) {
    v1::ClientMessage message;
    *message.mutable_request() = request;
    send(message);
  }

  v1::Reply next_reply() {
    for (;;) {
      const v1::ServerMessage message = socket_->receive();
      EXPECT_FALSE(message.has_disconnect()) << message.disconnect().message();
      if (message.has_reply()) return message.reply();
    }
  }

  std::string next_value() {
    const v1::Reply reply = next_reply();
    return reply.has_block() ? reply.block().properties(0).value() : reply.error().message();
  }

  int index_;
  std::mt19937_64 random_;
  std::optional<RawSocket> socket_;
  uint64_t last_number_ = 1;  // That of each connection's join.
  uint64_t last_answered_ = 0;
  std::deque<v1::Request> unanswered_;

  std::map<Position, std::string> blocks_;
  Amount inserted_ = 0;
  int repeated_ = 0;
};

int setting(const char* variable, int otherwise) {
  if (const char* text = secure_getenv(variable)) return std::stoi(text);
  return otherwise;
}

void kill_under_load(Server& server, std::deque<Builder>& builders, std::mt19937_64& random) {
  Replies replies(0);
  std::vector<std::jthread> threads;
  threads.reserve(builders.size());
  for (Builder& builder : builders) {
    threads.emplace_back([&] { builder.work_until_cut_off(replies); });
  }
  // Now and then long enough for an autosave.
  for (auto left = random() % (random() % 4 == 0 ? 800 : 100); left > 0; --left) {
    if (!replies.try_acquire_for(patience)) {
      ADD_FAILURE() << "the replies have stopped";
      break;
    }
  }
  // Replies come as a tick's commit ends. These sleeps move the kill to any other moment.
  std::this_thread::sleep_for(std::chrono::microseconds(random() % 50'000));
  if (random() % 2 == 0) {
    server.process().write("save-all\nsave-all\nsave-all\n");
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
  }
  server.process().signal(SIGKILL);
  EXPECT_EQ(server.process().await_exit(), 128 + SIGKILL);
}

TEST(Crash, LosesNoAcknowledgedEditAndAppliesNoneTwice) {
  const int rounds = setting("BUSBAR_CRASH_ROUNDS", 5);
  const int seed = setting("BUSBAR_SEED", 1);
  const TemporaryFolder data;
  const std::filesystem::path config = data.path() / "busbar.toml";
  std::ofstream(config) << "autosave_seconds = 1\nguest_role = 'backend'\n";
  std::mt19937_64 random(seed);
  std::deque<Builder> builders;
  for (int index = 0; index < 4; ++index) builders.emplace_back(index, seed);

  for (int round = 0; round <= rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(fmt::format("BUSBAR_SEED={}, after {} kills", seed, round));
    Server server(data, {"--config", config});
    Amount inserted = 0;
    for (Builder& builder : builders) {
      builder.rejoin(server);
      builder.expect_every_edit_once();
      inserted += builder.inserted();
    }
    EXPECT_EQ(server.command("audit")["energy"]["inserted"], format_amount(inserted));
    EXPECT_THAT(server.process().log(), testing::Not(testing::HasSubstr("is lost")));
    round < rounds ? kill_under_load(server, builders, random) : server.stop();
  }
  EXPECT_EQ(Process({program("busbar"), "check", data.path()}).await_exit(), 0);
  for (const Builder& builder : builders) {
    fmt::print("{} requests, {} of them answered as repeated\n", builder.inserted() / unit,
               builder.repeated());
  }
}

// A game that moves energy in and out, with thousands of requests unanswered, and keeps its own
// books from the replies alone.
class Trader {
 public:
  explicit Trader(uint64_t seed) : random_(seed) {}

  void connect(const Server& server) {
    socket_.emplace(server);
    std::string frames =
        lasting_hello_frame("trader", "the same") + request_frame(1, request::join());
    for (const Open& open : unanswered_) frames += open.frame;
    socket_->send(frames);
    socket_->await_reply(1);
  }

  // Most batteries soon reach their rate for the tick, and one in five is not there.
  void send_up_to(size_t in_flight) {
    std::string frames;
    while (unanswered_.size() < in_flight) {
      const Position battery{static_cast<int32_t>(random_() % 10), 0, 0};
      const edit::Transfer transfer{.amount = static_cast<Amount>(random_() % (100 * unit))};
      const bool inward = random_() % 2 == 0;
      v1::Request edits = request::edits(
          {inward ? edit::insert(battery, transfer) : edit::extract(battery, transfer)});
      edits.mutable_edits()->set_seen(last_answered_);
      frames +=
          unanswered_.emplace_back(request_frame(++last_number_, std::move(edits)), inward).frame;
    }
    socket_->send(frames);
  }

  void read_until_only(size_t left) {
    for (; unanswered_.size() > left; unanswered_.pop_front()) {
      const v1::Reply reply = socket_->await_reply(++last_answered_);
      ASSERT_EQ(reply.edits().results_size(), 1) << reply.error().message();
      const v1::EditResult& result = reply.edits().results(0);
      (unanswered_.front().inward ? books.inserted : books.extracted) += result.moved();
      books.without_effect += result.moved() == 0 ? 1 : 0;
      books.repeated += reply.edits().repeated() ? 1 : 0;
    }
  }

  [[nodiscard]] uint64_t requests() const { return last_number_ - 1; }

  struct Books {
    Wide inserted = 0;
    Wide extracted = 0;
    int without_effect = 0;
    int repeated = 0;
  } books;

 private:
  struct Open {
    std::string frame;
    bool inward = false;
  };

  std::mt19937_64 random_;
  std::optional<RawSocket> socket_;
  uint64_t last_number_ = 1;
  uint64_t last_answered_ = 1;
  std::deque<Open> unanswered_;
};

TEST(Crash, LeavesAGamesOwnBooksEqualToTheAudit) {
  const int rounds = setting("BUSBAR_CRASH_ROUNDS", 3);
  const int seed = setting("BUSBAR_SEED", 1);
  const TemporaryFolder data;
  std::mt19937_64 random(seed);
  Trader trader(seed);
  for (int round = 0; round <= rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(fmt::format("BUSBAR_SEED={}, after {} kills", seed, round));
    Server server(data, configured(data, "guest_role = 'backend'\nlimits.journal_effects = 30000"));
    if (round == 0) server.command("fill 0 0 0 7 0 0 battery_bank");
    trader.connect(server);
    trader.read_until_only(0);
    const nlohmann::json audit = server.command("audit")["energy"];
    EXPECT_EQ(audit["inserted"], format_amount(trader.books.inserted));
    EXPECT_EQ(audit["extracted"], format_amount(trader.books.extracted));

    for (int drops = 0; drops < 2; ++drops) {
      trader.send_up_to(10'000);
      trader.read_until_only(random() % 10'000);
      trader.connect(server);
    }
    trader.send_up_to(10'000);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 150'000));
    server.process().signal(SIGKILL);
    server.process().await_exit();
  }
  EXPECT_GT(trader.books.without_effect, 0);
  EXPECT_GT(trader.books.repeated, 0);
  fmt::print("{} requests, {} of them without effect, and {} answered as repeated\n",
             trader.requests(), trader.books.without_effect, trader.books.repeated);
}

}  // namespace
}  // namespace busbar::test

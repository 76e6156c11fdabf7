#include "tests/bench/server/abusers.hpp"

#include <utility>  // Asio needs it first.

#include <fmt/core.h>
#include <boost/asio/io_context.hpp>

#include <thread>

#include "tests/integration/player.hpp"
#include "tests/integration/raw_socket.hpp"

namespace busbar::bench {
namespace {

namespace edit = client::edit;
namespace request = client::request;
using Edits = std::vector<v1::Edit>;
using Stop = std::stop_token;

class Builder {
 public:
  Builder(const test::Server& server, const std::string& name, const Stop& stop)
      : stop_(stop), connection_(io_, {.port = server.port(), .name = name}) {
    ask(request::join());
  }

  [[nodiscard]] bool plays() const { return !stop_.stop_requested() && !connection_.closed(); }

  // It waits for the reply, which may be a long time, and tells whether that was no error.
  bool ask(v1::Request request) {
    const auto outcome = std::make_shared<std::optional<bool>>();
    connection_.send(std::move(request),
                     [outcome](const v1::Reply& reply) { *outcome = !reply.has_error(); });
    while (plays() && !*outcome) io_.run_one_for(std::chrono::milliseconds(200));
    return outcome->value_or(false);
  }

  void view(Position centre, uint32_t radius) {
    while (plays() && !ask(request::view(chunk_of(centre), radius))) {
    }
  }
  void edit(Edits edits) { ask(request::edits(std::move(edits))); }
  void stay() {
    while (plays()) io_.run_one_for(std::chrono::milliseconds(200));
  }

  // Two triggers that switch a block on and off for ever.
  void blink(Position block) {
    const auto rule = [&](bool from) {
      return fmt::format("when {0} enabled = {1} do set {0} enabled {2}", to_string(block), from,
                         !from);
    };
    edit({edit::add_trigger("off", rule(true)), edit::add_trigger("on", rule(false))});
  }

  // A box of 32 by 8 by 32 lamps, in which no two of a brick are alike, as the blueprint "mixed".
  void copy_mixed_lamps(Position low) {
    for (int y = 0; y < 8; ++y) {
      Edits layer;
      for (int i = 0; i < 1024; ++i)
        layer.push_back(edit::place(low + Position{i / 32, y, i % 32}, "lamp",
                                    {{"priority", std::to_string((i + 4 * y) % 997)}}));
      edit(std::move(layer));
    }
    edit({edit::copy(low, low + Position{31, 7, 31}, "mixed")});
  }

 private:
  Stop stop_;
  boost::asio::io_context io_{1};
  client::Connection connection_;
};

void flood_history(const test::Server& server, const std::string& name, const Stop& stop) {
  constexpr Position home{1000, 0, 0};
  Builder builder(server, name, stop);
  builder.view(home, 3);
  builder.copy_mixed_lamps(home);
  while (builder.plays()) builder.edit({edit::paste("mixed", home, {.replace = true})});
}

void load_chunks_by_trigger(const test::Server& server, const std::string& name, const Stop& stop) {
  constexpr Position home{2000, 0, 0};
  constexpr Position far{2096, 0, 0};
  Builder builder(server, name, stop);
  builder.view(home, 8);
  builder.edit({edit::place(home, "lamp")});
  builder.edit({edit::fill({far, far + Position{15, 30, 15}}, "lamp")});
  for (int i = 0; i < 250; ++i) {
    builder.edit({edit::add_trigger(fmt::format("t{}", i),
                                    fmt::format("when {} enabled = true do set {} priority {}",
                                                to_string(home), to_string(far), i))});
  }
  builder.view(home, 0);
  builder.blink(home);
  builder.stay();
}

void blink_in_a_checkerboard(const test::Server& server, const std::string& name,
                             const Stop& stop) {
  constexpr Position corner{2880, 0, -120};
  constexpr int side = 240;
  Builder builder(server, name, stop);
  builder.view(corner + Position{side / 2, 0, side / 2}, 8);
  for (int x = 0; x < side; x += 4) {
    Edits rows;
    for (int i = 0; i < 4 * side; ++i) {
      const Position at{x + i / side, 0, i % side};
      const char* wire = (at.x + at.z) % 2 == 0 ? "wire" : "heavy_wire";
      const char* machine = at.z % 16 == 2 ? "generator" : "furnace";
      rows.push_back(edit::place(corner + at, at.x % 4 == 2 && at.z % 4 == 2 ? machine : wire));
    }
    builder.edit(std::move(rows));
  }
  builder.blink(corner + Position{side / 2, 0, side / 2});
  builder.stay();
}

void test_long_conditions(const test::Server& server, const std::string& name, const Stop& stop) {
  Builder builder(server, name, stop);
  builder.view({}, 1);
  builder.edit({edit::place({}, "lamp")});
  std::string rule = "when 0 0 0 enabled = true";
  for (int i = 1; i < 32; ++i) rule += " and 0 0 0 priority > 0";
  for (int i = 0; i < 254; ++i) builder.edit({edit::add_trigger(fmt::format("t{}", i), rule)});
  builder.blink({});
  builder.stay();
}

void fill_a_view(const test::Server& server, const std::string& name, const Stop& stop) {
  constexpr Position home{4000, 0, 0};
  Builder builder(server, name, stop);
  builder.view(home, 8);
  for (int i = 0; builder.plays(); ++i) {
    const Position low = home + Position{i % 4 * 32, i / 4 % 200 * 8, 0};
    builder.edit({edit::fill({low, low + Position{31, 7, 31}}, "lamp")});
  }
}

void mark_new_chunks(const test::Server& server, const std::string& name, const Stop& stop) {
  Builder builder(server, name, stop);
  for (int32_t x = 10'000; builder.plays(); x += 17 * 16) {
    builder.view({x, 0, 0}, 8);
    Edits stones;
    for (int i = 0; i < 17 * 17; ++i)
      stones.push_back(edit::place({x + (i / 17 - 8) * 16, 0, (i % 17 - 8) * 16}, "stone"));
    builder.edit(std::move(stones));
  }
}

template <int32_t z>
void keep_blueprints(const test::Server& server, const std::string& name, const Stop& stop) {
  constexpr Position home{5000, 0, z};
  Builder builder(server, name, stop);
  builder.view(home, 3);
  builder.copy_mixed_lamps(home);
  for (int i = 0; builder.plays(); ++i)
    builder.edit({edit::copy(home, home + Position{31, 7, 31}, fmt::format("b{}", i % 64))});
}

void hop_between_views(const test::Server& server, const std::string& name, const Stop& stop) {
  Builder builder(server, name, stop);
  while (builder.plays()) {
    for (const int32_t x : {1000, 2000, 4000}) builder.view({x, 0, 0}, 8);
  }
}

void ask_why(const test::Server& server, const std::string& name, const Stop& stop) {
  Builder builder(server, name, stop);
  builder.view({3000, 0, 0}, 1);
  while (builder.plays()) builder.ask(request::why({3002, 0, 2}));
}

// Each connection leaves a receipt with a thousand errors in it, under a new client id.
void leave_receipts(const test::Server& server, const std::string& name, const Stop& stop) {
  while (!stop.stop_requested())
    Builder(server, name, stop).edit(Edits(1024, edit::remove({9999, 0, 0})));
}

void stop_reading(const test::Server& server, const std::string& name, const Stop& stop) {
  const test::RawSocket socket(server);
  socket.send(test::hello_frame(name) + test::request_frame(1, request::join()) +
              test::request_frame(2, request::view(chunk_of({4000, 0, 0}), 8)));
  for (uint64_t number = 3; !stop.stop_requested(); ++number) {
    socket.send(test::request_frame(number, request::chunk(chunk_of({4000, 0, 0}))));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void undo_and_redo(const test::Server& server, const std::string& name, const Stop& stop) {
  constexpr Position home{6000, 0, 0};
  Builder builder(server, name, stop);
  builder.view(home, 3);
  builder.edit({edit::fill({home, home + Position{31, 7, 31}}, "battery")});
  while (builder.plays()) {
    builder.edit({edit::undo()});
    builder.edit({edit::redo()});
  }
}

}  // namespace

std::span<const Abuser> tinkerers() {
  static constexpr auto all = std::to_array<Abuser>({{"loader", load_chunks_by_trigger},
                                                     {"checkerboard", blink_in_a_checkerboard},
                                                     {"conditions", test_long_conditions}});
  return all;
}

std::span<const Abuser> hoarders() {
  static constexpr auto all = std::to_array<Abuser>({{"history", flood_history},

                                                     {"lamps", fill_a_view},
                                                     {"stones", mark_new_chunks},
                                                     {"blueprints1", keep_blueprints<0>},
                                                     {"blueprints2", keep_blueprints<200>},
                                                     {"blueprints3", keep_blueprints<400>},
                                                     {"blueprints4", keep_blueprints<600>}});
  return all;
}

std::span<const Abuser> pests() {
  static constexpr auto all = std::to_array<Abuser>({{"hopper", hop_between_views},
                                                     {"asker", ask_why},
                                                     {"receipts", leave_receipts},
                                                     {"stalled", stop_reading},
                                                     {"undoer", undo_and_redo}});
  return all;
}

}  // namespace busbar::bench

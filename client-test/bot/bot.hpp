#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "client-test/bot/measures.hpp"
#include "client-test/bot/plot.hpp"
#include "client-test/bot/yard.hpp"
#include "sdk/cpp/connection.hpp"

namespace busbar::bot {

struct Options {
  client::Login login;  // Without a name, each bot has one of its own.
  std::string world;
  uint32_t bots = 10;
  uint32_t seconds = 10;
  double edit_rate = 1;  // These three are for each bot, in a second.
  double move_rate = 0.1;
  double check_rate = 0.2;
  bool crowd = false;  // Their plots are stacked in one spot.
  bool yards = false;  // Each plot has a yard too.
  uint32_t view_radius = 2;
  uint32_t seed = 1;
};

// One simulated player. It keeps no time: the swarm tells it when to act.
class Bot {
 public:
  using Done = std::function<void(const Result<>&)>;

  Bot(boost::asio::io_context& io, const Options& options, uint32_t number, Measures& measures);

  // Joins the world, builds its plot and looks at it. The rest needs this to have succeeded.
  void settle(const Done& done);

  void edit();
  void move();
  void check_one_chunk();

  // Ends after all earlier requests are answered.
  void check_whole_view(const Done& done);

  [[nodiscard]] const client::Connection& connection() const { return connection_; }
  void hang_up(Error reason) { connection_.close(std::move(reason)); }

 private:
  void build(const Done& done);
  v1::Edit next_edit();
  void check(ChunkPos chunk);
  void check_in_batches(std::vector<ChunkPos> chunks, const Done& done);
  [[nodiscard]] bool sees(ChunkPos chunk) const;
  [[nodiscard]] std::vector<ChunkPos> view() const;
  void count_trouble(uint64_t& count, std::string_view what, std::string_view detail) const;

  const Options& options_;
  uint32_t number_;
  Measures& measures_;
  Random random_;
  std::optional<Plot> plot_;
  std::optional<Yard> yard_;
  ChunkPos centre_;  // Of the view that it last asked for.
  uint64_t moves_ = 0;
  client::Connection connection_;
};

}  // namespace busbar::bot

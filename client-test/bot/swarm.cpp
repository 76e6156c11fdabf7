#include "client-test/bot/swarm.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

namespace busbar::bot {
namespace {

using namespace std::chrono_literals;

// Settling and the last check are bursts. This many at a time fit any listen queue.
constexpr uint32_t max_bots_in_a_burst = 100;
constexpr auto patience = 60s;
constexpr Seconds progress_interval = 2s;
constexpr Seconds longest_run_of_sends = 1ms;

// Each bot is a socket, and the usual soft limit is 1,024 files.
Result<> make_room_for(uint32_t bots) {
  constexpr rlim_t other_files = 32;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, bots + other_files);
  if (setrlimit(RLIMIT_NOFILE, &files) == 0) return {};
  return invalid(fmt::format("{} bots need {} open files, and the limit (ulimit -Hn) is {}", bots,
                             files.rlim_cur, files.rlim_max));
}

// Something that the bots do in turn, evenly spread in time.
struct Rota {
  void (Bot::*action)();
  double per_second = 0;  // By all bots together.
  uint64_t turns = 0;

  [[nodiscard]] Seconds next_turn() const {
    return per_second > 0 ? Seconds(static_cast<double>(turns) / per_second) : Seconds::max();
  }
};

class Swarm {
 public:
  Swarm(const Options& options, OnPlay on_play) : options_(options), on_play_(std::move(on_play)) {}

  Result<Report> run() {
    TRY(settle());
    const client::Traffic before = traffic();
    measures_.deltas = 0;
    if (on_play_) on_play_(true);
    const Seconds played = play();
    if (on_play_) on_play_(false);
    const client::Traffic after = traffic();
    // The last check is a burst that no real load would have, so its ticks do not count.
    const TickRate ticks = measures_.ticks;
    const uint64_t deltas = measures_.deltas;
    check();
    measures_.ticks = ticks;
    measures_.deltas = deltas;
    return Report{
        options_.bots,
        played,
        measures_,
        {after.bytes_sent - before.bytes_sent, after.bytes_received - before.bytes_received}};
  }

 private:
  Result<> settle() {
    TRY(burst("joined", [this](uint32_t number, const Bot::Done& done) {
      bots_.emplace_back(io_, options_, number, measures_).settle(done);
    }));
    const Position corner = plot_corner(0, options_.bots, options_.crowd);
    fmt::print(stderr, "{} bots play for {} s, east and south of {}\n", options_.bots,
               options_.seconds, to_string(corner));
    return {};
  }

  Seconds play() {
    std::array rotas{Rota{&Bot::edit, options_.edit_rate * options_.bots},
                     Rota{&Bot::check_one_chunk, options_.check_rate * options_.bots},
                     Rota{&Bot::move, options_.move_rate * options_.bots}};
    const Clock::time_point start = Clock::now();
    const Seconds end(options_.seconds);
    Seconds next_progress = progress_interval;
    Seconds now{};
    for (; now < end && measures_.disconnects < options_.bots; now = Clock::now() - start) {
      if (now >= next_progress) {
        fmt::print(stderr, "{}", format_progress(measures_, now));
        next_progress = now + progress_interval;
      }
      Seconds wake = std::min(end, next_progress);
      for (Rota& rota : rotas) {
        take_turns(rota, now);
        wake = std::min(wake, rota.next_turn());
      }
      // Even when behind, the bots stop to read.
      wake = std::max<Seconds>(wake, Clock::now() - start + longest_run_of_sends);
      io_.run_until(start + std::chrono::duration_cast<Clock::duration>(wake));
    }
    return Clock::now() - start;
  }

  void take_turns(Rota& rota, Seconds now) {
    const auto stop = Clock::now() + longest_run_of_sends;
    while (rota.next_turn() <= now && Clock::now() < stop) {
      Bot& bot = bots_[rota.turns++ % bots_.size()];
      if (!bot.connection().closed()) (bot.*rota.action)();
    }
  }

  void check() {
    const Result<> checked = burst(
        "checked their views",
        [this](uint32_t number, const Bot::Done& done) { bots_[number].check_whole_view(done); });
    if (checked) return;
    for (Bot& bot : bots_) bot.hang_up(checked.error());
    io_.poll();
  }

  // Has each bot do one job, some at a time, until all are done or one fails.
  Result<> burst(std::string_view done_what,
                 const std::function<void(uint32_t number, const Bot::Done&)>& job) {
    struct Progress {
      uint32_t finished = 0;
      Result<> outcome;
      Clock::time_point latest = Clock::now();
    };
    // Jobs outlive a burst that fails.
    const auto progress = std::make_shared<Progress>();
    const Bot::Done done = [progress](const Result<>& outcome) {
      ++progress->finished;
      progress->latest = Clock::now();
      if (progress->outcome) progress->outcome = outcome;
    };
    auto next_report = Clock::now() + progress_interval;
    for (uint32_t started = 0; progress->finished < options_.bots && progress->outcome;) {
      while (started < std::min(options_.bots, progress->finished + max_bots_in_a_burst)) {
        job(started++, done);
      }
      io_.run_one_for(1s);
      if (Clock::now() > progress->latest + patience) {
        return fail(ErrorCode::unavailable,
                    fmt::format("the server did not answer in {} s", patience.count()));
      }
      if (Clock::now() < next_report) continue;
      fmt::print(stderr, "{} of {} bots have {}\n", progress->finished, options_.bots, done_what);
      next_report = Clock::now() + progress_interval;
    }
    return progress->outcome;
  }

  [[nodiscard]] client::Traffic traffic() const {
    client::Traffic sum;
    for (const Bot& bot : bots_) {
      sum.bytes_sent += bot.connection().traffic().bytes_sent;
      sum.bytes_received += bot.connection().traffic().bytes_received;
    }
    return sum;
  }

  const Options& options_;
  OnPlay on_play_;
  Measures measures_;
  boost::asio::io_context io_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_running_{
      io_.get_executor()};
  std::deque<Bot> bots_;  // Their handlers point at them, so they must not move.
};

}  // namespace

Result<Report> run_swarm(const Options& options, OnPlay on_play) {
  if (options.crowd && options.bots > max_crowd)
    return invalid(fmt::format("a crowd has up to {} bots", max_crowd));
  TRY(make_room_for(options.bots));
  return Swarm(options, std::move(on_play)).run();
}

}  // namespace busbar::bot

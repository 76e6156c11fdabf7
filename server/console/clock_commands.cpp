// Commands that drive a world's clock, and that tell how well it keeps time.

#include <fmt/core.h>

#include <cmath>

#include "server/console/registry.hpp"

namespace busbar::console {
namespace {

using host::Done;
using host::HostedWorld;

Answer clock_state(Tick tick, bool frozen) {
  return {tick, fmt::format("tick {}{}", tick, frozen ? ", frozen" : "")};
}

Result<Answer> tick_query(Session& session, Arguments& /*none*/) {
  return session.on_strand([](HostedWorld& hosted, Done<Answer> done) {
    done(clock_state(hosted.world().tick(), hosted.frozen()));
  });
}

template <bool frozen>
Result<Answer> tick_freeze(Session& session, Arguments& /*none*/) {
  return session.on_strand([](HostedWorld& hosted, Done<Answer> done) {
    if (const Result<> admitted = hosted.admits_clock_changes(); !admitted)
      return done(std::unexpected(admitted.error()));
    hosted.freeze(frozen, [done = std::move(done), tick = hosted.world().tick()]() mutable {
      done(clock_state(tick, frozen));
    });
  });
}

template <bool timed>
Result<Answer> tick_step(Session& session, Arguments& arguments) {
  const Tick ticks = arguments.empty() ? 1 : TRY(arguments.integer("N", 0, max_tick));
  const auto start = host::Clock::now();
  return session.on_strand([&](HostedWorld& hosted, Done<Answer> done) {
    hosted.step(ticks, [start, ticks, done = std::move(done)](const Result<Tick>& tick) mutable {
      if (!tick) return done(std::unexpected(tick.error()));
      const std::chrono::duration<double> took = host::Clock::now() - start;
      done(Answer{*tick, timed ? fmt::format("tick {}, after {} ticks in {:.3f} s", *tick, ticks,
                                             took.count())
                               : fmt::format("tick {}", *tick)});
    });
  });
}

double two_decimals(double value) { return std::round(value * 100) / 100; }

Result<Answer> tps(Session& session, Arguments& /*none*/) {
  return session.on_strand([](HostedWorld& hosted, Done<Answer> done) {
    const auto over = [&](int seconds) {
      return two_decimals(
          hosted.meter().ticks_a_second(host::Clock::now(), std::chrono::seconds(seconds)));
    };
    done(Answer{{{"last_5s", over(5)}, {"last_60s", over(60)}, {"frozen", hosted.frozen()}}});
  });
}

Result<Answer> mspt(Session& session, Arguments& /*none*/) {
  return session.on_strand([](HostedWorld& hosted, Done<Answer> done) {
    const host::TickTimes times = hosted.meter().times(host::Clock::now());
    done(Answer{{{"ticks", times.ticks},
                 {"mean", two_decimals(times.mean_ms)},
                 {"median", two_decimals(times.median_ms)},
                 {"p99", two_decimals(times.p99_ms)},
                 {"max", two_decimals(times.max_ms)}}});
  });
}

double rounded_ms(host::Clock::duration time) {
  return static_cast<double>(std::chrono::round<std::chrono::microseconds>(time).count()) / 1000;
}

Result<Answer> profile(Session& session, Arguments& /*none*/) {
  return session.on_strand([](HostedWorld& hosted, Done<Answer> done) {
    const host::TickProfile mean = hosted.meter().profile();
    Json systems = Json::array();
    for (size_t i = 0; i < host::phase_names.size(); ++i) {
      systems.push_back(
          {{"system", host::phase_names[i]}, {"ms", rounded_ms(mean.phases.times[i])}});
    }
    Json islands = Json::array();
    for (const IslandCost& island : mean.islands) {
      islands.push_back({{"at", to_json(island.place)},
                         {"networks", island.networks},
                         {"parties", island.parties},
                         {"ms", rounded_ms(island.time)}});
    }
    Json players = Json::array();
    for (const auto& [player, time, waiting] : hosted.workload().dearest())
      players.push_back({{"name", player}, {"ms", rounded_ms(time)}, {"waiting", waiting}});
    done(Answer{
        {{"ticks", mean.ticks}, {"systems", systems}, {"islands", islands}, {"players", players}}});
  });
}

}  // namespace

void add_clock_commands(Registry& registry) {
  registry.add({"tick query", "", "gives the tick number", tick_query});
  registry.add({"tick freeze", "", "stops the clock; edits still run", tick_freeze<true>});
  registry.add({"tick unfreeze", "", "starts the clock", tick_freeze<false>});
  registry.add({"tick step", "[N]", "runs one tick, or N, at once", tick_step<false>});
  registry.add({"tick sprint", "N", "runs N ticks at once, and times them", tick_step<true>});
  registry.add({"tps", "", "gives the ticks a second", tps});
  registry.add({"mspt", "", "gives the last minute's milliseconds a tick", mspt});
  registry.add(
      {"profile", "", "divides a tick's time by system, by island and by player", profile});
}

}  // namespace busbar::console

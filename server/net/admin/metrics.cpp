#include <prometheus/text_serializer.h>

#include "server/net/admin/site.hpp"

namespace busbar::net {
namespace {

using host::Statistics;
using prometheus::MetricFamily;
using prometheus::MetricType;

using Worlds = std::map<std::string, Statistics>;

Worlds loaded_worlds(const host::Host& host) {
  Worlds worlds;
  for (const auto& [name, hosted, failure] : host.list()) {
    if (hosted) worlds.emplace(name, hosted->statistics());
  }
  return worlds;
}

double in_seconds(host::Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

MetricFamily server_gauge(std::string name, std::string help, size_t value) {
  return {std::move(name),
          std::move(help),
          MetricType::Gauge,
          {{.gauge = {static_cast<double>(value)}}}};
}

MetricFamily world_gauge(std::string name, std::string help, const Worlds& worlds, auto value) {
  MetricFamily family{std::move(name), std::move(help), MetricType::Gauge};
  for (const auto& [world, statistics] : worlds) {
    family.metric.push_back(
        {.label = {{"world", world}}, .gauge = {static_cast<double>(statistics.*value)}});
  }
  return family;
}

MetricFamily world_summary(std::string name, std::string help, const Worlds& worlds,
                           host::Tally Statistics::* tally) {
  MetricFamily family{std::move(name), std::move(help), MetricType::Summary};
  for (const auto& [world, statistics] : worlds) {
    const auto [count, time] = statistics.*tally;
    family.metric.push_back({.label = {{"world", world}}, .summary = {count, in_seconds(time)}});
  }
  return family;
}

MetricFamily phase_times(const Worlds& worlds) {
  MetricFamily family{"busbar_tick_phase_seconds_total", "Time spent in each phase of the tick.",
                      MetricType::Counter};
  for (const auto& [world, statistics] : worlds) {
    for (size_t i = 0; i < host::phase_names.size(); ++i) {
      family.metric.push_back(
          {.label = {{"world", world}, {"phase", std::string(host::phase_names[i])}},
           .counter = {in_seconds(statistics.phases.times[i])}});
    }
  }
  return family;
}

}  // namespace

HttpResponse report_metrics(const host::Host& host, const Traffic& traffic) {
  const Worlds worlds = loaded_worlds(host);
  const std::vector<MetricFamily> families{
      world_summary("busbar_tick_seconds", "Time that ticks took.", worlds, &Statistics::ticks),
      phase_times(worlds),
      world_gauge("busbar_ticks_per_second", "The recent rate of ticks.", worlds,
                  &Statistics::ticks_a_second),
      world_gauge("busbar_loaded_chunks", "Chunks that are loaded.", worlds,
                  &Statistics::loaded_chunks),
      world_gauge("busbar_networks", "Networks in loaded chunks.", worlds, &Statistics::networks),
      world_gauge("busbar_estimated_bytes", "The memory of the world, as its limit counts it.",
                  worlds, &Statistics::estimated_bytes),
      world_gauge("busbar_awake_islands", "Islands that the last tick solved.", worlds,
                  &Statistics::awake_islands),
      world_gauge("busbar_queued_tasks", "Tasks that were waiting when the last tick began.",
                  worlds, &Statistics::queued_tasks),
      world_gauge("busbar_uncommitted_batches", "Batches that are not yet on the disk.", worlds,
                  &Statistics::uncommitted_batches),
      world_gauge("busbar_paused", "1 while the world waits for its disk.", worlds,
                  &Statistics::paused),
      world_summary("busbar_save_seconds", "Time that saves took.", worlds, &Statistics::saves),
      world_summary("busbar_commit_seconds", "Time that commits to the journal took.", worlds,
                    &Statistics::commits),
      server_gauge("busbar_players", "Clients whose hello was accepted.", traffic.players),
      server_gauge("busbar_connections", "Game connections, by TCP and WebSocket.",
                   traffic.connections),
      server_gauge("busbar_send_queue_bytes", "Bytes that wait to be sent to game connections.",
                   traffic.unsent_bytes),
      {"busbar_sent_bytes_total",
       "Bytes of frames for game connections.",
       MetricType::Counter,
       {{.counter = {static_cast<double>(traffic.sent_bytes)}}}},
  };
  return {HttpStatus::ok, prometheus::TextSerializer().Serialize(families),
          "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace busbar::net

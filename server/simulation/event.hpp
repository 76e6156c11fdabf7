#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "server/simulation/box.hpp"
#include "server/simulation/property.hpp"

namespace busbar {

enum class EventType : uint8_t {
  block_placed,
  block_broken,
  area_changed,
  networks_merged,
  network_split,
  shortage_begun,
  shortage_ended,
  storage_full,
  storage_empty,
  budget_spent,
  chunk_loaded,
  chunk_unloaded,
  world_saved,
  player_joined,
  player_left,
  trigger_failed,
  link_added,
  link_removed,
  trigger_fired,  // It goes by the trigger's name.
};

inline constexpr std::array<std::string_view, 18> event_names{
    "block_placed",   "block_broken",   "area_changed", "networks_merged", "network_split",
    "shortage_begun", "shortage_ended", "storage_full", "storage_empty",   "budget_spent",
    "chunk_loaded",   "chunk_unloaded", "world_saved",  "player_joined",   "player_left",
    "trigger_failed", "link_added",     "link_removed"};

// A conduit of a network, and of the other that it merged with or lost.
struct NetworkSource {
  Position conduit;
  std::optional<Position> other;
};

// The world itself, some blocks, a network or a chunk.
using Source = std::variant<std::monostate, Box, NetworkSource, ChunkPos>;

struct Event {
  EventType type = EventType::world_saved;
  Source source;
  std::vector<std::pair<std::string_view, Value>> arguments;
  std::string trigger;  // These two are for the events of a trigger.
  std::string owner;
  Tick tick = 0;

  [[nodiscard]] std::string_view name() const {
    return type == EventType::trigger_fired ? trigger : event_names[static_cast<size_t>(type)];
  }
};

// The events that have yet to be delivered.
struct Events {
  static constexpr size_t capacity = 65'536;

  bool wanted = false;  // With nobody listening, none is made.
  std::vector<Event> raised;
  uint64_t dropped = 0;
};

// The blocks at which it happened, unless it is the world's own.
inline std::optional<Box> place_of(const Event& event) {
  if (const auto* box = std::get_if<Box>(&event.source)) return *box;
  if (const auto* chunk = std::get_if<ChunkPos>(&event.source)) return box_of(*chunk);
  if (const auto* network = std::get_if<NetworkSource>(&event.source)) {
    return Box{network->conduit, network->conduit};
  }
  return std::nullopt;
}

}  // namespace busbar

#pragma once

// The answers to a simulation's questions.

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "common/small_vector.hpp"
#include "server/simulation/chunk_image.hpp"
#include "server/simulation/history.hpp"
#include "server/simulation/trigger.hpp"

namespace busbar {

struct ChunkStatus {
  bool loaded = false;
  bool pinned = false;
  bool on_disk = false;  // It has to be read and delivered before it can be loaded.
  bool damaged = false;  // Reading it has failed.
  std::span<const SectionSlot> sections;  // These two are empty unless it is loaded.
  size_t machines = 0;
};

struct MachineStatus {
  struct Port {
    Amount flow = 0;  // In the last tick: + given, - taken.
    Level level;      // What a storage or a tank holds, or a producer's or a consumer's total.
    Amount capacity = 0;
  };

  Box body;
  TypeId type = air;
  SmallVector<Port, 2> ports;  // Empty while its lowest corner is not loaded.
  MachineSettings settings;
  Amount efficiency = 0;
  std::optional<Level> budget;
};

// What a machine gave of one resource in the last tick, less what it took.
struct MachineFlow {
  Position position;  // Of its lowest corner.
  ResourceId resource = 0;
  Amount flow = 0;
};

struct TriggerStatus {
  TriggerImage image;
  Result<> readable;   // Fails while it waits for a block.
  size_t watches = 0;  // How many blocks, chunks, networks and machines it follows.

  [[nodiscard]] std::string_view state() const {
    if (!readable) return "waiting";
    return image.armed ? "armed" : "fired";
  }
};

// The values are as `set` takes them.
struct SettingChange {
  std::string_view name;
  std::string before;
  std::string after;
};

struct BlockChange {
  const HistoryEntry* entry = nullptr;
  TypeId before = air;
  TypeId after = air;
  std::vector<Position> linked;  // The far ends of the long links that it gained, and lost.
  std::vector<Position> unlinked;
  std::vector<SettingChange> settings;  // Only if its type stayed.
};

// The numbers are those of the protocol.
enum class Cause : uint8_t {
  running = 1,
  off,
  no_contact,
  shortage,
  outranked,
  contact_full,
  lacks_input,
  needs_own_output,
  output_blocked,
  budget_spent,
  feeds_itself,
  takes_turns,
  no_surplus,
};

constexpr std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, 13> names{
      "running",      "off",         "no_contact",       "shortage",       "outranked",
      "contact_full", "lacks_input", "needs_own_output", "output_blocked", "budget_spent",
      "feeds_itself", "takes_turns", "no_surplus"};
  return names[static_cast<size_t>(cause) - 1];
}

struct Explanation {
  Cause cause = Cause::running;
  std::string message;
  Position place;  // The contact or the other machine at fault, or else the machine itself.
  std::optional<ResourceId> resource;
  Wide amount = 0;         // A tick: what is lacking or to spare, or what the full contact carries.
  size_t island_size = 1;  // The work that it took to find out follows this.
};

// A full contact or a shortage, for which consumers get less than they ask for.
struct Hindrance {
  Cause cause = Cause::shortage;
  Position place;  // The contact, or the first of the machines that share the shortage.
  std::optional<Position> machine;  // If the contact is a machine's own.
  ResourceId resource = 0;
  Wide cost = 0;           // The most that they would gain in a tick, if it were cured.
  bool is_giving = false;  // That machine gives through the contact.
};

struct Hindrances {
  std::vector<Hindrance> worst;  // By falling cost.
  size_t steps = 0;              // The work that it took to find them.
};

// The ledger of one resource, and what the world holds of it.
struct Balance {
  Wide produced = 0;
  Wide inserted = 0;
  Wide consumed = 0;
  Wide extracted = 0;
  Wide spilled = 0;
  Wide stored = 0;

  [[nodiscard]] Wide surplus() const {
    return consumed + extracted + spilled + stored - produced - inserted;
  }
};

Result<> check_balances(const Content& content, const std::vector<Balance>& balances);

struct Counts {
  size_t loaded_chunks = 0;
  size_t pinned_chunks = 0;
  size_t networks = 0;
  size_t awake_islands = 0;
  size_t history_placements = 0;
  size_t effects = 0;  // Of the open batch.
  size_t estimated_bytes = 0;
};

struct IslandCost {
  Position place;  // Of its first machine, or else of its first contact.
  size_t networks = 0;
  size_t parties = 0;
  std::chrono::nanoseconds time{};
};

// Units of work by player. The empty name has what no player caused.
using WorkByPlayer = HashMap<std::string, uint64_t>;

// Where the time of a tick went, by the caller's clock.
struct Profile {
  std::chrono::nanoseconds (*now)() = nullptr;
  bool by_island = false;  // It costs a reading of the clock for each.
  std::chrono::nanoseconds rebuilding{};
  std::chrono::nanoseconds flowing{};
  std::vector<IslandCost> islands;
  WorkByPlayer solved;  // It divides `rebuilding` and `flowing`.
  WorkByPlayer tested;  // It divides the time of the triggers.
};

}  // namespace busbar

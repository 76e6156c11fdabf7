#pragma once

// Triggers as plain data. They are read and tested in server/events.

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/amount.hpp"
#include "server/simulation/box.hpp"
#include "server/simulation/state/slab.hpp"

namespace busbar {

// A name that is one player's own. Both are in lower case, and the console's owner is empty.
struct OwnedName {
  std::string owner;
  std::string name;

  friend auto operator<=>(const OwnedName&, const OwnedName&) = default;
};

// On whose authority a trigger's command runs.
struct Authority {
  std::string account;       // Who added it, perhaps for another. Empty for the console.
  bool guest = false;        // It had no token.
  bool trusted = false;      // It was a backend or an admin.
  std::optional<Box> reach;  // Its view at the time, if that bound it.
};

// All of a trigger that is saved.
struct TriggerImage {
  OwnedName key;
  std::string text;
  Authority authority;
  bool armed = true;
  Tick held = 0;  // How many tests in a row its condition has passed.
  uint64_t fired = 0;
  std::string error;  // Of its last command.
};

// No less than it takes in a save, with an error and a fired command.
inline size_t saved_bytes(const TriggerImage& trigger) { return 768 + 2 * trigger.text.size(); }

// X Y Z PROPERTY OP VALUE.
struct Comparison {
  Position position;
  std::string property;
  std::string word;
  std::optional<Wide> number;  // If the word is one.
  bool if_less = false;
  bool if_equal = false;
  bool if_greater = false;
};

// In postfix order.
struct Condition {
  enum class Step : uint8_t { compare, negate, both, either };

  std::vector<Comparison> comparisons;
  std::vector<Step> steps;
};

// A trigger's text, parsed.
struct Rule {
  Condition when;
  Tick hold = 1;
  Condition until;  // With no steps, the opposite of `when`.
  std::string command;
};

// Something whose change may change a condition.
struct Watched {
  enum class What : uint8_t { machine, network, brick, chunk };

  What what = What::machine;
  uint32_t id = 0;
  Position place;

  static Watched machine(uint32_t id) { return {What::machine, id}; }
  static Watched network(uint32_t id) { return {What::network, id}; }
  static Watched brick(Position block) { return {What::brick, 0, brick_of(block)}; }
  static Watched chunk(ChunkPos chunk) { return {What::chunk, 0, {chunk.x, 0, chunk.z}}; }

  friend auto operator<=>(const Watched&, const Watched&) = default;
};

using TriggerId = uint32_t;

struct Trigger {
  TriggerImage image;  // As of `tested_at`.
  Rule rule;
  Tick tested_at = 0;
  Tick due_at = 0;
  bool notified = false;
  bool counting = false;  // `held` rises each tick.
  std::vector<Watched> watched;
};

// A command of a trigger that has fired, on its way to the next tick.
struct FiredCommand {
  OwnedName trigger;
  Authority authority;
  std::string text;
};

// A trigger is tested only when what it watches changes, or when a level is due to pass a bound.
struct Triggers {
  Slab<Trigger> all;
  absl::btree_map<OwnedName, TriggerId> by_name;
  absl::btree_set<std::pair<Watched, TriggerId>> watchers;
  absl::btree_set<std::pair<Tick, TriggerId>> alarms;
  std::vector<TriggerId> notified;
  std::deque<FiredCommand> commands;
};

// Has those that watch it tested when the tick ends.
void notify_watchers(Triggers& triggers, const Watched& changed);

TriggerImage image_of(const Trigger& trigger, Tick now);

}  // namespace busbar

#pragma once

// Triggers as a running world holds them. The folder triggers/ reads and tests them.

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/amount.hpp"
#include "server/simulation/state/slab.hpp"
#include "server/simulation/trigger.hpp"

namespace busbar {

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

// A trigger is tested only when what it watches changes, or when a level is due to pass a bound.
struct Triggers {
  Slab<Trigger> all;
  std::map<OwnedName, TriggerId> by_name;
  std::set<std::pair<Watched, TriggerId>> watchers;
  std::set<std::pair<Tick, TriggerId>> alarms;
  std::vector<TriggerId> notified;
  std::deque<FiredCommand> commands;
  std::set<std::string> paused_owners;
};

// Has those that watch it tested when the tick ends.
void notify_watchers(Triggers& triggers, const Watched& changed);

TriggerImage image_of(const Trigger& trigger, Tick now);

}  // namespace busbar

#pragma once

#include <cstdint>
#include <vector>

#include "common/amount.hpp"
#include "common/position.hpp"

namespace busbar::flow {

inline constexpr Amount max_rate = 1'000'000'000 * unit;

using NodeIndex = uint32_t;

// A place where amounts meet at no cost: a network, or one side of a machine.
struct Node {
  Wide capacity = 0;  // Of its pool, and the pool's weight. 0 where there is none.
  Wide level = 0;
};

// A venting party is a consumer that takes only what is left over.
enum class PartyRole : uint8_t { producer, charging, discharging, consumer, venting };

constexpr bool gives(PartyRole role) {
  return role == PartyRole::producer || role == PartyRole::discharging;
}

class Members;

// One direction of one machine, or of many that share alike. A storage is two parties.
struct Party {
  Wide limit = 0;   // The most that it moves this tick: 0..weight.
  Wide weight = 0;  // Up to `max_rate` for each machine.
  NodeIndex node = 0;
  int16_t priority = 0;
  PartyRole role = PartyRole::consumer;
  Position position;           // Of its machine. It counts only against parties with members.
  Members* members = nullptr;  // Null if it is one machine.
};

// All contacts between two nodes that lead the same way, as one.
struct Contact {
  NodeIndex from = 0;
  NodeIndex to = 0;
  Wide rate = 0;
  bool both_ways = false;
};

// One tick of one island. It need not be connected. Odd thousandths go to the parties, or the
// pools, that are listed first. If any party has members, they go by position, and the parties
// without members must be listed in that order.
struct Problem {
  std::vector<Node> nodes;
  std::vector<Party> parties;
  std::vector<Contact> contacts;
};

struct Solution {
  std::vector<Wide> pools;     // By node: what the pool took (+) or gave (-).
  std::vector<Wide> parties;   // What each party moved, never negative.
  std::vector<Wide> contacts;  // One routing of those amounts, negative from `to` to `from`.
};

}  // namespace busbar::flow

#pragma once

// What the last solve of an island left unmet, and why. It has no effect on any amount.

#include <limits>

#include "server/simulation/state/cohort.hpp"

namespace busbar {

inline constexpr CohortId no_cohort = std::numeric_limits<CohortId>::max();

// A zone is a connected part of an island in which consumers lack a resource, and into which no
// more of it can flow. It goes by one of its nodes.
struct Shortfall {
  enum class Kind : uint8_t {
    starved,      // Consumers of the zone, which share its shortage.
    thin_intake,  // Consumers that get all that their own contacts carry, and want more.
    thin_outlet,  // Givers in the zone that have more than their own contacts carry.
    full_border,  // A full contact into the zone, beyond which there is more to be had.
  };

  // Of the starved, what no wider contact would bring to their zone. Of the others, the most
  // that a wider one could bring.
  Wide amount = 0;
  Position position;            // Of the contact or the machine, unless it is of a cohort.
  CohortId cohort = no_cohort;  // Edits since the solve may have freed it.
  uint32_t zone = 0;
  ResourceId resource = 0;
  Kind kind = Kind::starved;
};

using Shortfalls = SmallVector<Shortfall, 1>;

// Scratch memory for finding them, by node.
struct ShortfallNode {
  Wide lack = 0;  // Of its consumers. At a zone's own node, of the whole zone.
  Wide curable = 0;
  uint32_t first_end = 0;  // Of the contacts that end at it, as a linked list.
  uint32_t zone = 0;
  ResourceId resource = 0;
  bool is_starved = false;  // It lies in a zone.
  bool has_spare = false;   // More could come to it, were no contact full.
};

}  // namespace busbar

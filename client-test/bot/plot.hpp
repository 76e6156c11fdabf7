#pragma once

// What one bot builds, and how it changes that. Plots tile a square, and each holds this, seen from
// above: conduits (#), producers, consumers and a storage.
//
//                 P
//                 #
//                 :
//       P  C  S   #   C  P
//     ########################     The trunk goes on in the plots to the west and the east.
//       #  #  #   #   #  #  #
//                 :
//                 #
//                 C
//
// There is no loop, so a cut always splits a network and its repair always merges two.

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "busbar/v1/protocol.pb.h"
#include "common/error.hpp"
#include "common/position.hpp"

namespace busbar::bot {

using Random = std::minstd_rand;

inline bool chance(Random& random, uint32_t percent) { return random() % 100 < percent; }

inline constexpr uint32_t max_crowd = 1024;

// The names of the block types that bots build with, all of one resource. A machine that the
// content lacks is empty.
struct Kit {
  std::string conduit;
  std::string producer;
  std::string consumer;
  std::string storage;
};

// The first type of each kind, for the resource that makes the best circuit.
Result<Kit> choose_kit(const v1::Content& content);

// The lowest corner of a bot's plot. Those of a crowd lie one above the other.
Position plot_corner(uint32_t bot, uint32_t bots, bool crowd);

class Plot {
 public:
  using InReach = std::function<bool(Position)>;

  Plot(Position corner, Kit kit);

  // Puts up all of it, over what an earlier run has left.
  [[nodiscard]] std::vector<v1::Edit> build() const;

  // A place on the trunk or the branch.
  [[nodiscard]] Position spot(Random& random) const;

  // An edit that succeeds if all before it did. Half of them split or merge a network. A `spot`
  // must be in reach.
  v1::Edit next_edit(Random& random, const InReach& in_reach);

 private:
  // A block at the side of the conduits, which comes and goes.
  struct Fitting {
    Position position;
    std::string Kit::* type = nullptr;
    Face towards_conduit = Face::north;
    bool present = true;
    bool shut = false;
  };
  struct Cut {
    Position position;
    bool switched_off = false;  // Otherwise the conduit is gone.
  };

  v1::Edit cut(Random& random, const InReach& in_reach);
  v1::Edit mend(std::vector<Cut>::const_iterator open);
  v1::Edit add_or_remove(Fitting& fitting) const;
  static v1::Edit open_or_shut(Fitting& fitting);

  Kit kit_;
  std::vector<Position> conduits_;
  std::vector<Fitting> fittings_;
  std::vector<Cut> cuts_;  // At most one, unless the bot has walked out of its reach.
};

}  // namespace busbar::bot

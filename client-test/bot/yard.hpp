#pragma once

// The south of a plot, where a bot links poles (T), sets a one-way face (>) and moves a build:
//
//     ########################     The plot's trunk.
//       #  #  #   #   #  #  #
//       T     T   #   T     T
//                 #
//        TP#>ST   #                The cart, which moves about on this side of the branch.
//                 #

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "client-test/bot/plot.hpp"
#include "common/block.hpp"

namespace busbar::bot {

// A type of conduit that takes long links.
struct Pole {
  std::string type;
  uint32_t reach = 0;
};

// All that carry the kit's resource. There may be none.
std::vector<Pole> choose_poles(const v1::Content& content, const Kit& kit);

class Yard {
 public:
  Yard(Position plot_corner, Kit kit, std::vector<Pole> poles);

  // Puts up all of it without links, in place of what an earlier run has left.
  [[nodiscard]] std::vector<v1::Edit> build() const;

  // An edit that succeeds if all before it did, or none if the one that it chose is out of reach.
  std::optional<v1::Edit> next_edit(Random& random, const Plot::InReach& in_reach);

 private:
  // Where a pole comes and goes.
  struct Site {
    Position position;
    bool on_cart = false;
    size_t pole = 0;  // Indexes `poles_`.
    bool present = true;
  };
  using Link = std::pair<size_t, size_t>;  // Two sites, the lower index first.

  std::optional<v1::Edit> raise_or_fell(Random& random, const Plot::InReach& in_reach);
  std::optional<v1::Edit> link_or_unlink(Random& random, const Plot::InReach& in_reach);
  std::optional<v1::Edit> turn_valve(Random& random, const Plot::InReach& in_reach);
  std::optional<v1::Edit> move_cart(Random& random, const Plot::InReach& in_reach);
  [[nodiscard]] bool can_link(const Site& one, const Site& other) const;

  Kit kit_;
  std::vector<Pole> poles_;
  Position ground_;  // The lowest corner of where the cart may be.
  Position cart_;    // Its west end.
  FaceMode valve_ = FaceMode::both;
  std::vector<Site> sites_;
  std::set<Link> links_;
};

}  // namespace busbar::bot

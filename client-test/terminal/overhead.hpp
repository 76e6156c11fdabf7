#pragma once

// What reaches through the air between blocks: long links, and the areas that poles cover.

#include <set>
#include <utility>

#include "sdk/cpp/mirror.hpp"

namespace busbar::terminal {

// Each that has an end in view, once, with its lower end first.
std::set<std::pair<Position, Position>> links_in_view(const client::Mirror& mirror);

struct Overhead {
  std::set<Position> spanned;  // By a long link that has an end at this height, seen from above.
  std::set<Position> covered;
};

// For the places from `low` to `high`, which are at one height.
Overhead look_overhead(const client::Mirror& mirror, Position low, Position high);

}  // namespace busbar::terminal

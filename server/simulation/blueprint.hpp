#pragma once

#include <map>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "server/simulation/patch.hpp"

namespace busbar {

// A name that is one player's own. Both are in lower case, and the console's owner is empty.
struct OwnedName {
  std::string owner;
  std::string name;

  friend auto operator<=>(const OwnedName&, const OwnedName&) = default;
};

inline constexpr uint64_t max_blueprint_blocks = uint64_t{1} << 20;

// Whether a box of that size spans few enough chunks.
constexpr bool fits_blueprint(Position size) {
  constexpr int64_t max_chunks = 1 << 21;
  return size.x > 0 && size.y > 0 && size.z > 0 && size.y <= max_y - min_y + 1 &&
         int64_t{size.x / 16 + 1} * (size.z / 16 + 1) <= max_chunks;
}

// Blocks apart from any world, in a box whose lowest corner is 0 0 0.
struct Blueprint {
  Position size;
  std::vector<std::string> types;  // Its blocks' types index this.
  Placements placements;
  LongLinks links;
};

// No less than it takes in a save.
inline size_t saved_bytes(const Blueprint& blueprint) {
  return 128 + 72 * blueprint.types.size() + 80 * blueprint.placements.size() +
         40 * blueprint.links.size();
}

using Blueprints = std::map<OwnedName, std::shared_ptr<const Blueprint>>;

// The entries of one owner, in a map by `OwnedName`.
template <typename Map>
auto owned_by(const Map& map, const std::string& owner) {
  return std::ranges::subrange(map.lower_bound({owner, ""}), map.lower_bound({owner + '\0', ""}));
}

}  // namespace busbar

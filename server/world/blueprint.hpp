#pragma once

#include <absl/container/btree_map.h>

#include <memory>
#include <string>
#include <vector>

#include "server/world/patch.hpp"
#include "server/world/trigger.hpp"

namespace busbar::world {

inline constexpr uint64_t max_blueprint_blocks = uint64_t{1} << 20;

// Blocks apart from any world, in a box whose lowest corner is 0 0 0.
struct Blueprint {
  Position size;
  std::vector<std::string> types;  // Its blocks' types index this.
  Strokes strokes;
};

using Blueprints = absl::btree_map<OwnedName, std::shared_ptr<const Blueprint>>;

}  // namespace busbar::world

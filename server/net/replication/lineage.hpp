#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <vector>

#include "busbar/v1/world.pb.h"
#include "server/simulation/state/world.hpp"

namespace busbar::net {

// The merges and splits since the last delta, in terms of the networks that viewers knew then.
// Those that came and went in between are left out.
class Kinship {
 public:
  Kinship(const world::Changes& changes,
          const std::function<bool(world::NetworkSerial)>& was_known);

  // Fills in `merged` and `split_from`.
  void describe(v1::Network& network) const;

 private:
  absl::flat_hash_map<world::NetworkSerial, std::vector<world::NetworkSerial>> merged_;
  absl::flat_hash_map<world::NetworkSerial, world::NetworkSerial> split_from_;
};

}  // namespace busbar::net

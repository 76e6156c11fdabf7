#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <vector>

#include "busbar/v1/world.pb.h"

#include "server/simulation/network.hpp"

namespace busbar::net {

// The merges and splits since the last delta, in terms of the networks that viewers knew then.
// Those that came and went in between are left out.
class NetworkLineage {
 public:
  NetworkLineage(const Changes& changes, const std::function<bool(NetworkSerial)>& was_known);

  // Fills in `merged` and `split_from`.
  void describe(v1::Network& network) const;

 private:
  absl::flat_hash_map<NetworkSerial, std::vector<NetworkSerial>> merged_;
  absl::flat_hash_map<NetworkSerial, NetworkSerial> split_from_;
};

}  // namespace busbar::net

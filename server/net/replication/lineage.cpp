#include "server/net/replication/lineage.hpp"

namespace busbar::net {

NetworkLineage::NetworkLineage(const Changes& changes,
                               const std::function<bool(NetworkSerial)>& was_known) {
  for (const auto [survivor, other] : changes.merges) {
    const auto earlier = merged_.extract(other);
    if (!earlier && !was_known(other)) continue;
    std::vector<NetworkSerial>& parts = merged_[survivor];
    if (earlier) parts.insert(parts.end(), earlier.mapped().begin(), earlier.mapped().end());
    if (was_known(other)) parts.push_back(other);
  }
  for (const auto [survivor, other] : changes.splits) {
    const auto earlier = split_from_.find(survivor);
    const NetworkSerial origin = earlier != split_from_.end() ? earlier->second : survivor;
    if (was_known(origin)) split_from_[other] = origin;
  }
}

void NetworkLineage::describe(v1::Network& network) const {
  if (const auto parts = merged_.find(network.id()); parts != merged_.end()) {
    network.mutable_merged()->Add(parts->second.begin(), parts->second.end());
  }
  if (const auto origin = split_from_.find(network.id()); origin != split_from_.end()) {
    network.set_split_from(origin->second);
  }
}

}  // namespace busbar::net

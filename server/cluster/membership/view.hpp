#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/cluster/membership/records.hpp"
#include "server/host/accounts.hpp"

namespace busbar::cluster {

// The cluster as etcd had it at one revision.
struct ClusterView {
  Revision revision = 0;                    // 0 until etcd has been reached.
  std::map<std::string, NodeRecord> nodes;  // Those that are up, by volume.
  std::map<std::string, Ownership> worlds;  // By name in lower case, the deleted too.
  std::shared_ptr<const host::Roster> roster = std::make_shared<host::Roster>();
  Revision roster_revision = 0;  // 0 while the cluster has never had one.
};

void apply(const Entries& changes, ClusterView& view);

// An empty record of that name, if there is none.
Ownership record_of(const ClusterView& view, std::string_view name);
// One that exists. An empty name is "world", or if there is none of that name, the first.
Result<Ownership> find_world(const ClusterView& view, std::string_view name);
Result<NodeRecord> find_node(const ClusterView& view, std::string_view name);
// Fails as `unavailable` if it is down.
Result<NodeRecord> owner_of(const ClusterView& view, const Ownership& record);
// Whether its node is up, and has its present copy.
bool is_available(const ClusterView& view, const Ownership& record);
bool is_loaded(const ClusterView& view, const Ownership& record);

struct NodeLoad {
  size_t worlds = 0;
  size_t players = 0;

  // An empty world is not free, and its players are yet to come.
  [[nodiscard]] size_t score() const { return players + 10 * worlds; }
};

// Of each node that is up, by volume.
std::map<std::string, NodeLoad> loads(const ClusterView& view);
// Those that are not draining, but for one volume, with the least loaded first. Fails if none is.
Result<std::vector<NodeRecord>> takers(const ClusterView& view, std::string_view except = {});

}  // namespace busbar::cluster

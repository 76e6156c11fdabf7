#pragma once

#include <atomic>
#include <stop_token>
#include <string>

#include "server/cluster/ownership/reconciler.hpp"

namespace busbar::cluster {

// The parts of a node, for those who act in its name.
struct Member {
  const ClusterConfig& settings;
  const std::string& volume;
  host::Host& host;
  ClusterState& cluster;
  Presence& presence;
  Reconciler& reconciler;
  std::atomic<bool>& draining;
  const std::atomic<bool>& ready;  // It has been in the cluster, and has opened its worlds.
  std::stop_token stopped;
};

}  // namespace busbar::cluster

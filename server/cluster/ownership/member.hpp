#pragma once

#include <atomic>
#include <stop_token>
#include <string>

#include "server/cluster/ownership/reconciler.hpp"

namespace busbar::cluster {

// The parts of a node, for those who act in its name.
struct Member {
  const Settings& settings;
  const std::string& volume;
  host::Host& host;
  Board& board;
  Presence& presence;
  Steward& steward;
  std::atomic<bool>& draining;
  const std::atomic<bool>& ready;  // It has been in the cluster, and has opened its worlds.
  std::stop_token stopped;
};

}  // namespace busbar::cluster

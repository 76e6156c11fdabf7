#pragma once

#include <memory>

#include "server/cluster/member.hpp"

namespace busbar::cluster {

// The worlds of all nodes, as this one last heard of them.
std::unique_ptr<host::Directory> cluster_directory(const Member& member);

// Whether its node is up, and has its present copy.
bool is_available(const View& view, const Ownership& record);

}  // namespace busbar::cluster

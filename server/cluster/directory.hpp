#pragma once

#include <memory>

#include "server/cluster/ownership/member.hpp"

namespace busbar::cluster {

// The worlds of all nodes, as this one last heard of them.
std::unique_ptr<host::Directory> cluster_directory(const Member& member);

}  // namespace busbar::cluster

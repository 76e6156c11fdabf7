#pragma once

#include "server/console/registry.hpp"

namespace busbar::cluster {

struct Member;

// `world move` and `cluster ...`. Without a member, each tells that there is no cluster.
void add_commands(console::Registry& registry, const Member* member);

}  // namespace busbar::cluster

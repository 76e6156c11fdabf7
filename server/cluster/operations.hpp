#pragma once

// What one node asks of another, or of itself.

#include "server/cluster/membership/peer.hpp"
#include "server/cluster/ownership/member.hpp"
#include "server/console/registry.hpp"

namespace busbar::cluster {

// Afterwards this node's view shows the outcome, unless etcd is away.
Result<console::Answer> ask_node(const Member& member, const NodeRecord& node,
                                 peer::Operation::Kind kind, std::string_view world = {},
                                 std::string_view target = {});
// The same to the owner of the world.
Result<console::Answer> ask_owner(const Member& member, peer::Operation::Kind kind,
                                  std::string_view world, std::string_view target = {});

// On this node, whose view afterwards shows it.
Result<> create_here(const Member& member, const std::string& name, Simulation world);

Result<console::Answer> forward_command(const Member& member, const host::WorldLocation& place,
                                        std::string_view line);

// Takes no more worlds, and moves each that it has to the least loaded node.
Result<console::Answer> drain(const Member& member);

// Serves one connection of another node.
void answer_peer(const Member& member, const console::Registry& commands,
                 PeerConnection& connection);

// The worlds of all nodes, as this one last heard of them.
std::unique_ptr<host::Directory> cluster_directory(const Member& member);

}  // namespace busbar::cluster

#pragma once

// What one node asks of another, or of itself.

#include "server/cluster/membership/peer.hpp"
#include "server/cluster/ownership/member.hpp"
#include "server/console/registry.hpp"

namespace busbar::cluster {

struct Operation {
  peer::Operation::Kind kind = peer::Operation::KIND_UNSPECIFIED;
  std::string world;
  std::string target;
};

// Afterwards this node's view shows the outcome, unless etcd is away.
Result<console::Answer> ask_node(const Member& member, const NodeRecord& node,
                                 const Operation& operation);
// The same to the owner of the operation's world.
Result<console::Answer> ask_owner(const Member& member, Operation operation);

Result<console::Answer> forward_command(const Member& member, const host::WorldLocation& place,
                                        std::string_view line);

// Takes no more worlds, and moves each that it has to the least loaded node.
Result<console::Answer> drain(const Member& member);

// Serves one connection of another node.
void answer_peer(const Member& member, const console::Registry& commands,
                 PeerConnection& connection);

}  // namespace busbar::cluster

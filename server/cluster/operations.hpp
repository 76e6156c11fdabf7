#pragma once

// What one node asks of another, or of itself.

#include "server/cluster/membership/peer.hpp"
#include "server/cluster/ownership/member.hpp"
#include "server/console/registry.hpp"

namespace busbar::cluster {

struct Order {
  peer::Order::Kind kind = peer::Order::KIND_UNSPECIFIED;
  std::string world;
  std::string target;
};

// Afterwards this node's view shows the outcome, unless etcd is away.
Result<console::Answer> give_order(const Member& member, const Advert& node, const Order& order);
// The same to the owner of the order's world.
Result<console::Answer> order_owner(const Member& member, Order order);

Result<console::Answer> forward_command(const Member& member, const host::Place& place,
                                        std::string_view line);

// Takes no more worlds, and moves each that it has to the least loaded node.
Result<console::Answer> drain(const Member& member);

// Serves one connection of another node.
void answer_peer(const Member& member, const console::Registry& commands, PeerLink& link);

}  // namespace busbar::cluster

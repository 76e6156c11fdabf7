#pragma once

// What a joined client's requests do to its world, and what its role lets it do.

#include <string>
#include <vector>

#include "busbar/v1/protocol.pb.h"
#include "server/host/accounts.hpp"
#include "server/net/feed.hpp"

namespace busbar::net {

struct Player {
  ViewerId id = 0;
  std::string name;
  std::string client;  // Its name and its client id, or empty if it gave no id.
  host::Role role = host::Role::spectator;
};

// Whether its cost follows what it looks at, and not its own size.
inline bool is_heavy(const v1::Request& request) {
  return request.has_view() || request.has_chunk() || request.has_why();
}

// The chunks that must be at hand before it runs.
std::vector<ChunkPos> needs_of(const Player& player, const v1::Request& request);

// Runs any request but a ping, a say or a join. The caller has held it to the limits. A chunk
// query is only checked: it is answered when the tick ends.
Result<> run_request(world::World& world, Feed& feed, const Player& player,
                     const v1::Request& request, v1::Reply& reply);

}  // namespace busbar::net

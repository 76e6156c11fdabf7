#pragma once

// What a joined client's requests do to its world.

#include <vector>

#include "server/net/requests/edits.hpp"

namespace busbar::net {

// Whether it takes much of its client's allowance of requests.
inline bool is_heavy(const v1::Request& request) {
  return request.has_view() || request.has_chunk() || request.has_why();
}

// Whether its cost follows what it looks at, and not its own size.
inline bool takes_effort(const v1::Request& request) {
  return is_heavy(request) || request.has_preview() || request.has_changes() ||
         request.has_blueprints() || request.has_triggers();
}

// The chunks that must be in memory before it runs.
std::vector<ChunkPos> needs_of(const World& world, const Replicator& replicator,
                               const Player& player, const v1::Request& request);

// Runs a view, edits or a query. The caller has held it to the limits. A chunk query is only
// checked: it is answered when the tick ends.
Result<> run_request(Caller& c, const v1::Request& request, v1::Reply& reply);

}  // namespace busbar::net

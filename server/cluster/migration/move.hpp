#pragma once

// Moving a live world. The target opens a save of it and replays its batches as they come, so the
// world stops only for the last few. docs/cluster.md has the steps, and what a crash at each does.

#include "server/cluster/membership/peer.hpp"
#include "server/cluster/ownership/member.hpp"

namespace busbar::cluster {

struct Moved {
  int64_t epoch = 0;
  Tick tick = 0;
  uint64_t hash = 0;
  host::Clock::duration pause{};  // From the world's stop until the target ran it.
};

// The caller has the name reserved, and the world is loaded. If this fails before the copy here is
// given up, the world runs on.
Result<Moved> send_world(const Member& member, Ownership record, const NodeRecord& target);

// Gives the last response.
Result<peer::Response> receive_world(const Member& member, PeerConnection& connection,
                                     const peer::Offer& offer);

// Tests halt a process between two steps, to kill it or the other end there.
void reach_step(const Member& member, std::string_view step);

}  // namespace busbar::cluster

#pragma once

// How each message changes a mirror: "Keeping a mirror" in docs/protocol.md.

#include "sdk/cpp/mirror_state.hpp"

namespace busbar::client {

Result<> apply_message(MirrorState& state, const v1::ServerMessage& message);
Result<> apply_snapshot(MirrorState& state, const v1::Snapshot& snapshot);

}  // namespace busbar::client

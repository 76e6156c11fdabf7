#pragma once

#include "sdk/cpp/mirror_state.hpp"

namespace busbar::client {

// Each line reads "WHERE: WHAT is OURS, not THEIRS".
Differences compare_with_snapshot(const MirrorState& ours, const v1::Snapshot& fresh);
Differences compare_mirrors(const MirrorState& ours, const MirrorState& theirs);

}  // namespace busbar::client

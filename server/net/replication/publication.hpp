#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <string>
#include <vector>

#include "server/host/task_queue.hpp"

namespace busbar::net {

using ViewerId = host::SenderId;

// What the viewers of one world are to be sent after a tick.
//
// Encoded Protobuf messages can be joined, so a chunk's change or a network's state is encoded
// once, as a part, and a viewer's delta is some of the parts in a row. The tick only lists them for
// each viewer, and leaves the copying to the network thread.
struct Publication {
  using PartId = uint32_t;

  struct Parts {
    absl::InlinedVector<PartId, 4> delta;      // Each part is some fields of a Delta.
    absl::InlinedVector<PartId, 4> snapshots;  // Each part is a whole frame.
  };

  Tick tick = 0;
  std::vector<std::string> parts;
  absl::flat_hash_map<ViewerId, Parts> by_viewer;

  PartId add(std::string part);
  // It ignores the part that the viewer was given last.
  void add_to_delta(ViewerId viewer, PartId part);

  [[nodiscard]] std::string frames_for(ViewerId viewer) const;
  [[nodiscard]] bool has_snapshots_for(ViewerId viewer) const {
    const auto found = by_viewer.find(viewer);
    return found != by_viewer.end() && !found->second.snapshots.empty();
  }
};

}  // namespace busbar::net

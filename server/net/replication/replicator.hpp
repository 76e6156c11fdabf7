#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "server/host/task_queue.hpp"
#include "server/host/views.hpp"
#include "server/net/replication/label_index.hpp"
#include "server/net/replication/lineage.hpp"

namespace busbar::net {

using ViewerId = host::SenderId;

// Turns one world's changes into each viewer's deltas and snapshots.
//
// Encoded Protobuf messages can be joined, so a chunk's change or a network's state is encoded once
// and a viewer's delta is those bytes, copied. A split or a merge costs only the watched chunks in
// which the network shows.
class Replicator {
 public:
  // The view holds its chunks. One that is not loaded is sent when it is.
  void set_view(host::Views& views, ViewerId id, const std::vector<ChunkPos>& chunks);
  void remove(host::Views& views, ViewerId id);
  [[nodiscard]] bool sees(ViewerId id, ChunkPos chunk) const;
  [[nodiscard]] std::optional<Box> view_of(ViewerId id) const;

  // The frames of each viewer that has any. The caller then clears the world's changes.
  absl::flat_hash_map<ViewerId, std::string> publish(const Simulation& world);

 private:
  struct Viewer {
    ViewerId id = 0;
    absl::flat_hash_set<ChunkPos> view;
    std::optional<Box> bounds;
    absl::flat_hash_set<ChunkPos> unsent;  // Of the view: those due a snapshot.
    std::string delta;                     // The fields of the next one.
    uint64_t last_part = 0;                // Keeps a network from going into it twice.
  };

  struct SectionChange;
  struct ChunkChange;
  struct NetworkNews;
  using ChunkChanges = absl::flat_hash_map<ChunkPos, ChunkChange>;
  using News = absl::flat_hash_map<NetworkId, NetworkNews>;

  void watch(const Simulation& world, Viewer& viewer, ChunkPos chunk);
  void unwatch(Viewer& viewer, ChunkPos chunk);
  void add_to_delta(Viewer& viewer, const std::string& fields);

  [[nodiscard]] ChunkChanges gather(const Simulation& world,
                                    const LabelIndex::Serials& regrouped) const;
  void tell_chunk(const Simulation& world, ChunkPos chunk, const ChunkChange& change,
                  const LabelIndex::Serials& regrouped, News& news);
  void tell_networks(const Simulation& world, News& news, const NetworkLineage& lineage);

  absl::node_hash_map<ViewerId, Viewer> viewers_;
  absl::flat_hash_set<ViewerId> with_delta_;
  absl::flat_hash_set<ViewerId> with_unsent_;
  absl::flat_hash_map<ChunkPos, std::vector<Viewer*>> watched_;  // Those who have the chunk.
  LabelIndex labels_;
  uint64_t last_part_ = 0;
};

}  // namespace busbar::net

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <string>
#include <vector>

#include "server/host/task_queue.hpp"
#include "server/host/views.hpp"
#include "server/net/replication/label_index.hpp"
#include "server/net/replication/lineage.hpp"
#include "server/net/replication/publication.hpp"

namespace busbar::net {

// Turns one world's changes into each viewer's deltas and snapshots.
//
// A split or a merge costs only the watched chunks in which the network shows.
class Replicator {
 public:
  // The view holds its chunks. One that is not loaded is sent when it is.
  void set_view(host::Views& views, ViewerId id, const std::vector<ChunkPos>& chunks);
  void remove(host::Views& views, ViewerId id);
  [[nodiscard]] bool sees(ViewerId id, ChunkPos chunk) const;
  [[nodiscard]] std::optional<Box> view_of(ViewerId id) const;

  // The caller then clears the world's changes.
  Publication publish(const Simulation& world);

 private:
  struct Viewer {
    absl::flat_hash_set<ChunkPos> view;
    std::optional<Box> bounds;
    absl::flat_hash_set<ChunkPos> unsent;  // Of the view: those due a snapshot.
  };

  struct SectionChange;
  struct ChunkChange;
  struct NetworkNews;
  using ChunkChanges = absl::flat_hash_map<ChunkPos, ChunkChange>;
  using News = absl::flat_hash_map<NetworkId, NetworkNews>;

  void watch(const Simulation& world, ViewerId id, ChunkPos chunk);
  void unwatch(ViewerId id, ChunkPos chunk);

  [[nodiscard]] ChunkChanges gather(const Simulation& world,
                                    const LabelIndex::Serials& regrouped) const;
  void tell_chunk(const Simulation& world, ChunkPos chunk, const ChunkChange& change,
                  const LabelIndex::Serials& regrouped, News& news);
  void tell_networks(const Simulation& world, News& news, const NetworkLineage& lineage);
  void tell_snapshots(const Simulation& world);

  absl::flat_hash_map<ViewerId, Viewer> viewers_;
  absl::flat_hash_set<ViewerId> with_unsent_;
  absl::flat_hash_map<ChunkPos, std::vector<ViewerId>> watched_;  // Those who have the chunk.
  LabelIndex labels_;
  Publication next_;
};

}  // namespace busbar::net

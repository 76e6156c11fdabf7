#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <string>
#include <vector>

#include "server/codec/view.hpp"
#include "server/host/task_queue.hpp"
#include "server/host/views.hpp"
#include "server/net/replication/label_index.hpp"
#include "server/net/replication/lineage.hpp"
#include "server/net/replication/publication.hpp"

namespace busbar::net {

// Turns one world's changes into each viewer's deltas and snapshots.
//
// A split or a merge costs only the watched chunks in which the network shows.
//
// A viewer that reads slowly gets less. Snapshots wait while it has a window's worth unread. At two
// windows it gets no deltas: a chunk that changes is sent afresh when its turn comes, with all that
// has happened to it by then.
class Replicator {
 public:
  explicit Replicator(size_t window_bytes = SIZE_MAX / 2) : window_bytes_(window_bytes) {}

  // The view holds its chunks. One that is not loaded is sent when it is.
  void set_view(host::Views& views, ViewerId id, const std::vector<ChunkPos>& chunks);
  void remove(host::Views& views, ViewerId id);
  [[nodiscard]] bool sees(ViewerId id, ChunkPos chunk) const;
  [[nodiscard]] std::optional<Box> view_of(ViewerId id) const;

  // Until it is removed, the viewer is sent only what `clip_to_legacy_height` leaves.
  void keep_to_legacy_height(ViewerId id) { of_legacy_height_.insert(id); }
  // A loaded chunk, as that viewer is sent it.
  void encode_snapshot(const Simulation& world, ViewerId id, ChunkPos chunk,
                       v1::Snapshot& out) const;

  void set_unread(ViewerId id, size_t bytes);
  [[nodiscard]] bool is_behind(ViewerId id) const { return behind_.contains(id); }
  // A mark for all that the viewer is due by now, and whether it has been sent that.
  [[nodiscard]] uint64_t mark_of(ViewerId id) const;
  [[nodiscard]] bool has_reached(ViewerId id, uint64_t mark) const;
  [[nodiscard]] bool is_due(ViewerId id, ChunkPos chunk) const;

  // The caller then clears the world's changes.
  Publication publish(const Simulation& world);

 private:
  struct Viewer {
    absl::flat_hash_set<ChunkPos> view;
    std::optional<Box> bounds;
    // Of the view: those due a snapshot, and whether the viewer has an older one.
    absl::flat_hash_map<ChunkPos, bool> unsent;
    std::vector<ChunkPos> turns;     // Their order. Some may have left the view since.
    std::vector<ChunkPos> unloaded;  // Those that were not loaded when their turn came.
    uint64_t turns_taken = 0;
    size_t unread_bytes = 0;  // As last reported, with the snapshots since.
  };

  struct SectionChange;
  struct ChunkChange;
  struct NetworkNews;
  using ChunkChanges = absl::flat_hash_map<ChunkPos, ChunkChange>;
  using News = absl::flat_hash_map<NetworkId, NetworkNews>;

  // By chunk, and by whether they are of the legacy height.
  using Snapshots = absl::flat_hash_map<std::pair<ChunkPos, bool>, Publication::PartId>;

  void make_due(ViewerId id, ChunkPos chunk, bool has_older);
  void tell_viewers(ChunkPos chunk, Publication::PartId fields, Publication::PartId legacy_fields);
  void take_turns(const Simulation& world, ViewerId id, Snapshots& snapshots);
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
  absl::flat_hash_set<ViewerId> of_legacy_height_;
  absl::flat_hash_map<ChunkPos, std::vector<ViewerId>> watched_;  // Those who have the chunk.
  size_t window_bytes_;
  absl::flat_hash_set<ViewerId> behind_;
  std::vector<std::pair<ViewerId, ChunkPos>> missed_;  // By those, in this publication.
  LabelIndex labels_;
  Publication next_;
};

}  // namespace busbar::net

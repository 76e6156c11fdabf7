#include "server/net/replication/replicator.hpp"

#include <absl/container/btree_map.h>

#include <algorithm>
#include <array>

#include "common/framing.hpp"
#include "server/net/replication/legacy_height.hpp"

namespace busbar::net {

// Beyond this many, a whole section is shorter than its changes.
constexpr size_t max_single_changes = 256;

struct Replicator::SectionChange {
  std::vector<Position> blocks;  // Up to `max_single_changes`, and then one more to say "all".

  [[nodiscard]] bool covers(Position position) const {
    return blocks.size() > max_single_changes || std::ranges::count(blocks, position) > 0;
  }
};

struct Replicator::ChunkChange {
  absl::btree_map<int32_t, SectionChange> sections;  // Their labels may have changed too.
  std::vector<Position> machines;
  std::vector<Position> link_ends;
};

struct Replicator::NetworkNews {
  bool changed = false;          // Then all who see it are told.
  std::vector<ChunkPos> new_in;  // Otherwise only the viewers of these.
};

namespace {

// A part of a delta is dozens of small objects. This way a usual one needs no allocation.
template <typename Message>
struct Scratch {
  alignas(std::max_align_t) std::array<char, 8192> bytes;
  google::protobuf::Arena arena{bytes.data(), bytes.size()};
  Message& message = *google::protobuf::Arena::CreateMessage<Message>(&arena);
};

std::vector<Position> each_once(std::vector<Position> positions) {
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

void encode_changes(const Content& content, const Section* blocks, std::vector<Position> changed,
                    v1::Section& out) {
  for (const Position position : each_once(std::move(changed))) {
    v1::Section::Change& change = *out.add_changes();
    change.set_index(index_in_section(position));
    if (blocks != nullptr)
      codec::encode_block(content, blocks->at(position), *change.mutable_block());
  }
}

}  // namespace

void Replicator::set_view(host::Views& views, ViewerId id, const std::vector<ChunkPos>& chunks) {
  Viewer& viewer = viewers_[id];

  absl::flat_hash_set<ChunkPos> before;
  before.swap(viewer.view);
  viewer.view.insert(chunks.begin(), chunks.end());
  viewer.bounds.reset();
  for (const ChunkPos chunk : chunks) {
    viewer.bounds = hull(viewer.bounds.value_or(box_of(chunk)), box_of(chunk));
    if (before.contains(chunk)) continue;
    views.hold(chunk);
    make_due(id, chunk, false);
  }

  v1::Delta dropped;
  for (const ChunkPos chunk : before) {
    if (viewer.view.contains(chunk)) continue;
    views.release(chunk);
    const auto unsent = viewer.unsent.extract(chunk);
    if (!unsent) unwatch(id, chunk);
    if (!unsent || unsent.mapped()) encode(chunk, *dropped.add_dropped());
  }
  if (dropped.dropped_size() > 0) next_.add_to_delta(id, next_.add(dropped.SerializeAsString()));
}

void Replicator::remove(host::Views& views, ViewerId id) {
  set_view(views, id, {});
  viewers_.erase(id);
  next_.by_viewer.erase(id);
  with_unsent_.erase(id);
  behind_.erase(id);
  of_legacy_height_.erase(id);
}

void Replicator::encode_snapshot(const Simulation& world, ViewerId id, ChunkPos chunk,
                                 v1::Snapshot& out) const {
  codec::encode_snapshot(world, chunk, out);
  if (of_legacy_height_.contains(id)) clip_to_legacy_height(*out.mutable_chunk());
}

void Replicator::make_due(ViewerId id, ChunkPos chunk, bool has_older) {
  Viewer& viewer = viewers_.at(id);
  viewer.unsent[chunk] = has_older;
  viewer.turns.push_back(chunk);
  with_unsent_.insert(id);
}

void Replicator::set_unread(ViewerId id, size_t bytes) {
  viewers_[id].unread_bytes = bytes;
  if (bytes >= 2 * window_bytes_) {
    behind_.insert(id);
  } else {
    behind_.erase(id);
  }
}

uint64_t Replicator::mark_of(ViewerId id) const {
  return with_unsent_.contains(id) ? viewers_.at(id).turns_taken + viewers_.at(id).turns.size() : 0;
}

bool Replicator::has_reached(ViewerId id, uint64_t mark) const {
  return !with_unsent_.contains(id) || viewers_.at(id).turns_taken >= mark;
}

bool Replicator::is_due(ViewerId id, ChunkPos chunk) const {
  return with_unsent_.contains(id) && viewers_.at(id).unsent.contains(chunk);
}

bool Replicator::sees(ViewerId id, ChunkPos chunk) const {
  const auto viewer = viewers_.find(id);
  return viewer != viewers_.end() && viewer->second.view.contains(chunk);
}

std::optional<Box> Replicator::view_of(ViewerId id) const {
  const auto viewer = viewers_.find(id);
  return viewer != viewers_.end() ? viewer->second.bounds : std::nullopt;
}

void Replicator::watch(const Simulation& world, ViewerId id, ChunkPos chunk) {
  const auto [watched, is_new] = watched_.try_emplace(chunk);
  watched->second.push_back(id);
  if (!is_new) return;
  for (const SectionSlot& slot : world.chunk(chunk).sections)
    labels_.reread(world, origin_of(chunk, slot), [](const Label&) { return false; });
}

void Replicator::unwatch(ViewerId id, ChunkPos chunk) {
  std::vector<ViewerId>& viewers = watched_.at(chunk);
  std::erase(viewers, id);
  if (!viewers.empty()) return;
  labels_.forget(chunk);
  watched_.erase(chunk);
}

Replicator::ChunkChanges Replicator::gather(const Simulation& world,
                                            const LabelIndex::Serials& regrouped) const {
  ChunkChanges changes;
  for (const Selection& selection : world.changes().blocks) {
    if (!watched_.contains(chunk_of(selection.brick))) continue;
    auto& blocks =
        changes[chunk_of(selection.brick)].sections[section_of(selection.brick).y].blocks;
    for_each_position(selection, [&](Position position) {
      if (blocks.size() <= max_single_changes) blocks.push_back(position);
    });
  }
  for (const Position place :
       world.changed_machines([&](ChunkPos chunk) { return watched_.contains(chunk); }))
    changes[chunk_of(place)].machines.push_back(place);
  for (const Position end : world.changes().link_ends) {
    if (watched_.contains(chunk_of(end))) changes[chunk_of(end)].link_ends.push_back(end);
  }

  for (const NetworkSerial serial : regrouped) {
    const LabelIndex::Sections* sections = labels_.showing(serial);
    if (sections == nullptr) continue;
    for (const auto& [section, count] : *sections)
      changes[chunk_of(section)].sections.try_emplace(section.y);
  }
  return changes;
}

void Replicator::tell_viewers(ChunkPos chunk, Publication::PartId fields,
                              Publication::PartId legacy_fields) {
  for (const ViewerId viewer : watched_.at(chunk)) {
    if (!behind_.empty() && behind_.contains(viewer)) {
      missed_.emplace_back(viewer, chunk);
    } else {
      const bool is_clipped = legacy_fields != fields && of_legacy_height_.contains(viewer);
      next_.add_to_delta(viewer, is_clipped ? legacy_fields : fields);
    }
  }
}

void Replicator::tell_chunk(const Simulation& world, ChunkPos chunk, const ChunkChange& change,
                            const LabelIndex::Serials& regrouped, News& news) {
  Scratch<v1::Delta> scratch;
  v1::Delta& part = scratch.message;
  v1::Chunk& message = *part.add_chunks();
  std::vector<Position> machines = change.machines;
  absl::flat_hash_set<int32_t> sent_whole;  // Viewers drop the machines of these sections.
  for (const auto& [y, section] : change.sections) {
    const Position origin{chunk.x * 16, y, chunk.z * 16};
    const auto holds = [&, &edited = section](const Label& label) {
      return !regrouped.contains(label.serial) &&
             !edited.covers(position_in_section(origin, label.index));
    };
    const auto [labels, newcomers] = section.blocks.empty()
                                         ? labels_.follow(world, origin, regrouped)
                                         : labels_.reread(world, origin, holds);
    for (const NetworkId id : newcomers) news[id].new_in.push_back(chunk);
    if (labels.empty() && section.blocks.empty()) continue;
    v1::Section& out = *message.add_sections();
    out.set_y(y >> 4);
    if (!labels.empty()) codec::encode_labels(labels, *out.mutable_label_changes());
    if (section.blocks.size() <= max_single_changes) {
      encode_changes(world.content(), world.section(origin), section.blocks, out);
      continue;
    }
    codec::encode_blocks(world.content(), world.section(origin), *out.mutable_blocks());
    sent_whole.insert(y);
  }
  if (!sent_whole.empty()) {
    for (const Position place : world.machines_in(chunk)) {
      // A large machine that is clipped from below is in the lowest section that is left.
      const int32_t y = section_of(place).y;
      if (sent_whole.contains(y) || sent_whole.contains(std::max(y, legacy_min_y)))
        machines.push_back(place);
    }
  }
  for (const Position place : each_once(std::move(machines)))
    codec::encode_machine(world, place, *message.add_machines());
  for (const Position end : each_once(change.link_ends))
    codec::encode_link_ends(world, end, *message.add_links());
  if (message.sections().empty() && message.machines().empty() && message.links().empty()) return;

  encode(chunk, *message.mutable_position());
  const Publication::PartId fields = next_.add(part.SerializeAsString());
  const bool is_clipped = !of_legacy_height_.empty() && clip_to_legacy_height(message);
  tell_viewers(chunk, fields, is_clipped ? next_.add(part.SerializeAsString()) : fields);
}

void Replicator::tell_networks(const Simulation& world, News& news, const NetworkLineage& lineage) {
  for (const NetworkId id : world.changes().networks) {
    if (labels_.showing(world.serial_of(id)) != nullptr) news[id].changed = true;
  }
  for (const auto& [id, item] : news) {
    const NetworkSerial serial = world.serial_of(id);
    Scratch<v1::Delta> scratch;
    v1::Delta& part = scratch.message;
    v1::Network& message = *part.add_networks();
    codec::encode_network(world.network(id), message);
    lineage.describe(message);
    const Publication::PartId fields = next_.add(part.SerializeAsString());
    const auto tell = [&](ChunkPos chunk) { tell_viewers(chunk, fields, fields); };
    if (item.changed) {
      for (const auto& [section, count] : *labels_.showing(serial)) tell(chunk_of(section));
    } else {
      std::ranges::for_each(item.new_in, tell);
    }
  }
}

void Replicator::take_turns(const Simulation& world, ViewerId id, Snapshots& snapshots) {
  Viewer& viewer = viewers_.at(id);
  std::erase_if(viewer.unloaded, [&](ChunkPos chunk) {
    if (world.chunk(chunk).loaded) viewer.turns.push_back(chunk);
    return world.chunk(chunk).loaded || !viewer.unsent.contains(chunk);
  });
  auto turn = viewer.turns.begin();
  for (; turn != viewer.turns.end() && viewer.unread_bytes < window_bytes_;
       ++turn, ++viewer.turns_taken) {
    const ChunkPos chunk = *turn;
    if (!viewer.unsent.contains(chunk)) continue;
    if (!world.chunk(chunk).loaded) {
      viewer.unloaded.push_back(chunk);
      continue;
    }
    const auto [snapshot, is_new] =
        snapshots.try_emplace(std::pair(chunk, of_legacy_height_.contains(id)));
    if (is_new) {
      Scratch<v1::ServerMessage> scratch;
      encode_snapshot(world, id, chunk, *scratch.message.mutable_snapshot());
      snapshot->second = next_.add({});
      append_frame(next_.parts.back(), scratch.message);
    }
    next_.by_viewer[id].snapshots.push_back(snapshot->second);
    viewer.unread_bytes += next_.parts[snapshot->second].size();
    viewer.unsent.erase(chunk);
    watch(world, id, chunk);
  }
  viewer.turns.erase(viewer.turns.begin(), turn);
}

void Replicator::tell_snapshots(const Simulation& world) {
  for (const auto& [id, chunk] : std::exchange(missed_, {})) {
    if (is_due(id, chunk)) continue;
    unwatch(id, chunk);
    make_due(id, chunk, true);
  }
  Snapshots snapshots;
  absl::erase_if(with_unsent_, [&](ViewerId id) {
    take_turns(world, id, snapshots);
    return viewers_.at(id).unsent.empty();
  });
}

Publication Replicator::publish(const Simulation& world) {
  if (!watched_.empty()) {
    const NetworkLineage lineage(
        world.changes(), [&](NetworkSerial serial) { return labels_.showing(serial) != nullptr; });
    LabelIndex::Serials regrouped;
    for (const Regrouping& merge : world.changes().merges) regrouped.insert(merge.other);
    for (const Regrouping& split : world.changes().splits) regrouped.insert(split.survivor);
    News news;
    for (const auto& [chunk, change] : gather(world, regrouped))
      tell_chunk(world, chunk, change, regrouped, news);
    tell_networks(world, news, lineage);
  }

  tell_snapshots(world);
  next_.tick = world.tick();
  return std::exchange(next_, {});
}

}  // namespace busbar::net

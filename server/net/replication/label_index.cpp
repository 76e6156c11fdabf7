#include "server/net/replication/label_index.hpp"

#include <absl/container/inlined_vector.h>

namespace busbar::net {

// Counts one section's labels in and out. Neighbours mostly name the same network, and count once.
class LabelIndex::Tally {
 public:
  void add(const Label& label) { count(gains_, label); }
  void remove(const Label& label) { count(losses_, label); }

  // Gives the newcomers.
  std::vector<NetworkId> enter(LabelIndex& book, Position section) const {
    std::vector<NetworkId> newcomers;
    for (const auto& [label, count] : gains_) {
      int& shown = book.shown_in_[label.serial][section];
      if (std::exchange(shown, shown + count) == 0) newcomers.push_back(label.network);
    }
    for (const auto& [label, count] : losses_) {
      const auto sections = book.shown_in_.find(label.serial);
      const auto shown = sections->second.find(section);
      shown->second -= count;
      if (shown->second == 0) sections->second.erase(shown);
      if (sections->second.empty()) book.shown_in_.erase(sections);
    }
    return newcomers;
  }

 private:
  using Runs = absl::InlinedVector<std::pair<Label, int>, 8>;

  static void count(Runs& runs, const Label& label) {
    if (runs.empty() || runs.back().first.serial != label.serial) runs.emplace_back(label, 0);
    ++runs.back().second;
  }

  Runs gains_;
  Runs losses_;
};

LabelIndex::Update LabelIndex::reread(const Simulation& world, Position section, Holds holds) {
  const std::vector<Piece> pieces = world.pieces(section);
  std::vector<Label>& labels = labels_[chunk_of(section)][section.y];
  const std::vector<Label> before = std::exchange(labels, {});
  labels.reserve(pieces.size());
  Update update;
  Tally tally;
  auto old = before.begin();
  const auto drop_those_below = [&](uint32_t index) {
    for (; old != before.end() && old->index < index; ++old) {
      tally.remove(*old);
      update.changed.push_back({old->index});
    }
  };
  for (const Piece& piece : pieces) {
    const uint32_t index = index_in_section(piece.lowest);
    drop_those_below(index);
    const Label* earlier = old != before.end() && old->index == index ? &*old++ : nullptr;
    if (earlier != nullptr && holds(*earlier)) {
      labels.emplace_back(*earlier).anchor = piece.anchor;
      continue;
    }
    const Label& label = labels.emplace_back(world.label(index, piece.anchor));
    if (earlier != nullptr && earlier->serial == label.serial) continue;
    if (earlier != nullptr) tally.remove(*earlier);
    tally.add(label);
    update.changed.push_back(label);
  }
  drop_those_below(section_volume);
  update.newcomers = tally.enter(*this, section);
  return update;
}

LabelIndex::Update LabelIndex::follow(const Simulation& world, Position section,
                                      const Serials& regrouped) {
  Update update;
  Tally tally;
  for (Label& label : labels_.at(chunk_of(section)).at(section.y)) {
    if (!regrouped.contains(label.serial)) continue;
    const Label now = world.label(label.index, label.anchor);
    if (now.serial == label.serial) continue;
    tally.remove(std::exchange(label, now));
    tally.add(label);
    update.changed.push_back(label);
  }
  update.newcomers = tally.enter(*this, section);
  return update;
}

void LabelIndex::forget(ChunkPos chunk) {
  const auto sections = labels_.extract(chunk);
  if (!sections) return;
  for (const auto& [y, labels] : sections.mapped()) {
    Tally tally;
    for (const Label& label : labels) tally.remove(label);
    tally.enter(*this, {chunk.x * 16, y, chunk.z * 16});
  }
}

const LabelIndex::Sections* LabelIndex::showing(NetworkSerial serial) const {
  const auto found = shown_in_.find(serial);
  return found != shown_in_.end() ? &found->second : nullptr;
}

}  // namespace busbar::net

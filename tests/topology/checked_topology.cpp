#include "tests/topology/checked_topology.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <ranges>
#include <tuple>

namespace busbar::topology {
namespace {

bool has(uint8_t links, Face face) { return (links >> index_of(face) & 1U) != 0; }

// Takes the piece that holds `start` out of `unseen`, and returns its size.
uint32_t take_piece(const baseline::Networks& networks, Position start,
                    std::set<Position>& unseen) {
  unseen.erase(start);
  std::vector piece{start};
  for (size_t i = 0; i < piece.size(); ++i) {
    for (const Face face : all_faces) {
      const Position next = neighbour(piece[i], face);
      if (section_of(next) != section_of(start) || !networks.linked(piece[i], face)) continue;
      if (unseen.erase(next) != 0) piece.push_back(next);
    }
  }
  return static_cast<uint32_t>(piece.size());
}

}  // namespace

CheckedTopology::CheckedTopology() : topology_(listeners()) {}

Listeners CheckedTopology::listeners() {
  return {
      .created =
          [this](NetworkId network) {
            ++events_;
            EXPECT_TRUE(roots_.emplace(network, topology_.root(network)).second);
          },
      .destroyed =
          [this](NetworkId network) {
            ++events_;
            EXPECT_GT(topology_.size(network), 0U);
            EXPECT_EQ(roots_.erase(network), 1U);
          },
      .merging =
          [this](NetworkId survivor, NetworkId other) {
            ++events_;
            EXPECT_GE(topology_.size(survivor), topology_.size(other));
            EXPECT_EQ(roots_.erase(other), 1U);
            EXPECT_TRUE(roots_.contains(survivor));
            old_roots_.erase(topology_.root(other));
          },
      .split = [this](NetworkId survivor, NetworkId other) { on_split(survivor, other); },
  };
}

void CheckedTopology::on_split(NetworkId survivor, NetworkId other) {
  ++events_;
  EXPECT_GE(topology_.size(survivor), topology_.size(other));
  EXPECT_TRUE(roots_.contains(survivor));
  EXPECT_TRUE(roots_.emplace(other, topology_.root(other)).second);
  // The baseline is always edited first.
  EXPECT_EQ(topology_.size(other), baseline_.network_of(topology_.root(other)).size());
}

void CheckedTopology::begin_edit() {
  events_ = 0;
  old_roots_.clear();
  for (const auto& [network, root] : roots_) old_roots_.insert(root);
}

// A root stays one until its block is removed or a merge retires it.
void CheckedTopology::end_edit() {
  for (auto& [network, root] : roots_) {
    root = topology_.root(network);
    old_roots_.erase(root);
  }
  for (const Position root : old_roots_) EXPECT_FALSE(blocks_.contains(root)) << to_string(root);
}

void CheckedTopology::add(Wire wire) {
  std::set<NetworkId> joined;
  for (const Face face : all_faces) {
    if (has(wire.links, face)) joined.insert(*topology_.network_at(neighbour(wire.position, face)));
  }
  begin_edit();
  blocks_.insert(wire.position);
  baseline_.add(wire.position, wire.links);
  topology_.add(wire.position, wire.links);
  end_edit();
  EXPECT_EQ(events_, joined.empty() ? 1 : std::ssize(joined) - 1);
}

void CheckedTopology::add(std::span<const Wire> wires, const std::set<Position>& marks) {
  std::map<Position, size_t> index;
  std::vector<Addition> additions;
  for (const auto [position, links] : wires) {
    const auto [entry, is_new] = index.emplace(brick_of(position), additions.size());
    if (is_new) additions.push_back({brick_of(position)});
    Addition& addition = additions[entry->second];
    addition.blocks |= bit_of(position);
    if (marks.contains(position)) addition.marks |= bit_of(position);

    uint8_t ready = 0;
    for (const Face face : all_faces) {
      if (!has(links, face)) continue;
      addition.links[index_of(face)] |= bit_of(position);
      if (baseline_.contains(neighbour(position, face))) ready |= 1U << index_of(face);
    }
    blocks_.insert(position);
    baseline_.add(position, ready);
  }
  marks_.insert(marks.begin(), marks.end());
  begin_edit();
  topology_.add(additions);
  end_edit();
}

void CheckedTopology::remove(Position position) {
  const std::set<Position> cut_ends = linked_to(position);
  check_survey({position}, std::array{Selection{brick_of(position), bit_of(position)}});
  begin_edit();
  blocks_.erase(position);
  marks_.erase(position);
  baseline_.remove(position);
  topology_.remove(position);
  end_edit();

  std::set<const baseline::Blocks*> parts;
  for (const Position cut_end : cut_ends) parts.insert(&baseline_.network_of(cut_end));
  EXPECT_EQ(events_, parts.empty() ? 1 : std::ssize(parts) - 1);
}

void CheckedTopology::remove(const std::set<Position>& positions) {
  std::map<Position, Bitboard> bricks;
  for (const Position position : positions) bricks[brick_of(position)] |= bit_of(position);
  std::vector<Selection> selections;
  selections.reserve(bricks.size());
  for (const auto& [brick, blocks] : bricks) selections.push_back({brick, blocks});
  check_survey(positions, selections);

  for (const Position position : positions) {
    blocks_.erase(position);
    marks_.erase(position);
    baseline_.remove(position);
  }
  begin_edit();
  topology_.remove(selections);
  end_edit();
}

void CheckedTopology::link_to(Position position, auto far, Position other) {
  const bool merges = !baseline_.network_of(position).contains(other);
  begin_edit();
  baseline_.link(position, far);
  topology_.link(position, far);
  end_edit();
  EXPECT_EQ(events_, merges ? 1 : 0);
}

void CheckedTopology::cut_from(Position position, auto far) {
  const size_t size = baseline_.network_of(position).size();
  begin_edit();
  baseline_.cut(position, far);
  topology_.cut(position, far);
  end_edit();
  EXPECT_EQ(events_, baseline_.network_of(position).size() < size ? 1 : 0);
}

void CheckedTopology::link(Position position, Face face) {
  link_to(position, face, neighbour(position, face));
}

void CheckedTopology::cut(Position position, Face face) { cut_from(position, face); }

void CheckedTopology::link(Position a, Position b) { link_to(a, b, b); }

void CheckedTopology::cut(Position a, Position b) { cut_from(a, b); }

void CheckedTopology::set_mark(Position position, bool marked) {
  if (marked) {
    marks_.insert(position);
  } else {
    marks_.erase(position);
  }
  topology_.set_mark(position, marked);
}

std::set<Position> CheckedTopology::linked_to(Position position) const {
  std::set<Position> others = baseline_.far_ends(position);
  for (const Face face : all_faces) {
    if (baseline_.linked(position, face)) others.insert(neighbour(position, face));
  }
  return others;
}

void CheckedTopology::check_survey(const std::set<Position>& positions,
                                   std::span<const Selection> bricks) const {
  std::map<NetworkId, std::pair<uint64_t, std::set<Position>>> expected;
  for (const Position position : positions) {
    auto& [removed, cut_ends] = expected[*topology_.network_at(position)];
    ++removed;
    for (const Position next : linked_to(position)) {
      if (!positions.contains(next)) cut_ends.insert(next);
    }
  }
  const std::vector<Loss> losses = topology_.survey(bricks);
  ASSERT_TRUE(std::ranges::equal(losses, std::views::keys(expected), {}, &Loss::network));
  for (const Loss& loss : losses) {
    EXPECT_EQ(loss.removed, expected[loss.network].first);
    EXPECT_TRUE(std::ranges::equal(loss.cut_ends, expected[loss.network].second));
  }
}

void CheckedTopology::check() const {
  ASSERT_EQ(topology_.validate(), "");
  check_networks();
  check_pieces();
}

void CheckedTopology::check_networks() const {
  size_t total = 0;
  for (const auto& [network, root] : roots_) {
    const baseline::Blocks& members = baseline_.network_of(root);
    total += members.size();
    ASSERT_EQ(topology_.size(network), members.size());

    std::set<Position> marks;
    for (const Position member : members) {
      ASSERT_EQ(topology_.network_at(member), network) << to_string(member);
      if (marks_.contains(member)) marks.insert(member);
    }
    std::vector<Position> listed;
    topology_.list_marks(network, listed);
    std::ranges::sort(listed);
    ASSERT_TRUE(std::ranges::equal(listed, marks));
    ASSERT_EQ(topology_.mark_count(network), marks.size());
  }
  ASSERT_EQ(total, blocks_.size());
}

void CheckedTopology::check_pieces() const {
  using Summary = std::tuple<Position, uint32_t, NetworkId>;
  std::map<Position, std::vector<Summary>> sections;
  for (std::set<Position> unseen = blocks_; !unseen.empty();) {
    const Position lowest = *unseen.begin();
    sections[section_of(lowest)].emplace_back(lowest, take_piece(baseline_, lowest, unseen),
                                              *topology_.network_at(lowest));
  }
  const auto summary = [&](const Piece& piece) {
    return Summary(piece.lowest, piece.size, topology_.network_at(piece.anchor));
  };
  for (const auto& [section, expected] : sections) {
    ASSERT_TRUE(std::ranges::equal(topology_.pieces(section), expected, {}, summary));
  }
}

}  // namespace busbar::topology

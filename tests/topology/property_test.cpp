// Random edits in a box, checked against the baseline. The boxes lie across the borders of cells.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <random>

#include "server/simulation/topology/rank.hpp"
#include "tests/topology/checked_topology.hpp"

namespace busbar::topology {
namespace {

struct Arena {
  const char* name;
  Position low;
  Position extent;
  uint32_t link_percent;
  int edits = 1000;
  uint32_t long_percent = 0;  // Of the edits, those that make or cut a long link.
  int32_t spacing = 1;        // Above 1, blocks stand that far apart along x and z.
};

void PrintTo(const Arena& arena, std::ostream* out) { *out << arena.name; }

class Player {
 public:
  Player(const Arena& arena, uint32_t seed) : arena_(arena), random_(seed) {}

  void play() {
    fill(whole_arena(), 97);
    for (int edit = 0; edit < arena_.edits && !testing::Test::HasFailure(); ++edit) {
      random_edit();
      if (edit % 50 == 0) topology_.check();
    }
    topology_.check();
    clear(whole_arena(), 100);
    topology_.check();
  }

  // How many long links have been cut that split their network, and how many that did not.
  [[nodiscard]] int bridges_cut() const { return bridges_cut_; }
  [[nodiscard]] int loops_cut() const { return loops_cut_; }

 private:
  int32_t below(int32_t limit) { return static_cast<int32_t>(random_() % limit); }
  bool chance(uint32_t percent) { return random_() % 100 < percent; }
  [[nodiscard]] bool present(Position p) const { return topology_.blocks().contains(p); }

  [[nodiscard]] Position place_of(Position cell) const {
    return arena_.low + Position{cell.x * arena_.spacing, cell.y, cell.z * arena_.spacing};
  }
  Position random_cell() {
    return {below(arena_.extent.x), below(arena_.extent.y), below(arena_.extent.z)};
  }

  [[nodiscard]] std::vector<Position> box(Position low, Position extent) const {
    const Position end = arena_.extent;
    std::vector<Position> places;
    for (int32_t x = low.x; x < std::min(low.x + extent.x, end.x); ++x) {
      for (int32_t y = low.y; y < std::min(low.y + extent.y, end.y); ++y) {
        for (int32_t z = low.z; z < std::min(low.z + extent.z, end.z); ++z) {
          places.push_back(place_of({x, y, z}));
        }
      }
    }
    return places;
  }
  [[nodiscard]] std::vector<Position> whole_arena() const { return box({}, arena_.extent); }
  std::vector<Position> random_box() {
    return box(random_cell(), {1 + below(20), 1 + below(6), 1 + below(10)});
  }

  void random_edit() {
    if (chance(arena_.long_percent)) return chance(70) ? make_long_link() : cut_long_link();
    const Position position = place_of(random_cell());
    const Face face = all_faces[below(6)];
    const int32_t roll = below(100);
    if (roll < 8) return fill(random_box(), 95);
    if (roll < 11) return clear(random_box(), chance(50) ? 100 : 30);
    if (!present(position)) return add(position);
    if (roll < 20) return topology_.set_mark(position, chance(70));
    if (roll < 45 || !present(neighbour(position, face))) {
      topology_.remove(position);
      if (chance(70)) add(position);
      return;
    }
    topology_.cut(position, face);
    if (chance(arena_.link_percent)) topology_.link(position, face);
    if (chance(10)) topology_.link(neighbour(position, face), opposite(face));
  }

  // Half are short, so that some lie within one brick, or beside a link by face.
  void make_long_link() {
    const Position cell = random_cell();
    const Position a = place_of(cell);
    const Position b =
        place_of(chance(50) ? random_cell() : cell + Position{below(3), below(2), below(3) - 1});
    if (a == b || !present(a) || !present(b)) return;
    topology_.link(a, b);
    if (chance(10)) topology_.link(b, a);
    long_links_.emplace_back(a, b);
  }

  // The link may have gone already, by a cut or with a block.
  void cut_long_link() {
    if (long_links_.empty()) return;
    const auto recent = static_cast<int32_t>(std::min<size_t>(long_links_.size(), 100));
    auto [a, b] = long_links_.rbegin()[below(recent)];
    if (!present(a) || !present(b)) return;
    if (chance(50)) std::swap(a, b);
    const bool stood = topology_.expected().far_ends(a).contains(b);
    topology_.cut(a, b);
    if (stood) ++(topology_.expected().network_of(a).contains(b) ? loops_cut_ : bridges_cut_);
    if (chance(50)) topology_.link(a, b);
  }

  void add(Position position) {
    Wire wire{position};
    for (const Face face : all_faces) {
      if (present(neighbour(position, face)) && chance(arena_.link_percent)) {
        wire.links |= 1U << index_of(face);
      }
    }
    topology_.add(wire);
  }

  void fill(const std::vector<Position>& places, uint32_t percent) {
    std::map<Position, uint8_t> links;
    std::set<Position> marks;
    for (const Position place : places) {
      if (present(place) || !chance(percent)) continue;
      uint8_t& own = links[place];
      if (chance(5)) marks.insert(place);
      for (const Face face : all_faces) {
        const auto earlier = links.find(neighbour(place, face));
        if (earlier == links.end() && !present(neighbour(place, face))) continue;
        if (!chance(arena_.link_percent)) continue;
        own |= 1U << index_of(face);
        if (earlier != links.end()) earlier->second |= 1U << index_of(opposite(face));
      }
    }
    std::vector<Wire> wires;
    wires.reserve(links.size());
    for (const auto& [position, faces] : links) wires.push_back({position, faces});
    if (chance(50)) std::ranges::shuffle(wires, random_);
    topology_.add(wires, marks);
  }

  void clear(const std::vector<Position>& places, uint32_t percent) {
    std::set<Position> doomed;
    for (const Position place : places) {
      if (present(place) && chance(percent)) doomed.insert(place);
    }
    topology_.remove(doomed);
  }

  Arena arena_;
  std::mt19937 random_;
  CheckedTopology topology_;
  std::vector<std::pair<Position, Position>> long_links_;  // All that were ever made.
  int bridges_cut_ = 0;
  int loops_cut_ = 0;
};

// `--gtest_random_seed=N` plays other games.
uint32_t seed() { return static_cast<uint32_t>(GTEST_FLAG_GET(random_seed)); }

class RandomEdits : public testing::TestWithParam<Arena> {};

TEST_P(RandomEdits, AgreeWithTheBaseline) { Player(GetParam(), seed()).play(); }

INSTANTIATE_TEST_SUITE_P(
    Arenas, RandomEdits,
    testing::Values(Arena{"one_brick", {4, 4, 4}, {4, 4, 4}, 45},
                    Arena{"sparse_cube", {-5, -5, -5}, {9, 9, 9}, 30},
                    Arena{"dense_cube", {-4, -4, -4}, {8, 8, 8}, 90},
                    Arena{"half_linked_plane", {-18, 0, -18}, {36, 1, 22}, 58},
                    Arena{"line", {-700, 3, 0}, {800, 1, 1}, 100},
                    Arena{"ladder", {0, 15, -100}, {1, 2, 300}, 92},
                    Arena{"column", {15, -140, 7}, {2, 200, 1}, 92},
                    Arena{
                        "lowest_corner", {-max_horizontal, min_y, -max_horizontal}, {18, 3, 6}, 50},
                    Arena{"highest_corner",
                          {max_horizontal - 5, max_y - 17, max_horizontal - 2},
                          {6, 18, 3},
                          50}),
    testing::PrintToStringParamName());

class RandomLongLinks : public testing::TestWithParam<Arena> {};

TEST_P(RandomLongLinks, AgreeWithTheBaseline) {
  Player player(GetParam(), seed());
  player.play();
  EXPECT_GT(player.bridges_cut(), 0);
  EXPECT_GT(player.loops_cut(), 0);
}

INSTANTIATE_TEST_SUITE_P(
    Arenas, RandomLongLinks,
    testing::Values(Arena{"one_brick", {4, 4, 4}, {4, 4, 4}, 25, 2000, 70},
                    Arena{"sparse_cube", {-5, -5, -5}, {9, 9, 9}, 25, 2000, 70},
                    Arena{"dense_plane", {-10, 0, -10}, {20, 1, 20}, 60, 2000, 60},
                    Arena{"line", {-300, 3, 0}, {400, 1, 1}, 90, 2000, 60},
                    Arena{"column", {15, -140, 7}, {2, 200, 1}, 70, 2000, 60},
                    Arena{"poles", {-30, -1, -30}, {9, 2, 9}, 30, 3000, 92, 7},
                    Arena{"pylons", {-400, 0, -400}, {14, 1, 10}, 0, 3000, 92, 61},
                    Arena{"highest_corner",
                          {max_horizontal - 600, max_y - 1, max_horizontal - 600},
                          {7, 2, 7},
                          30,
                          3000,
                          92,
                          100}),
    testing::PrintToStringParamName());

TEST(RandomEditsAtCellBorders, AgreeWithTheBaselineAtEveryLevel) {
  for (int32_t sections = 1; sections < 1 << 22 && !HasFailure(); sections *= 2) {
    // The nearest border of cells that are this wide.
    const int32_t offset = origin_section % sections;
    const int32_t border = 16 * (2 * offset < sections ? -offset : sections - offset);
    SCOPED_TRACE(border);
    Player({"", {border - 5, -1, border - 5}, {10, 2, 10}, 45, 60}, seed() + sections).play();
    Player({"", {border - 20, -1, border - 20}, {5, 2, 5}, 45, 150, 85, 9}, seed() + sections)
        .play();
  }
}

}  // namespace
}  // namespace busbar::topology

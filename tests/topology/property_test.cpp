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

 private:
  int32_t below(int32_t limit) { return static_cast<int32_t>(random_() % limit); }
  bool chance(uint32_t percent) { return random_() % 100 < percent; }
  [[nodiscard]] bool present(Position p) const { return topology_.blocks().contains(p); }

  Position random_position() {
    return arena_.low +
           Position{below(arena_.extent.x), below(arena_.extent.y), below(arena_.extent.z)};
  }

  [[nodiscard]] std::vector<Position> box(Position low, Position extent) const {
    const Position end = arena_.low + arena_.extent;
    std::vector<Position> places;
    for (int32_t x = low.x; x < std::min(low.x + extent.x, end.x); ++x) {
      for (int32_t y = low.y; y < std::min(low.y + extent.y, end.y); ++y) {
        for (int32_t z = low.z; z < std::min(low.z + extent.z, end.z); ++z) {
          places.push_back({x, y, z});
        }
      }
    }
    return places;
  }
  [[nodiscard]] std::vector<Position> whole_arena() const { return box(arena_.low, arena_.extent); }
  std::vector<Position> random_box() {
    return box(random_position(), {1 + below(20), 1 + below(6), 1 + below(10)});
  }

  void random_edit() {
    const Position position = random_position();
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

TEST(RandomEditsAtCellBorders, AgreeWithTheBaselineAtEveryLevel) {
  for (int32_t sections = 1; sections < 1 << 22 && !HasFailure(); sections *= 2) {
    // The nearest border of cells that are this wide.
    const int32_t offset = origin_section % sections;
    const int32_t border = 16 * (2 * offset < sections ? -offset : sections - offset);
    SCOPED_TRACE(border);
    Player({"", {border - 5, -1, border - 5}, {10, 2, 10}, 45, 60}, seed() + sections).play();
  }
}

}  // namespace
}  // namespace busbar::topology

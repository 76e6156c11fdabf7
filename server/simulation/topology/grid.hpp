#pragma once

// Where the blocks and links are. A hash table finds a section, which holds only those of its 64
// bricks that have blocks, side by side and in order. A brick holds bitboards.

#include <array>
#include <cassert>
#include <memory>
#include <utility>
#include <vector>

#include "common/hash_map.hpp"
#include "common/position.hpp"
#include "common/small_vector.hpp"
#include "server/simulation/topology/bitboard.hpp"
#include "server/simulation/topology/hierarchy.hpp"
#include "server/simulation/topology/tally.hpp"

namespace busbar::topology {

// Blocks that are connected without leaving their brick, and their node of the hierarchy.
struct Leaf {
  Bitboard blocks = 0;
  NodeId node = no_node;
};

struct Brick {
  Links links{};
  Bitboard marks = 0;
  SmallVector<Leaf, 1> leaves;
};

// The leaf of a brick that holds `block`, if any.
auto* find_leaf(auto& brick, Bitboard block) {
  for (auto& leaf : brick.leaves) {
    if ((leaf.blocks & block) != 0) return &leaf;
  }
  return decltype(brick.leaves.data()){};
}

// The last leaf takes its place. A lone leaf moves back into its brick.
inline void erase_leaf(Brick& brick, Leaf& leaf) {
  leaf = brick.leaves.back();
  brick.leaves.pop_back();
  if (brick.leaves.size() == 1) brick.leaves.shrink_to_fit();
}

// Starts to load a brick, which may lie across two cache lines.
inline void prefetch(const Brick& brick) {
  __builtin_prefetch(&brick.links);
  __builtin_prefetch(&brick + 1);
}

// Bricks move when another of their section is inserted or erased.
struct Section {
  Bitboard slots = 0;               // Bricks lie in a section as blocks do in a brick.
  std::unique_ptr<Brick[]> bricks;  // One for each of `slots`, in order.

  static constexpr Bitboard slot_of(Position p) { return bit_of({p.x >> 2, p.y >> 2, p.z >> 2}); }
  [[nodiscard]] uint32_t index_of(Bitboard slot) const { return count(slots & (slot - 1)); }
};

// The brick in a slot, if there is both a section and a brick.
inline Brick* find_brick(const Section* section, Bitboard slot) {
  const bool found = section != nullptr && (section->slots & slot) != 0;
  return found ? &section->bricks[section->index_of(slot)] : nullptr;
}

// Sections and bricks are named by any position inside them.
class Grid {
 public:
  [[nodiscard]] const Section* find_section(Position position) const {
    const Table& table = tables_[table_of(position)];
    const auto found = table.find(pack(section_of(position)));
    return found == table.end() ? nullptr : &found->second;
  }

  [[nodiscard]] const Brick* find(Position position) const {
    return find_brick(find_section(position), Section::slot_of(position));
  }
  Brick* find(Position position) { return const_cast<Brick*>(std::as_const(*this).find(position)); }
  Brick& at(Position position) {
    Brick* brick = find(position);
    assert(brick != nullptr);
    return *brick;
  }
  // Adds empty bricks in those of the slots of a section that have none.
  void insert(Position section, Bitboard slots);
  void erase(Position position);

  // Calls `visit(corner, brick)` for each brick of a section, in order.
  void for_each_brick(Position section, auto&& visit) const {
    const Section* found = find_section(section);
    if (found == nullptr) return;
    const Brick* brick = found->bricks.get();
    for_each_position({}, found->slots, [&](Position slot) {
      visit(section + Position{4 * slot.x, 4 * slot.y, 4 * slot.z}, *brick++);
    });
  }

  // In order.
  [[nodiscard]] std::vector<Position> sections() const;

 private:
  using Table = HashMap<PackedBrick, Section>;

  // A table that grows moves all that it holds. Many small ones keep that pause short.
  static constexpr size_t table_count = 64;

  static constexpr size_t table_of(Position p) {
    return static_cast<size_t>((p.x >> 4) + 27 * (p.y >> 4) + 11 * (p.z >> 4)) % table_count;
  }

  std::array<Table, table_count> tables_;
};

// The blocks of the brick `next`, which lies at `face`, that `blocks` of `brick` link to.
inline Bitboard linked_across(const Brick& brick, Bitboard blocks, Face face, const Brick& next) {
  // A link is stored at its lower end.
  const size_t axis = axis_of(face);
  const Bitboard linked =
      is_forward(face) ? step_across(brick.links[axis], face) : next.links[axis];
  return step_across(blocks, face) & linked;
}

// The links along the axis of `face` that include those between a brick and the next.
inline Bitboard& links_between(Brick& brick, Face face, Brick& next) {
  return (is_forward(face) ? brick : next).links[axis_of(face)];
}

// Calls `visit(face, next, ends)` for each face at which `blocks` have links that leave their
// brick: `ends` are the blocks of the brick `next` that those links lead to.
void for_each_crossing(auto& grid, Position corner, const Brick& brick, Bitboard blocks,
                       auto&& visit) {
  for (const Face face : all_faces) {
    const Bitboard starts = is_forward(face) ? blocks & brick.links[axis_of(face)] : blocks;
    if ((starts & border(face)) == 0) continue;
    auto* next = grid.find(next_brick(corner, face));
    if (next == nullptr) continue;
    if (const Bitboard ends = linked_across(brick, blocks, face, *next)) visit(face, *next, ends);
  }
}

}  // namespace busbar::topology

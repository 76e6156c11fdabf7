#pragma once

// Large machines. Each of their blocks is the same `Block`, and its chunk knows the box of them
// all: the body. The machine itself lives at the lowest corner, and works while the body is whole.

#include <optional>
#include <vector>

#include "server/simulation/state/blocks.hpp"

namespace busbar {

Extent footprint(const BlockType& type, Face facing);

// The position alone, unless a loaded block of a large machine is there.
Box body_at(const World& world, Position position);

// Its lowest block in each chunk that it reaches into.
std::vector<Position> parts_of(Box body);

// Whether all of it is loaded. A part is lost for good if its chunk was reset.
bool is_whole(const World& world, Box body);

// The machine that a loaded block belongs to, unless its lowest corner is out of reach.
std::optional<MachineId> find_machine(const World& world, Position position);

// Fails unless the block is loaded, with all the rest of its body.
Result<> check_whole(const World& world, Position position);

// Calls `visit(outside, face)` for each block that touches the box, and the face that it touches.
template <typename Visit>
void for_each_side(Box box, Visit&& visit) {
  for (const Face face : all_faces) {
    const Box moved{neighbour(box.low, face), neighbour(box.high, face)};
    Box side = moved;
    for (const auto axis : axes) {
      if (moved.low.*axis > box.low.*axis) side.low.*axis = moved.high.*axis;
      if (moved.low.*axis < box.low.*axis) side.high.*axis = moved.low.*axis;
    }
    for_each_position(side, [&](Position outside) { visit(outside, face); });
  }
}

// Reads blocks as the flow sees them: those of a body that is not whole are air.
class WorkingBlocks {
 public:
  explicit WorkingBlocks(const World& world) : world_(world), read_(world) {}

  Block operator()(Position position) {
    const Block block = read_(position);
    const bool alone = block.type == air || !read_.has_bodies();
    return alone || is_whole(world_, body_at(world_, position)) ? block : Block{};
  }

 private:
  const World& world_;
  BlockReader read_;
};

}  // namespace busbar

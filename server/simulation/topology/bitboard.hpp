#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "common/position.hpp"
#include "server/simulation/brick.hpp"

namespace busbar::topology {

// East, up and south lead forward along the axes x, y and z.
constexpr size_t axis_of(Face face) { return index_of(face) >> 1U; }
constexpr bool is_forward(Face face) { return (index_of(face) & 1U) == 0; }

// The blocks whose neighbour at `face` lies in another brick.
constexpr Bitboard border(Face face) {
  constexpr std::array<Bitboard, 6> borders{0xFFFF'0000'0000'0000, 0x0000'0000'0000'FFFF,
                                            0xF000'F000'F000'F000, 0x000F'000F'000F'000F,
                                            0x8888'8888'8888'8888, 0x1111'1111'1111'1111};
  return borders[index_of(face)];
}

// How many bits lie between a block and its neighbour in the same brick.
constexpr int stride(Face face) {
  constexpr std::array strides{16, -16, 4, -4, 1, -1};
  return strides[index_of(face)];
}

// The neighbours of `blocks` at `face` that lie in the same brick.
constexpr Bitboard step_within(Bitboard blocks, Face face) {
  return std::rotl(blocks & ~border(face), stride(face));
}

// The neighbours of `blocks` at `face` that lie in the next brick, as blocks of that brick.
constexpr Bitboard step_across(Bitboard blocks, Face face) {
  return std::rotl(blocks & border(face), -3 * stride(face));
}

constexpr Position next_brick(Position brick, Face face) {
  const Position step = neighbour({}, face);
  return brick + Position{4 * step.x, 4 * step.y, 4 * step.z};
}

constexpr uint32_t count(Bitboard blocks) { return static_cast<uint32_t>(std::popcount(blocks)); }

constexpr Bitboard lowest_bit(Bitboard blocks) { return blocks & -blocks; }

constexpr Position lowest_position(Position brick, Bitboard blocks) {
  return position_in_brick(brick, std::countr_zero(blocks));
}

constexpr void for_each_position(Position brick, Bitboard blocks, auto&& visit) {
  for (; blocks != 0; blocks &= blocks - 1) visit(lowest_position(brick, blocks));
}

// By axis: the blocks that link to their forward neighbour, in this brick or the next.
using Links = std::array<Bitboard, 3>;

// `blocks`, and those of the same brick that are one link away from them.
constexpr Bitboard spread(Bitboard blocks, const Links& links) {
  const Bitboard x = links[0] & ~border(Face::east);
  const Bitboard y = links[1] & ~border(Face::up);
  const Bitboard z = links[2] & ~border(Face::south);
  return blocks | (blocks & x) << 16U | (blocks >> 16U & x) | (blocks & y) << 4U |
         (blocks >> 4U & y) | (blocks & z) << 1U | (blocks >> 1U & z);
}

// Spreads from `reached`, among `allowed`, until it covers `goal` or can go no further.
constexpr Bitboard flood(Bitboard reached, const Links& links, Bitboard allowed, Bitboard goal) {
  while ((goal & ~reached) != 0) {
    const Bitboard next = spread(reached, links) & allowed;
    if (next == reached) break;
    reached = next;
  }
  return reached;
}

}  // namespace busbar::topology

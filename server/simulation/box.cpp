#include "server/simulation/box.hpp"

#include <fmt/core.h>

namespace busbar {
namespace {

// The blocks of a brick whose coordinate on one axis lies in low..high, counted from its corner.
// `first_layer` is those at 0 on that axis, and `stride` the distance between layers in bits.
Bitboard layers(int32_t low, int32_t high, Bitboard first_layer, int stride) {
  Bitboard blocks = 0;
  for (int32_t i = std::max(low, 0); i <= std::min(high, 3); ++i)
    blocks |= first_layer << i * stride;
  return blocks;
}

}  // namespace

Result<> check_inside_world(Position position) {
  if (inside_world(position)) return {};
  return fail(ErrorCode::outside_world,
              fmt::format("{} is outside the world: x and z lie within ±{}, y within {}..{}",
                          to_string(position), max_horizontal, min_y, max_y),
              position);
}

Result<Box> box_between(Position a, Position b) {
  TRY(check_inside_world(a));
  TRY(check_inside_world(b));
  const Box box{lower_of(a, b), higher_of(a, b)};
  const auto [x, y, z] = size_of(box);
  if (const Wide volume = Wide{x} * y * z; volume > max_box_blocks) {
    return fail(ErrorCode::too_large,
                fmt::format("a box of {} blocks is over the limit of {}", volume, max_box_blocks));
  }
  return box;
}

uint64_t volume_of(Box box) {
  const auto length = [](int32_t low, int32_t high) {
    return static_cast<uint64_t>(high - low) + 1;
  };
  return length(box.low.x, box.high.x) * length(box.low.y, box.high.y) *
         length(box.low.z, box.high.z);
}

std::vector<ChunkPos> chunks_of(Box box) {
  const ChunkPos low = chunk_of(box.low);
  const ChunkPos high = chunk_of(box.high);
  std::vector<ChunkPos> chunks;
  for (int32_t x = low.x; x <= high.x; ++x) {
    for (int32_t z = low.z; z <= high.z; ++z) chunks.push_back({x, z});
  }
  return chunks;
}

std::vector<ChunkPos> distinct(std::vector<ChunkPos> chunks) {
  std::ranges::sort(chunks);
  chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  return chunks;
}

std::vector<Selection> selections_of(Box box) {
  const auto [low, high] = box;
  const Position first = brick_of(low);
  std::vector<Selection> selections;
  for (int32_t x = first.x; x <= high.x; x += 4) {
    for (int32_t y = first.y; y <= high.y; y += 4) {
      for (int32_t z = first.z; z <= high.z; z += 4) {
        selections.push_back({{x, y, z},
                              layers(low.x - x, high.x - x, 0x0000'0000'0000'ffff, 16) &
                                  layers(low.y - y, high.y - y, 0x000f'000f'000f'000f, 4) &
                                  layers(low.z - z, high.z - z, 0x1111'1111'1111'1111, 1)});
      }
    }
  }
  return selections;
}

Box box_around(Selection selection) {
  // Its shadows, on the plane of y and z and on the axis of z.
  const Bitboard all = selection.blocks;
  const auto plane = static_cast<uint16_t>(all | all >> 16U | all >> 32U | all >> 48U);
  const auto line = static_cast<uint8_t>((plane | plane >> 4U | plane >> 8U | plane >> 12U) & 15U);
  const auto highest = [](auto bits) { return static_cast<int32_t>(std::bit_width(bits)) - 1; };
  return {selection.brick + Position{std::countr_zero(all) / 16, std::countr_zero(plane) / 4,
                                     std::countr_zero(line)},
          selection.brick + Position{highest(all) / 16, highest(plane) / 4, highest(line)}};
}

}  // namespace busbar

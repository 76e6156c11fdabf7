#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/position.hpp"

namespace busbar {

// An index into the content's block types.
using TypeId = uint16_t;
inline constexpr TypeId air = 0;

enum class FaceMode : uint8_t { both, in, out, off };
inline constexpr std::array<std::string_view, 4> face_mode_names{"both", "in", "out", "off"};

// A type with the settings that shape its links and contacts, in four bytes.
struct Block {
  TypeId type = air;
  uint16_t modes : 12 = 0;  // Two bits a face.
  Face facing : 3 = Face::north;
  bool enabled : 1 = true;

  [[nodiscard]] constexpr FaceMode mode(Face face) const {
    return static_cast<FaceMode>(modes >> (2 * index_of(face)) & 3U);
  }
  constexpr void set_mode(Face face, FaceMode mode) {
    const size_t shift = 2 * index_of(face);
    modes = (modes & ~(3U << shift)) | static_cast<unsigned>(mode) << shift;
  }

  [[nodiscard]] constexpr bool lets_in(Face face) const {
    return enabled && (mode(face) == FaceMode::both || mode(face) == FaceMode::in);
  }
  [[nodiscard]] constexpr bool lets_out(Face face) const {
    return enabled && (mode(face) == FaceMode::both || mode(face) == FaceMode::out);
  }

  friend constexpr bool operator==(Block, Block) = default;
};
static_assert(sizeof(Block) == 4);

// Whether a conduit is linked to the block at its `face`.
constexpr bool linked(Block conduit, Face face, Block other) {
  const auto open = [](Block block, Face side) {
    return block.enabled && block.mode(side) == FaceMode::both;
  };
  return conduit.type == other.type && open(conduit, face) && open(other, opposite(face));
}

}  // namespace busbar

#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace busbar {

inline constexpr int32_t max_horizontal = 30'000'000;
inline constexpr int32_t min_y = -32'768;
inline constexpr int32_t max_y = 32'767;

// Ordered by x, then y, then z. Wherever the rules go "by position", this is the order.
struct Position {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  friend constexpr auto operator<=>(const Position&, const Position&) = default;
  friend constexpr Position operator+(Position a, Position b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Position operator-(Position a, Position b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  template <typename H>
  friend H AbslHashValue(H state, const Position& p) {
    return H::combine(std::move(state), p.x, p.y, p.z);
  }
};

constexpr bool inside_world(Position p) {
  return p.x >= -max_horizontal && p.x <= max_horizontal && p.z >= -max_horizontal &&
         p.z <= max_horizontal && p.y >= min_y && p.y <= max_y;
}

// Opposite faces differ in the lowest bit.
enum class Face : uint8_t { east, west, up, down, south, north };

inline constexpr std::array all_faces{Face::east, Face::west,  Face::up,
                                      Face::down, Face::south, Face::north};
inline constexpr std::array<std::string_view, 6> face_names{"east", "west",  "up",
                                                            "down", "south", "north"};

constexpr size_t index_of(Face face) { return static_cast<size_t>(face); }
constexpr Face opposite(Face face) { return static_cast<Face>(index_of(face) ^ 1U); }

constexpr Position neighbour(Position p, Face face) {
  constexpr std::array<Position, 6> steps{
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  return p + steps[index_of(face)];
}

// A 16x16 column of the world, in units of 16 blocks.
struct ChunkPos {
  int32_t x = 0;
  int32_t z = 0;

  friend constexpr auto operator<=>(const ChunkPos&, const ChunkPos&) = default;
  template <typename H>
  friend H AbslHashValue(H state, const ChunkPos& c) {
    return H::combine(std::move(state), c.x, c.z);
  }
};

constexpr ChunkPos chunk_of(Position p) { return {p.x >> 4, p.z >> 4}; }

constexpr bool inside_world(ChunkPos c) {
  constexpr int32_t reach = max_horizontal >> 4;
  return c.x >= -reach && c.x <= reach && c.z >= -reach && c.z <= reach;
}

// A section is a 16x16x16 cube of a chunk, named by its lowest corner.
inline constexpr uint32_t section_volume = 4096;

constexpr Position section_of(Position p) { return {p.x & ~15, p.y & ~15, p.z & ~15}; }

constexpr uint32_t index_in_section(Position p) {
  return static_cast<uint32_t>((p.x & 15) << 8 | (p.y & 15) << 4 | (p.z & 15));
}

constexpr Position position_in_section(Position section, uint32_t index) {
  const auto bits = static_cast<int32_t>(index);
  return section + Position{bits >> 8, bits >> 4 & 15, bits & 15};
}

// "x y z" and "x z", as commands take them.
std::string to_string(Position p);
std::string to_string(ChunkPos c);

}  // namespace busbar

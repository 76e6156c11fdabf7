#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "server/simulation/brick.hpp"
#include "tests/baseline/networks.hpp"

namespace busbar::bench {

using baseline::Wire;

enum class Edit : uint8_t { cut_and_link, break_and_replace };

struct Shape {
  std::string_view name;
  Edit edit;
  // About `count` wires, ordered by position. Every link is given from both of its ends.
  std::vector<Wire> (*make)(int32_t count);
};

std::vector<Wire> make_line(int32_t count);
std::vector<Wire> make_ring(int32_t count);
std::vector<Wire> make_tree(int32_t count);
std::vector<Wire> make_packed_plane(int32_t count);
std::vector<Wire> make_packed_cube(int32_t count);
std::vector<Wire> make_solid_plane(int32_t count);
std::vector<Wire> make_solid_cube(int32_t count);
std::vector<Wire> make_half_linked_plane(int32_t count);
std::vector<Wire> make_factory(int32_t count);

inline constexpr std::array shapes{
    Shape{"line", Edit::cut_and_link, make_line},
    Shape{"ring", Edit::cut_and_link, make_ring},
    Shape{"tree", Edit::cut_and_link, make_tree},
    Shape{"packed plane", Edit::cut_and_link, make_packed_plane},
    Shape{"packed cube", Edit::cut_and_link, make_packed_cube},
    Shape{"solid plane", Edit::break_and_replace, make_solid_plane},
    Shape{"solid cube", Edit::break_and_replace, make_solid_cube},
    Shape{"half-linked plane", Edit::cut_and_link, make_half_linked_plane},
    Shape{"factory", Edit::cut_and_link, make_factory},
};

// Ordered by chunk.
std::vector<topology::Addition> additions_of(const std::vector<Wire>& wires);

constexpr uint8_t face_bit(Face face) { return static_cast<uint8_t>(1U << index_of(face)); }

}  // namespace busbar::bench

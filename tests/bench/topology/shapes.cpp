#include "tests/bench/topology/shapes.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

namespace busbar::bench {
namespace {

class Drawing {
 public:
  void dot(Position position) { links_.try_emplace(position); }

  // Draws both blocks and their link, and returns the second.
  Position link(Position from, Face face) {
    const Position to = neighbour(from, face);
    links_[from] |= face_bit(face);
    links_[to] |= face_bit(opposite(face));
    return to;
  }

  Position run(Position from, Face face, int32_t steps) {
    for (; steps > 0; --steps) from = link(from, face);
    return from;
  }

  [[nodiscard]] bool has(Position position) const { return links_.contains(position); }

  [[nodiscard]] std::vector<Wire> wires() const {
    std::vector<Wire> wires;
    wires.reserve(links_.size());
    for (const auto& [position, links] : links_) wires.push_back({position, links});
    std::ranges::sort(wires, {}, &Wire::position);
    return wires;
  }

 private:
  absl::flat_hash_map<Position, uint8_t> links_;
};

Position plane_of(int32_t count) {
  const auto side = static_cast<int32_t>(std::lround(std::sqrt(count)));
  return {side, 1, side};
}

Position cube_of(int32_t count) {
  const auto side = static_cast<int32_t>(std::lround(std::cbrt(count)));
  return {side, side, side};
}

// A box full of wires. `keep(position, face)` is asked about each possible link in random order.
std::vector<Wire> make_box(Position extent, auto keep) {
  Drawing drawing;
  std::vector<std::pair<Position, Face>> links;
  for (int32_t x = 0; x < extent.x; ++x) {
    for (int32_t y = 0; y < extent.y; ++y) {
      for (int32_t z = 0; z < extent.z; ++z) {
        drawing.dot({x, y, z});
        if (x > 0) links.emplace_back(Position{x, y, z}, Face::west);
        if (y > 0) links.emplace_back(Position{x, y, z}, Face::down);
        if (z > 0) links.emplace_back(Position{x, y, z}, Face::north);
      }
    }
  }
  std::ranges::shuffle(links, std::mt19937());
  for (const auto& [position, face] : links) {
    if (keep(position, face)) drawing.link(position, face);
  }
  return drawing.wires();
}

// One path that fills a box, row by row and layer by layer.
std::vector<Wire> make_packed(Position extent) {
  Drawing drawing;
  Position end;
  Face along = Face::east;
  Face across = Face::south;
  for (int32_t layer = 0; layer < extent.y; ++layer) {
    if (layer > 0) end = drawing.link(end, Face::up);
    for (int32_t row = 0; row < extent.z; ++row) {
      if (row > 0) end = drawing.link(end, across);
      end = drawing.run(end, along, extent.x - 1);
      along = opposite(along);
    }
    across = opposite(across);
  }
  return drawing.wires();
}

// Straight runs of up to 16 wires that branch off each other, on a plot 8 high.
void draw_workshop(Drawing& drawing, Position plot, int32_t width, size_t size,
                   std::mt19937& random) {
  std::vector wires{plot + Position{width / 2, 0, width / 2}};
  while (wires.size() < size) {
    Position end = wires[random() % wires.size()];
    const Face face = all_faces[random() % 6];
    for (auto steps = 1 + random() % 16; steps > 0 && wires.size() < size; --steps) {
      const Position next = neighbour(end, face);
      const bool on_plot = next.x >= plot.x && next.x < plot.x + width && next.y >= plot.y &&
                           next.y < plot.y + 8 && next.z >= plot.z && next.z < plot.z + width;
      if (!on_plot || drawing.has(next)) break;
      end = wires.emplace_back(drawing.link(end, face));
    }
  }
}

}  // namespace

std::vector<Wire> make_line(int32_t count) {
  Drawing drawing;
  drawing.run({-count / 2, 0, 0}, Face::east, count - 1);
  return drawing.wires();
}

std::vector<Wire> make_ring(int32_t count) {
  Drawing drawing;
  Position end{-count / 8, 0, -count / 8};
  for (const Face face : {Face::east, Face::south, Face::west, Face::north}) {
    end = drawing.run(end, face, count / 4);
  }
  return drawing.wires();
}

// A random spanning tree of a plane, by Kruskal's method.
std::vector<Wire> make_tree(int32_t count) {
  const Position extent = plane_of(count);
  std::vector<int32_t> leaders(static_cast<size_t>(extent.x) * extent.z);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](Position position) {
    int32_t index = position.x * extent.z + position.z;
    while (leaders[index] != index) index = leaders[index] = leaders[leaders[index]];
    return index;
  };
  return make_box(extent, [&](Position position, Face face) {
    const int32_t a = leader_of(position);
    const int32_t b = leader_of(neighbour(position, face));
    leaders[a] = b;
    return a != b;
  });
}

std::vector<Wire> make_packed_plane(int32_t count) { return make_packed(plane_of(count)); }

std::vector<Wire> make_packed_cube(int32_t count) { return make_packed(cube_of(count)); }

std::vector<Wire> make_solid_plane(int32_t count) {
  return make_box(plane_of(count), [](Position, Face) { return true; });
}

std::vector<Wire> make_solid_cube(int32_t count) {
  return make_box(cube_of(count), [](Position, Face) { return true; });
}

std::vector<Wire> make_half_linked_plane(int32_t count) {
  return make_box(plane_of(count), [keep = false](Position, Face) mutable { return keep = !keep; });
}

// Networks of 10 to 1,000 wires, as many below 100 as above, each on a plot of its own.
std::vector<Wire> make_factory(int32_t count) {
  constexpr int32_t plot_width = 50;
  constexpr int32_t plots_in_row = 64;
  Drawing drawing;
  std::mt19937 random;
  for (int32_t plot = 0; count > 0; ++plot) {
    const double exponent = std::uniform_real_distribution(1.0, 3.0)(random);
    const auto size = static_cast<int32_t>(std::pow(10, exponent));
    const Position corner{plot / plots_in_row * plot_width, 0, plot % plots_in_row * plot_width};
    draw_workshop(drawing, corner, plot_width, size, random);
    count -= size;
  }
  return drawing.wires();
}

std::vector<topology::Addition> additions_of(const std::vector<Wire>& wires) {
  absl::flat_hash_map<Position, topology::Addition> bricks;
  for (const auto [position, links] : wires) {
    topology::Addition& addition = bricks[brick_of(position)];
    addition.brick = brick_of(position);
    addition.blocks |= bit_of(position);
    for (const Face face : all_faces) {
      if ((links & face_bit(face)) != 0) addition.links[index_of(face)] |= bit_of(position);
    }
  }
  std::vector<topology::Addition> additions;
  additions.reserve(bricks.size());
  for (const auto& [brick, addition] : bricks) additions.push_back(addition);
  std::ranges::sort(additions, {}, [](const topology::Addition& addition) {
    return std::pair(chunk_of(addition.brick), addition.brick);
  });
  return additions;
}

}  // namespace busbar::bench

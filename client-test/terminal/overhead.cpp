#include "client-test/terminal/overhead.hpp"

#include <algorithm>
#include <cmath>

namespace busbar::terminal {
namespace {

// The limits of a content pack. They bound the work, whatever a server sends.
constexpr int32_t longest_link = 1024;
constexpr uint32_t widest_cover = 32;

struct Survey {
  Position low;
  Position high;
  Overhead found;

  void trace(Position from, Position to) {
    const Position span = to - from;
    const int32_t steps = std::clamp(std::max(std::abs(span.x), std::abs(span.z)), 1, longest_link);
    for (int32_t step = 0; step <= steps; ++step) {
      const auto part = [&](double length) {
        return static_cast<int32_t>(std::lround(length * step / steps));
      };
      const Position at{from.x + part(span.x), low.y, from.z + part(span.z)};
      if (at.x >= low.x && at.x <= high.x && at.z >= low.z && at.z <= high.z) {
        found.spanned.insert(at);
      }
    }
  }

  void cover(Position pole, int32_t radius) {
    if (std::abs(pole.y - low.y) > radius) return;
    for (int32_t x = std::max(low.x, pole.x - radius); x <= std::min(high.x, pole.x + radius);
         ++x) {
      for (int32_t z = std::max(low.z, pole.z - radius); z <= std::min(high.z, pole.z + radius);
           ++z) {
        found.covered.insert({x, low.y, z});
      }
    }
  }
};

}  // namespace

std::set<std::pair<Position, Position>> links_in_view(const client::Mirror& mirror) {
  std::set<std::pair<Position, Position>> links;
  for (const ChunkPos chunk : mirror.chunks()) {
    for (const auto& [at, block] : mirror.blocks_in(chunk)) {
      for (const Position far_end : mirror.links_at(at)) links.emplace(std::minmax(at, far_end));
    }
  }
  return links;
}

Overhead look_overhead(const client::Mirror& mirror, Position low, Position high) {
  Survey survey{low, high};
  for (const auto& [from, to] : links_in_view(mirror)) {
    if (from.y == low.y || to.y == low.y) survey.trace(from, to);
  }
  for (const ChunkPos chunk : mirror.chunks()) {
    for (const auto& [at, block] : mirror.blocks_in(chunk)) {
      const uint32_t radius = std::min(mirror.content().types(block.type).covers(), widest_cover);
      if (radius > 0 && block.enabled) survey.cover(at, static_cast<int32_t>(radius));
    }
  }
  return std::move(survey.found);
}

}  // namespace busbar::terminal

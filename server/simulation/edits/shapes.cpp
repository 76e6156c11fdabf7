#include "server/simulation/edits/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <tuple>

#include "server/simulation/state/survey.hpp"

namespace busbar {
namespace {

Position distances(Position a, Position b) { return higher_of(a, b) - lower_of(a, b); }

// A step up or down costs as much as this many level ones.
constexpr int64_t climb_cost = 4;

int64_t least_cost(Position a, Position b) {
  const auto [x, y, z] = distances(a, b);
  return int64_t{x} + z + climb_cost * y;
}

struct Visit {
  int64_t cost = 0;
  Position previous;
};

}  // namespace

std::vector<Box> sides_of(Box box) {
  const Position size = size_of(box);
  if (std::ranges::count_if(axes, [&](auto axis) { return size.*axis > 1; }) < 2) return {box};
  std::vector<Box> sides;
  for (const auto axis : axes) {
    if (size.*axis == 1) continue;
    sides.emplace_back(box).high.*axis = box.low.*axis;
    sides.emplace_back(box).low.*axis = box.high.*axis;
    if (++(box.low.*axis) > --(box.high.*axis)) break;
  }
  return sides;
}

uint64_t line_length(Position from, Position to) {
  const auto [x, y, z] = distances(from, to);
  return uint64_t{1} + x + y + z;
}

Region line_between(Position from, Position to) {
  const Position length = distances(from, to);
  Region line;
  for (Position at = from;;) {
    line.add(selection_of(at));
    if (at == to) return line;
    // The axis whose next step is due first, at (steps + 1/2) / length of the way.
    const Position done = distances(from, at);
    const auto axis = std::ranges::min(axes, [&](auto a, auto b) {
      return (2 * int64_t{done.*a} + 1) * (length.*b) < (2 * int64_t{done.*b} + 1) * (length.*a);
    });
    at.*axis += to.*axis > from.*axis ? 1 : -1;
  }
}

// A*. Of equally good blocks it takes the one nearest the end, so open ground costs its length.
Route find_route(const World& world, Position from, Position to, Box bounds,
                 uint64_t max_searched) {
  const auto is_free = [&](Position position) { return peek(world, position).type == air; };
  using Candidate = std::tuple<int64_t, int64_t, Position>;  // Cost in all, and cost to come.
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> frontier;
  HashMap<Position, Visit> visits{{from, {0, from}}};
  frontier.emplace(least_cost(from, to), least_cost(from, to), from);

  uint64_t searched = 0;
  while (!frontier.empty() && std::get<Position>(frontier.top()) != to && searched < max_searched) {
    const auto [in_all, to_come, at] = frontier.top();
    frontier.pop();
    if (in_all - to_come > visits.at(at).cost) continue;
    ++searched;
    for (const Face face : all_faces) {
      const Position next = neighbour(at, face);
      if (!encloses(bounds, {next, next}) || (next != to && !is_free(next))) continue;
      const Visit visit{in_all - to_come + least_cost(at, next), at};
      const auto [known, is_new] = visits.try_emplace(next, visit);
      if (!is_new && known->second.cost <= visit.cost) continue;
      known->second = visit;
      frontier.emplace(visit.cost + least_cost(next, to), least_cost(next, to), next);
    }
  }

  if (!visits.contains(to)) {
    return {
        fail(frontier.empty() ? ErrorCode::occupied : ErrorCode::too_large,
             fmt::format("no free way to {} was found among {} blocks", to_string(to), searched),
             to),
        searched};
  }
  Region way;
  for (Position at = to;; at = visits.at(at).previous) {
    if (is_free(at)) way.add(selection_of(at));
    if (at == from) return {std::move(way), searched};
  }
}

}  // namespace busbar

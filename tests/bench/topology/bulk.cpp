// Whole shapes that come and go, and the questions that a world asks most.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "server/simulation/topology/topology.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/topology/shapes.hpp"
#include "tests/bench/topology/tables.hpp"

namespace busbar::bench {
namespace {

using topology::Addition;
using topology::Topology;

// Calls `edit` with the bricks of one chunk at a time.
template <typename T>
void for_each_chunk(const std::vector<T>& bricks, auto&& edit) {
  for (auto begin = bricks.begin(); begin != bricks.end();) {
    const auto end = std::find_if(begin, bricks.end(), [&](const T& other) {
      return chunk_of(other.brick) != chunk_of(begin->brick);
    });
    edit(std::span(begin, end));
    begin = end;
  }
}

void print_bulk_row(const Shape& shape) {
  const std::vector<Addition> additions = additions_of(shape.make(1'000'000));
  std::vector<Selection> selections;
  selections.reserve(additions.size());
  for (const Addition& addition : additions) {
    selections.push_back({addition.brick, addition.blocks});
  }

  Topology topology;
  const double add = seconds_for([&] { topology.add(additions); });
  const double survey = seconds_for([&] { benchmark::DoNotOptimize(topology.survey(selections)); });
  const double unload =
      seconds_for([&] { for_each_chunk(selections, [&](auto chunk) { topology.remove(chunk); }); });
  topology.add(additions);
  const double remove = seconds_for([&] { topology.remove(selections); });
  fmt::print("| {} | {} | {} | {} | {} |\n", shape.name, format_seconds(add),
             format_seconds(survey), format_seconds(remove), format_seconds(unload));
}

// On a line with 1,000 marks, evenly spaced.
void print_query_row(int32_t count) {
  const std::vector<Wire> wires = make_line(count);
  Topology topology;
  topology.add(additions_of(wires));
  for (int32_t i = 0; i < count; i += count / 1000) topology.set_mark(wires[i].position, true);

  const auto time = [&](auto query) {
    return format_seconds(mean_seconds(0.2, 1, [&](size_t call) {
      const auto x = static_cast<int32_t>(call * 7919 % wires.size());
      benchmark::DoNotOptimize(query(wires.front().position + Position{x, 0, 0}));
    }));
  };
  const auto list_marks = [&, marks = std::vector<Position>()](Position position) mutable {
    marks.clear();
    topology.list_marks(*topology.network_at(position), marks);
    return marks.size();
  };
  const auto survey = [&](Position position) {
    return topology.survey(std::array{Selection{brick_of(position), bit_of(position)}});
  };
  fmt::print("| {} | {} | {} | {} | {} |\n", count,
             time([&](Position position) { return topology.network_at(position); }),
             time([&](Position position) { return topology.pieces(section_of(position)); }),
             time(survey), time(list_marks));
}

}  // namespace

void print_bulk_table(std::string_view filter) {
  fmt::print(
      "| 10^6 wires in bulk | add | survey | remove | remove by chunks |\n"
      "| --- | ---: | ---: | ---: | ---: |\n");
  for (const Shape& shape : shapes) {
    if (fmt::format("bulk {}", shape.name).contains(filter)) print_bulk_row(shape);
  }
  fmt::print("\n");
}

void print_query_table(std::string_view filter) {
  fmt::print(
      "| wires in a line | network_at | pieces | survey of one | list 1,000 marks |\n"
      "| ---: | ---: | ---: | ---: | ---: |\n");
  for (const int32_t count : {10'000, 100'000, 1'000'000}) {
    if (fmt::format("queries {}", count).contains(filter)) print_query_row(count);
  }
  fmt::print("\n");
}

}  // namespace busbar::bench

// A straight chain of 10^6 linked pylons, against a line of as many wires. Each has 1,000 machines,
// evenly spread. One edit cuts it at a random place and the next mends it.

#include <fmt/core.h>

#include <random>

#include "tests/bench/measure.hpp"
#include "tests/bench/tick/factory.hpp"
#include "tests/bench/tick/tables.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t conduit_count = 1'000'000;
constexpr int32_t conduits_a_machine = 1000;

// Wires are a chain with a spacing of 1, which their faces link.
struct Chain {
  int32_t spacing = 1;

  [[nodiscard]] bool is_of_wires() const { return spacing == 1; }
  [[nodiscard]] Position at(int32_t index) const {
    return {(index - conduit_count / 2) * spacing, 0, 0};
  }
};

// Calls `set_linked(index, linked)` for the link between a random conduit and the next.
double seconds_a_cut(const auto& set_linked) {
  std::mt19937 random;
  return mean_seconds(2, 8,
                      [&](size_t /*call*/) {
                        const auto index = static_cast<int32_t>(random() % (conduit_count - 1));
                        for (const bool linked : {false, true}) set_linked(index, linked);
                      }) /
         2;
}

double seconds_in_topology(Chain chain) {
  topology::Topology topology;
  const auto set_linked = [&](int32_t index, bool linked) {
    const auto set = [&](auto far) {
      linked ? topology.link(chain.at(index), far) : topology.cut(chain.at(index), far);
    };
    chain.is_of_wires() ? set(Face::east) : set(chain.at(index + 1));
  };
  for (int32_t index = 0; index < conduit_count; ++index) {
    topology.add(chain.at(index), 0);
    if (index > 0) set_linked(index - 1, true);
  }
  return seconds_a_cut(set_linked);
}

double seconds_in_world(Chain chain) {
  Inspected world(std::make_shared<const Content>(default_content()));
  const auto edit = [&](const Edit& change) { apply_as_host(world, change).value(); };
  const auto place = [&](Position at, const char* type) {
    edit(Place{.from = at, .to = at, .type = type});
  };
  for (int32_t index = 0; index < conduit_count; ++index) {
    place(chain.at(index), chain.is_of_wires() ? "wire" : "pylon");
    if (index > 0 && !chain.is_of_wires()) edit(SetLink{chain.at(index - 1), chain.at(index)});
    if (index % conduits_a_machine != 0) continue;
    place(neighbour(chain.at(index), Face::up),
          index / conduits_a_machine % 4 == 0 ? "generator" : "furnace");
    step_and_forget(world);
  }
  step_and_forget(world);
  return seconds_a_cut([&](int32_t index, bool linked) {
    edit(chain.is_of_wires() ? Edit(SetProperty{chain.at(index), "east", linked ? "both" : "off"})
                             : Edit(SetLink{chain.at(index), chain.at(index + 1), linked}));
    step_and_forget(world);
  });
}

}  // namespace

void print_chain_table(std::string_view filter) {
  fmt::print(
      "| what is timed | blocks from pylon to pylon | pylons | wires | ratio |\n| --- | ---: | "
      "---: | ---: | ---: |\n");
  for (const auto& [name, time] : {std::pair{"the topology", &seconds_in_topology},
                                   std::pair{"the edit and its tick", &seconds_in_world}}) {
    if (!std::string_view(name).contains(filter)) continue;
    const double wires = time({});
    for (const int32_t spacing : {8, 50}) {
      const double pylons = time({spacing});
      fmt::print("| {} | {} | {} | {} | {:.1f} |\n", name, spacing, format_seconds(pylons),
                 format_seconds(wires), pylons / wires);
    }
  }
}

}  // namespace busbar::bench

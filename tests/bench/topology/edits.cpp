// Single edits, against the baseline. Each trial is two edits: one that does damage at a random
// place, and one that undoes it.

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <random>

#include "server/simulation/topology/topology.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/topology/shapes.hpp"
#include "tests/bench/topology/tables.hpp"

namespace busbar::bench {
namespace {

constexpr size_t trial_count = 1 << 18;

struct Trial {
  Wire wire;
  Face face;  // One at which the wire is linked.
};

std::vector<Trial> choose_trials(const std::vector<Wire>& wires) {
  std::mt19937 random;
  std::vector<Trial> trials;
  while (trials.size() < trial_count) {
    const Trial trial{wires[random() % wires.size()], all_faces[random() % 6]};
    if ((trial.wire.links & face_bit(trial.face)) != 0) trials.push_back(trial);
  }
  return trials;
}

void damage(auto& networks, Edit edit, const Trial& trial) {
  if (edit == Edit::cut_and_link) {
    networks.cut(trial.wire.position, trial.face);
  } else {
    networks.remove(trial.wire.position);
  }
}

void repair(auto& networks, Edit edit, const Trial& trial) {
  if (edit == Edit::cut_and_link) {
    networks.link(trial.wire.position, trial.face);
  } else {
    networks.add(trial.wire.position, trial.wire.links);
  }
}

double mean_edit_seconds(auto& networks, Edit edit, const std::vector<Trial>& trials,
                         double min_seconds) {
  const auto run_trial = [&](size_t index) {
    damage(networks, edit, trials[index % trial_count]);
    repair(networks, edit, trials[index % trial_count]);
  };
  return mean_seconds(min_seconds, 8, run_trial) / 2;
}

// Times each edit alone: laying the shape wire by wire, and then the trials.
std::vector<float> time_each_edit(const std::vector<Wire>& wires, Edit edit,
                                  const std::vector<Trial>& trials) {
  constexpr uint8_t earlier = face_bit(Face::west) | face_bit(Face::down) | face_bit(Face::north);
  topology::Topology topology;
  std::vector<float> seconds;
  const auto time = [&](auto&& work) { seconds.push_back(static_cast<float>(seconds_for(work))); };
  for (const Wire& wire : wires) time([&] { topology.add(wire.position, wire.links & earlier); });
  for (const Trial& trial : std::span(trials).first(std::min(trial_count, wires.size()))) {
    time([&] { damage(topology, edit, trial); });
    time([&] { repair(topology, edit, trial); });
  }
  return seconds;
}

// An interrupt can land on any edit, so each counts with the quicker of two identical runs.
double worst_edit_seconds(const std::vector<Wire>& wires, Edit edit,
                          const std::vector<Trial>& trials) {
  const std::vector<float> first = time_each_edit(wires, edit, trials);
  const std::vector<float> second = time_each_edit(wires, edit, trials);
  float worst = 0;
  for (size_t i = 0; i < first.size(); ++i) worst = std::max(worst, std::min(first[i], second[i]));
  return worst;
}

struct Result {
  double edit_seconds = 0;
  double bytes_per_wire = 0;
};

// `build()` returns a pointer to the networks. Their memory is measured after the edits.
Result measure(auto build, size_t wires, Edit edit, const std::vector<Trial>& trials,
               double min_seconds) {
  const size_t before = heap_bytes();
  const auto networks = build();
  const double seconds = mean_edit_seconds(*networks, edit, trials, min_seconds);
  return {seconds, static_cast<double>(heap_bytes() - before) / static_cast<double>(wires)};
}

void print_row(const Shape& shape, int32_t count) {
  const std::vector<Wire> wires = shape.make(count);
  const std::vector<Trial> trials = choose_trials(wires);
  const auto build_ours = [&] {
    auto topology = std::make_unique<topology::Topology>();
    topology->add(additions_of(wires));
    return topology;
  };
  const auto measure_baseline = [&](baseline::Networks::Merging merging) {
    const auto build = [&] { return std::make_unique<baseline::Networks>(wires, merging); };
    return measure(build, wires.size(), shape.edit, trials, 1);
  };

  const double worst = worst_edit_seconds(wires, shape.edit, trials);
  const Result ours = measure(build_ours, wires.size(), shape.edit, trials, 1);
  const Result copying = measure_baseline(baseline::Networks::Merging::into_a_new_set);
  const Result moving = measure_baseline(baseline::Networks::Merging::smaller_into_larger);
  fmt::print("| {} | {} | {} | {} | {:.0f} | {} | {:.0f} | {} | {:.1f} | {:.1f} |\n", shape.name,
             wires.size(), format_seconds(ours.edit_seconds), format_seconds(copying.edit_seconds),
             copying.edit_seconds / ours.edit_seconds, format_seconds(moving.edit_seconds),
             moving.edit_seconds / ours.edit_seconds, format_seconds(worst), ours.bytes_per_wire,
             moving.bytes_per_wire);
}

}  // namespace

void print_edit_table(std::string_view filter) {
  fmt::print(
      "| shape | wires | mean edit | copying | ratio to copying | moving | ratio to moving "
      "| worst edit | bytes a wire | baseline's bytes |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const Shape& shape : shapes) {
    for (const int32_t count : {10'000, 100'000, 1'000'000}) {
      if (fmt::format("{} {}", shape.name, count).contains(filter)) print_row(shape, count);
    }
  }
}

}  // namespace busbar::bench

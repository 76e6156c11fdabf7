// A base as Factorio's players build it: a square mesh of poles, each linked to its four neighbours
// and with ten machines around it. The poles' areas overlap, so some machines have two.

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <random>

#include "tests/bench/measure.hpp"
#include "tests/bench/tick/factory.hpp"
#include "tests/bench/tick/tables.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t pole_spacing = 6;
constexpr int32_t machines_a_pole = 10;
constexpr std::array base_sizes{10'000, 100'000, 1'000'000};
// From their pole. The last two are also in the area of the next pole.
constexpr std::array<Position, machines_a_pole> machine_places{{{-2, 0, -1},
                                                                {-1, 0, -1},
                                                                {0, 0, -1},
                                                                {1, 0, -1},
                                                                {-2, 0, 1},
                                                                {-1, 0, 1},
                                                                {0, 0, 1},
                                                                {1, 0, 1},
                                                                {3, 0, 0},
                                                                {0, 0, 3}}};
constexpr std::array<std::string_view, machines_a_pole> machine_types{
    "lamp",    "lamp",    "lamp",      "furnace",   "furnace",
    "furnace", "furnace", "generator", "generator", "battery"};

class Base {
 public:
  Base(int32_t machines, std::string_view generator_load)
      : side_(static_cast<int32_t>(std::lround(std::sqrt(machines / machines_a_pole)))) {
    for (int32_t x = 0; x < side_; ++x) {
      for (int32_t z = 0; z < side_; ++z)
        add_plot({x * pole_spacing, 0, z * pole_spacing}, generator_load);
      step_and_forget(world_);
    }
    for (int tick = 0; tick < 5; ++tick) step_and_forget(world_);
  }

  // One that has all four neighbours.
  Position any_pole() {
    const auto inner = [&] {
      return pole_spacing * static_cast<int32_t>(1 + random_() % (side_ - 2));
    };
    return {inner(), 0, inner()};
  }
  Position any_machine() { return any_pole() + machine_places[random_() % machines_a_pole]; }

  [[nodiscard]] const Inspected& world() const { return world_; }

  void edit(const Edit& edit) { apply_as_host(world_, edit).value(); }
  void tick() { step_and_forget(world_); }

 private:
  void add_plot(Position pole, std::string_view generator_load) {
    edit(Place{.from = pole, .to = pole, .type = "pole"});
    if (pole.x > 0) edit(SetLink{pole, pole - Position{pole_spacing, 0, 0}});
    if (pole.z > 0) edit(SetLink{pole, pole - Position{0, 0, pole_spacing}});
    std::array types = machine_types;
    std::ranges::shuffle(types, random_);
    for (size_t i = 0; i < types.size(); ++i) {
      const Position at = pole + machine_places[i];
      Place place{.from = at, .to = at, .type = std::string(types[i])};
      if (types[i] == "generator") place.properties.emplace_back("load", generator_load);
      edit(place);
    }
  }

  Inspected world_{std::make_shared<const Content>(default_content())};
  int32_t side_;  // In poles.
  std::mt19937 random_;
};

// What one trial does at a random place, and how it mends that. Each is timed with its tick.
struct Trial {
  std::vector<Edit> damage;
  std::vector<Edit> repair;
};

Place removal_of(Position at) { return {.from = at, .to = at, .type = "air", .replace = true}; }

Trial pole_trial(Base& base) {
  const Position at = base.any_pole();
  Trial trial{{removal_of(at)}, {Place{.from = at, .to = at, .type = "pole"}}};
  for (const Position far_end : base.world().links_at(at))
    trial.repair.emplace_back(SetLink{at, far_end});
  return trial;
}

Trial machine_trial(Base& base) {
  const Position at = base.any_machine();
  const MachineStatus machine = base.world().machine(at);
  Place place{.from = at, .to = at, .type = base.world().content().types[machine.type].name};
  if (machine.settings.load != unit)
    place.properties.emplace_back("load", format_amount(machine.settings.load));
  return {{removal_of(at)}, {place}};
}

Trial link_trial(Base& base) {
  const Position from = base.any_pole();
  const Position to = from + Position{pole_spacing, 0, 0};
  return {{SetLink{from, to, false}}, {SetLink{from, to}}};
}

struct TrialKind {
  std::string_view damage;
  std::string_view repair;
  Trial (*make)(Base&);
};

constexpr std::array trial_kinds{
    TrialKind{"a pole is broken", "a pole is placed, with four links", pole_trial},
    TrialKind{"a machine is broken", "a machine is placed", machine_trial},
    TrialKind{"a link is cut that splits nothing", "that link is made", link_trial}};

// The mean times of the damage and of the repair.
std::array<double, 2> time_trials(Base& base, const TrialKind& kind) {
  constexpr int trials = 1000;
  const auto time = [&](const std::vector<Edit>& edits) {
    return seconds_for([&] {
      for (const Edit& edit : edits) base.edit(edit);
      base.tick();
    });
  };
  std::array<double, 2> seconds{};
  for (int i = 0; i < trials; ++i) {
    const Trial trial = kind.make(base);
    seconds[0] += time(trial.damage) / trials;
    seconds[1] += time(trial.repair) / trials;
  }
  return seconds;
}

}  // namespace

void print_poles_table(std::string_view filter) {
  fmt::print(
      "| edit | power | 10^4 machines | 10^5 | 10^6 | ratio |\n| --- | --- | ---: | ---: | ---: | "
      "---: |\n");
  for (const auto& [power, load] : {std::pair{"surplus", "0.9"}, std::pair{"shortage", "0.6"}}) {
    std::array bases{Base(base_sizes[0], load), Base(base_sizes[1], load),
                     Base(base_sizes[2], load)};
    for (const TrialKind& kind : trial_kinds) {
      if (!kind.damage.contains(filter)) continue;
      const std::array seconds{time_trials(bases[0], kind), time_trials(bases[1], kind),
                               time_trials(bases[2], kind)};
      for (size_t half = 0; const std::string_view name : {kind.damage, kind.repair}) {
        fmt::print("| {} | {} |", name, power);
        for (const auto& of_size : seconds) fmt::print(" {} |", format_seconds(of_size[half]));
        fmt::print(" {:.1f} |\n", seconds.back()[half] / seconds.front()[half]);
        ++half;
      }
    }
  }
}

}  // namespace busbar::bench

// One network of busbar. Each row has 50 machines on either side, which touch each other and those
// of the next row. Both ends of a row are joined to spines.

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <functional>
#include <random>

#include "server/simulation/chunks/loading.hpp"
#include "server/simulation/state/blocks.hpp"
#include "tests/baseline/sharing.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/tick/factory.hpp"
#include "tests/bench/tick/tables.hpp"

namespace busbar::bench {
namespace {

constexpr int32_t row_length = 50;
constexpr Position row_pitch{row_length + 1, 0, 3};
constexpr std::array sizes{10'000, 100'000, 1'000'000};
constexpr std::array<std::string_view, 20> grid_mix{
    "lamp",    "lamp",    "lamp",      "lamp",      "lamp",      "lamp",    "lamp",
    "lamp",    "furnace", "furnace",   "furnace",   "furnace",   "furnace", "furnace",
    "furnace", "furnace", "generator", "generator", "generator", "battery"};

enum class Supply : uint8_t {
  surplus,  // Of 2%, which the batteries take. They are at different levels.
  shortage,
  own_paces,  // A shortage, and each consumer has a random load from 0.001 to 100.
};

class Grid {
 public:
  Grid(int32_t machines, Supply supply) : supply_(supply) {
    const int32_t rows = machines / (2 * row_length);
    const auto columns = static_cast<int32_t>(std::sqrt(rows / 17.0));
    for (int32_t row = 0; row < rows; ++row)
      rows_.push_back({1 + row % columns * row_pitch.x, 0, 1 + row / columns * row_pitch.z});
    const BlockState busbar = default_state(*content_, find_type(*content_, "busbar").value());
    for (int32_t x = 0; x <= columns * row_pitch.x; x += row_pitch.x)
      fill(world_, {{x, 0, 0}, {x, 0, rows_.back().z}}, busbar).value();
    for (const Position row : rows_)
      fill(world_, {row, row + Position{row_length - 1, 0, 0}}, busbar).value();
    step_and_forget(world_);

    const size_t before = heap_bytes();
    for (const Position row : rows_) add_machines(row);
    step_and_forget(world_);
    world_->changes = {.serial = world_->changes.serial};
    bytes_a_machine_ = static_cast<double>(heap_bytes() - before) / machines;
    for (int tick = 0; tick < 5; ++tick) step_and_forget(world_);
  }

  [[nodiscard]] double bytes_a_machine() const { return bytes_a_machine_; }
  [[nodiscard]] bool is_short() const { return supply_ != Supply::surplus; }
  Inspected& world() { return world_; }

  Position any_row() { return rows_[random_() % rows_.size()]; }
  Position any(std::string_view type) {
    while (true) {
      const Position place =
          any_row() + Position{static_cast<int32_t>(random_() % row_length), 0, 1};
      if (content_->types[block_at(world_, place).type].name == type) return place;
    }
  }

  // Each of these is an edit and its tick.
  void apply(const Edit& edit) {
    apply_as_host(world_, edit).value();
    step_and_forget(world_);
  }
  void set_and_reset(Position place, const char* property, const char* value,
                     const std::string& before) {
    apply(SetProperty{place, property, value});
    apply(SetProperty{place, property, before});
  }

 private:
  void add_machines(Position row) {
    std::array<std::string_view, size_t{2} * row_length> names;
    for (size_t i = 0; i < names.size(); ++i) names[i] = grid_mix[i % grid_mix.size()];
    std::ranges::shuffle(names, random_);
    for (int32_t i = 0; const std::string_view name : names) {
      BlockState state = default_state(*content_, find_type(*content_, name).value());
      const PortType& port = content_->types[state.block.type].ports[0];
      if (port.use == Use::produces)
        state.settings.load = std::array{1224, 800, 40'000}[std::to_underlying(supply_)];
      if (port.use == Use::consumes && supply_ == Supply::own_paces)
        state.settings.load = static_cast<int32_t>(1 + random_() % (100 * unit));
      if (port.use == Use::stores && supply_ == Supply::surplus)
        state.stored.emplace_back(port.resource, random_() % (port.capacity / 4));
      const Position place = row + Position{i / 2, 0, i % 2 == 0 ? -1 : 1};
      fill(world_, {place, place}, state).value();
      ++i;
    }
    world_->batch.effects.clear();
  }

  std::shared_ptr<const Content> content_ = std::make_shared<const Content>(default_content());
  Inspected world_{content_};
  Supply supply_;
  std::vector<Position> rows_;  // Their west ends.
  std::mt19937 random_;
  double bytes_a_machine_ = 0;
};

// Two edits at a random place, of which the second undoes the first.
struct Disturbance {
  std::string_view name;
  void (*run)(Grid&);
};

void switch_row(Grid& grid) {
  const Position row = grid.any_row();
  for (const char* mode : {"off", "both"}) {
    apply_as_host(grid.world(), SetProperty{row, "west", mode}).value();
    grid.apply(SetProperty{row + Position{row_length - 1, 0, 0}, "east", mode});
  }
}

void reload_chunk(Grid& grid) {
  const ChunkPos chunk = chunk_of(grid.any("lamp"));
  unload_chunks(grid.world(), {chunk});
  step_and_forget(grid.world());
  load_chunks(grid.world(), {&chunk, 1}).value();
  step_and_forget(grid.world());
}

void replace_lamp(Grid& grid) {
  const Position place = grid.any("lamp");
  grid.apply(Place{.from = place, .to = place, .type = "air", .replace = true});
  grid.apply(Place{.from = place, .to = place, .type = "lamp"});
}

// A thousandth from its bound, it reaches that in the same tick.
void fill_battery(Grid& grid) {
  grid.set_and_reset(grid.any("battery"), "stored", grid.is_short() ? "0.001" : "99999.999",
                     grid.is_short() ? "0" : "1000");
}

constexpr std::array disturbances{
    Disturbance{"a machine is broken or placed", replace_lamp},
    Disturbance{
        "`enabled`",
        [](Grid& grid) { grid.set_and_reset(grid.any("furnace"), "enabled", "false", "true"); }},
    Disturbance{"`load`",
                [](Grid& grid) { grid.set_and_reset(grid.any("furnace"), "load", "0.5", "1"); }},
    Disturbance{"`priority`",
                [](Grid& grid) { grid.set_and_reset(grid.any("furnace"), "priority", "5", "0"); }},
    Disturbance{
        "a face",
        [](Grid& grid) { grid.set_and_reset(grid.any("furnace"), "north", "off", "both"); }},
    Disturbance{"a row of 100 is cut off or rejoined", switch_row},
    Disturbance{"a chunk is unloaded or loaded", reload_chunk},
    Disturbance{"`scale` of a type",
                [](Grid& grid) {
                  for (const Wide factor : {990, 1000}) grid.apply(Scale{"furnace", factor});
                }},
    Disturbance{"a battery becomes full or empty", fill_battery}};

// So few ticks that the batteries of a surplus are still charging after all rows.
double seconds_an_edit(Grid& grid, const Disturbance& disturbance, int times) {
  return seconds_for([&] {
           for (int i = 0; i < times; ++i) disturbance.run(grid);
         }) /
         (2 * times);
}

double plain_loop_seconds(int32_t length) {
  std::mt19937 random;
  std::vector<Amount> weights(length);
  for (Amount& weight : weights) weight = static_cast<Amount>(1 + random() % (4000 * unit));
  std::vector<Amount> moved(length);
  baseline::Sharing sharing;
  return mean_seconds(0.5, 4, [&](size_t tick) {
    sharing.share(Amount{length} * 1000 * unit + static_cast<Amount>(tick), weights, moved);
  });
}

}  // namespace

void print_grid_table(std::string_view filter) {
  fmt::print(
      "| edit | power | 10^4 machines | 10^5 | 10^6 | ratio |\n| --- | --- | ---: | ---: | ---: | "
      "---: |\n");
  for (const Supply supply : {Supply::surplus, Supply::shortage}) {
    const char* power = supply == Supply::surplus ? "surplus" : "shortage";
    std::array grids{Grid(sizes[0], supply), Grid(sizes[1], supply), Grid(sizes[2], supply)};
    for (const Disturbance& disturbance : disturbances) {
      if (!disturbance.name.contains(filter)) continue;
      fmt::print("| {} | {} |", disturbance.name, power);
      std::array<double, sizes.size()> seconds{};
      for (size_t i = 0; i < sizes.size(); ++i) {
        seconds[i] = seconds_an_edit(grids[i], disturbance, 400);
        fmt::print(" {} |", format_seconds(seconds[i]));
      }
      fmt::print(" {:.1f} |\n", seconds.back() / seconds.front());
    }
    fmt::print("| bytes a machine | {} | {:.0f} | {:.0f} | {:.0f} | {:.1f} |\n", power,
               grids[0].bytes_a_machine(), grids[1].bytes_a_machine(), grids[2].bytes_a_machine(),
               grids[2].bytes_a_machine() / grids[0].bytes_a_machine());
  }
}

void print_paces_table(std::string_view filter) {
  fmt::print(
      "| edit | 10^4 machines | ratio at 10^4 | 10^5 | ratio at 10^5 | 10^6 | ratio at 10^6 |\n| "
      "--- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  std::array grids{Grid(sizes[0], Supply::own_paces), Grid(sizes[1], Supply::own_paces),
                   Grid(sizes[2], Supply::own_paces)};
  std::array<double, sizes.size()> plain{};
  fmt::print("| the plain loop |");
  for (size_t i = 0; i < sizes.size(); ++i) {
    plain[i] = plain_loop_seconds(sizes[i]);
    fmt::print(" {} | 1.0 |", format_seconds(plain[i]));
  }
  for (const Disturbance& disturbance : disturbances) {
    if (!disturbance.name.contains(filter)) continue;
    fmt::print("\n| {} |", disturbance.name);
    for (size_t i = 0; i < sizes.size(); ++i) {
      const double seconds = seconds_an_edit(grids[i], disturbance, 20);
      fmt::print(" {} | {:.1f} |", format_seconds(seconds), seconds / plain[i]);
    }
  }
  fmt::print("\n");
}

}  // namespace busbar::bench

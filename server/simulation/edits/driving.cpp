#include "server/simulation/edits/driving.hpp"

#include <fmt/core.h>

#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/grid/cohorts.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/bodies.hpp"

namespace busbar {
namespace {

struct FigureRow {
  std::string_view name;
  Amount max = 0;
  OptionalAmount MachineSettings::* setting = nullptr;
};

// In the order of `Figure`.
constexpr std::array figure_rows{
    FigureRow{"pace", max_rate, &MachineSettings::pace},
    FigureRow{"budget", max_budget, &MachineSettings::budget},
    FigureRow{"capacity", max_capacity, &MachineSettings::capacity},
    FigureRow{"charge_rate", max_rate, &MachineSettings::charge_rate},
    FigureRow{"discharge_rate", max_rate, &MachineSettings::discharge_rate},
    FigureRow{"stored", max_capacity},
};

const FigureRow& row_of(Figure figure) { return figure_rows[std::to_underlying(figure)]; }

bool is_in_bounds(const DriveInput& input) {
  const FigureRow& row = row_of(input.figure);
  return inside_world(input.position) && input.value <= row.max &&
         input.value >= (row.setting != nullptr ? DriveInput::none : 0);
}

Result<> check_bounds(const DriveInput& input) {
  if (is_in_bounds(input)) return {};
  TRY(check_inside_world(input.position));
  const FigureRow& row = row_of(input.figure);
  return fail(
      ErrorCode::invalid,
      fmt::format("{} must be from 0 to {}, not {}, at {}", row.name, format_amount(row.max),
                  format_amount(input.value), to_string(input.position)),
      input.position);
}

// `find_machine` for many positions, which mostly come chunk by chunk.
class MachineFinder {
 public:
  explicit MachineFinder(const World& world) : world_(world) {}

  std::optional<MachineId> operator()(Position position) {
    if (chunk_ == nullptr || chunk_of(position) != last_) {
      last_ = chunk_of(position);
      const auto found = world_.chunks.find(last_);
      chunk_ = found != world_.chunks.end() ? &found->second : nullptr;
      if (chunk_ == nullptr) return std::nullopt;
    }
    const auto corner = chunk_->machines.find(position);
    return corner != chunk_->machines.end() ? corner->second : find_machine(world_, position);
  }

 private:
  const World& world_;
  const Chunk* chunk_ = nullptr;
  ChunkPos last_;
};

// It tells whether the machine has that figure.
bool set_figure(World& world, MachineId id, Figure figure, Amount value) {
  if (figure == Figure::pace && value >= 0 && change_pace_in_place(world, id, value)) return true;
  const Machine& machine = world.machines[id];
  const BlockType& type = world.type(machine.type);
  if (figure <= Figure::budget ? !counts_amounts(type.kind) : !is_simple_storage(type))
    return false;
  if (figure == Figure::stored) {
    const Reservoir reservoir{type.ports[0].resource, std::nullopt, id};
    const Wide change =
        std::min<Wide>(value, capacity_of(world, reservoir)) - level_of(world, reservoir);
    if (change != 0) move_by_hand(world, reservoir, change);
    return true;
  }
  MachineSettings settings = settings_of(machine, world.tick);
  settings.*row_of(figure).setting = value >= 0 ? OptionalAmount(value) : std::nullopt;
  change_settings(world, id, settings);
  return true;
}

}  // namespace

Result<Outcome> drive(World& world, const Drive& inputs) {
  const auto wrong = std::ranges::find_if_not(inputs.inputs, is_in_bounds);
  if (wrong != inputs.inputs.end()) TRY(check_bounds(*wrong));

  Outcome outcome;
  MachineFinder find(world);
  for (const auto& [position, figure, value] : inputs.inputs) {
    const std::optional<MachineId> id = find(position);
    if (id && set_figure(world, *id, figure, value)) {
      ++outcome.blocks;
    } else if (++outcome.skipped <= max_skipped_named) {
      outcome.skipped_at.push_back(position);
    }
  }
  if (outcome.blocks > 0 && world.is_recording) world.record(inputs);
  return outcome;
}

}  // namespace busbar

#include "server/simulation/edits/driving.hpp"

#include <fmt/core.h>

#include "server/simulation/edits/adjusting.hpp"
#include "server/simulation/grid/reservoir.hpp"
#include "server/simulation/grid/structure.hpp"
#include "server/simulation/state/bodies.hpp"
#include "server/simulation/state/capture.hpp"
#include "server/simulation/state/schedule.hpp"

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

inline bool is_in_bounds(const DriveInput& input) {
  const FigureRow& row = row_of(input.figure);
  return inside_world(input.position) && input.value <= row.max &&
         input.value >= (row.setting != nullptr ? DriveInput::none : 0);
}

std::unexpected<Error> out_of_bounds(const DriveInput& input) {
  TRY(check_inside_world(input.position));
  const FigureRow& row = row_of(input.figure);
  return fail(
      ErrorCode::invalid,
      fmt::format("{} must be from 0 to {}, not {}, at {}", row.name, format_amount(row.max),
                  format_amount(input.value), to_string(input.position)),
      input.position);
}

// `find_machine` for many positions. They mostly come in the same order as in the last tick, or
// else chunk by chunk.
class MachineFinder {
 public:
  explicit MachineFinder(const World& world) : world_(world), machines_(world.machines.items()) {}

  // It leaves the guess as it is if that is right.
  void correct(MachineId& guess, Position position) {
    if (guess < machines_.size() && machines_[guess].position == position &&
        machines_[guess].type != air)
      return;
    guess = find(position);
    prefetch(guess);
  }

  [[gnu::always_inline]] void prefetch(MachineId id) const {
    if (id < machines_.size()) __builtin_prefetch(&machines_[id]);
  }

 private:
  MachineId find(Position position) {
    if (chunk_ == nullptr || chunk_of(position) != last_) {
      last_ = chunk_of(position);
      const auto found = world_.chunks.find(last_);
      chunk_ = found != world_.chunks.end() ? &found->second : nullptr;
      if (chunk_ == nullptr) return no_machine;
    }
    if (const auto corner = chunk_->machines.find(position); corner != chunk_->machines.end())
      return corner->second;
    return find_machine(world_, position).value_or(no_machine);
  }

  const World& world_;
  std::span<const Machine> machines_;
  const Chunk* chunk_ = nullptr;
  ChunkPos last_;
};

// Gives a member that has a pace of its own another, which counts from its cohort's next solve. It
// does nothing, and says so, for any other machine, or if the pace could change its standing.
bool change_pace_in_place(World& world, MachineId id, Amount pace) {
  Machine& machine = world.machines[id];
  if (machine.standing != Standing::member || !machine.settings.pace) return false;
  const Amount before = *machine.settings.pace;
  if (pace == before) return true;
  Cohort& cohort = world.islands.cohorts[machine.slot];
  if (machine.touches_machines && pace > machine.contacts * cohort.contact_rate) return false;
  before_change(world, machine);
  machine.settings.pace = pace;
  if (cohort.has_repaced(id, machine)) {
    cohort.repaced[machine.repaced_hint].pace = pace;
  } else {
    if (cohort.repaced.empty()) wake_network(world, cohort.network);
    machine.repaced_hint = static_cast<uint32_t>(cohort.repaced.size());
    cohort.repaced.emplace_back(id, machine.member_hint, before, pace);
  }
  // Viewers see its settings. Its flow changes only in the solve, which notes that.
  if (world.is_recording) note_machine(world, id);
  return true;
}

// It tells whether the machine has that figure.
bool set_figure(World& world, MachineId id, Figure figure, Amount value) {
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
  const std::span given = inputs.inputs;
  for (const DriveInput& input : given) {
    if (!is_in_bounds(input)) return out_of_bounds(input);
  }

  Outcome outcome;
  MachineFinder finder(world);
  world.last_driven.resize(given.size(), no_machine);
  const std::span ids = world.last_driven;
  // Machines are found a few at a time, so that the processor can fetch them all at once.
  constexpr size_t few = 32;
  constexpr size_t ahead = 3 * few;
  for (size_t first = 0; first < ids.size(); first += few) {
    const size_t end = std::min(first + few, ids.size());
    for (size_t i = first; i < end; ++i) finder.correct(ids[i], given[i].position);
    for (size_t i = first; i < end; ++i) {
      if (i + ahead < ids.size()) finder.prefetch(ids[i + ahead]);
      const auto& [position, figure, value] = given[i];
      const bool is_taken =
          ids[i] != no_machine &&
          ((figure == Figure::pace && value >= 0 && change_pace_in_place(world, ids[i], value)) ||
           set_figure(world, ids[i], figure, value));
      if (!is_taken && ++outcome.skipped <= max_skipped_named)
        outcome.skipped_at.push_back(position);
    }
  }
  outcome.blocks = given.size() - outcome.skipped;
  if (outcome.blocks > 0 && world.is_recording) world.record(inputs);
  return outcome;
}

}  // namespace busbar

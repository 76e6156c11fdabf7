// Driving machines, stepping, and reading what moved.

#include "sdk/c/src/world.hpp"
#include "server/simulation/edit_grammar.hpp"

namespace busbar::library {
namespace {

static_assert(BUSBAR_NONE == DriveInput::none &&
              BUSBAR_STORED == std::to_underlying(Figure::stored));
static_assert(std::size(busbar_skipped().first) == max_skipped_named);

// There is nobody to hear a `say`.
Result<> run_fired(Simulation& simulation, const FiredCommand& command) {
  if (said_in(command.text)) return {};
  Editor editor = editor_of(command);
  TRY(simulation.apply(editor, TRY(parse_edit(command.text))));
  return {};
}

void run_fired_commands(busbar_world& world) {
  Simulation& simulation = world.simulation;
  if (simulation.fired_commands().empty()) return;
  begin_batch(simulation);
  while (!simulation.fired_commands().empty()) {
    const Result<> outcome = run_fired(simulation, simulation.fired_commands().front());
    apply_as_game(world, CommandRan{outcome ? "" : outcome.error().message}).value();
  }
  simulation.unload_unused();
}

// A server's snapshot may have triggers that it had paused, to share its time fairly.
void resume_triggers(busbar_world& world) {
  const std::set<std::string>& paused = world.simulation.paused_owners();
  while (!paused.empty()) apply_as_game(world, TriggersPaused{*paused.begin(), false}).value();
}

Result<> read_inputs(std::span<const busbar_input> given, std::vector<DriveInput>& inputs) {
  inputs.resize(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const auto& [position, figure, value] = given[i];
    if (figure < BUSBAR_PACE || figure > BUSBAR_STORED)
      return in_entry("inputs", i, check_within("figure", figure, BUSBAR_PACE, BUSBAR_STORED));
    inputs[i] = {from_c(position), static_cast<Figure>(figure), value};
  }
  return {};
}

Result<> list_flows(busbar_world& world, bool all, std::vector<busbar_flow>& output,
                    const busbar_flow** flows, size_t* count) {
  TRY(check_not_null({{"flows", flows}, {"count", count}}));
  world.flows.clear();
  if (std::exchange(world.has_new_flows, false) || all) {
    world.simulation.all_flows(world.flows);
  } else {
    world.simulation.changed_flows(world.flows);
  }
  world.simulation.clear_changes();
  output.resize(world.flows.size());
  std::ranges::transform(world.flows, output.begin(), [](const MachineFlow& each) {
    return busbar_flow{to_c(each.position), each.resource, each.flow};
  });
  *flows = output.data();
  *count = output.size();
  return {};
}

Result<> transfer(busbar_world& world, Transfer request, int32_t resource, int64_t* moved) {
  TRY(check_not_null({{"moved", moved}}));
  request.resource = TRY(optional_resource_name(*world.content, resource));
  *moved = TRY(apply_as_game(world, std::move(request))).moved;
  return {};
}

}  // namespace

Result<> step(busbar_world& world, Tick ticks) {
  Simulation& simulation = world.simulation;
  if (ticks > max_tick - simulation.tick())
    return fail(ErrorCode::too_large, fmt::format("the clock ends at tick {}", max_tick));
  for (const Tick last = simulation.tick() + ticks; simulation.tick() < last;) {
    resume_triggers(world);
    run_fired_commands(world);
    simulation.advance(last);
  }
  return {};
}

}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_drive(busbar_world* world, const busbar_input* inputs, size_t count,
                           busbar_skipped* skipped) {
  return guarded(world, [&]() -> Result<> {
    TRY(read_inputs(TRY(array_of("inputs", inputs, count)), std::get<Drive>(world->drive).inputs));
    const Outcome outcome = TRY(apply_as_game(*world, world->drive));
    if (skipped == nullptr) return {};
    *skipped = {.count = static_cast<uint32_t>(outcome.skipped)};
    std::ranges::transform(outcome.skipped_at, skipped->first,
                           [](Position position) { return to_c(position); });
    return {};
  });
}

busbar_result busbar_step(busbar_world* world, int64_t ticks) {
  return guarded(world, [&]() -> Result<> {
    if (ticks < 0) return invalid(fmt::format("ticks must not be negative, but is {}", ticks));
    return step(*world, ticks);
  });
}

busbar_result busbar_changed_flows(busbar_world* world, const busbar_flow** flows, size_t* count) {
  return guarded(
      world, [&] { return list_flows(*world, false, world->outputs.changed_flows, flows, count); });
}

busbar_result busbar_all_flows(busbar_world* world, const busbar_flow** flows, size_t* count) {
  return guarded(world,
                 [&] { return list_flows(*world, true, world->outputs.all_flows, flows, count); });
}

busbar_result busbar_insert(busbar_world* world, int32_t x, int32_t y, int32_t z, int32_t resource,
                            int64_t amount, int32_t simulate, int64_t* moved) {
  return guarded(world, [&] {
    return transfer(*world, {{x, y, z}, Transfer::Direction::insert, amount, {}, simulate != 0},
                    resource, moved);
  });
}

busbar_result busbar_extract(busbar_world* world, int32_t x, int32_t y, int32_t z, int32_t resource,
                             int64_t amount, int32_t simulate, int64_t* moved) {
  return guarded(world, [&] {
    return transfer(*world, {{x, y, z}, Transfer::Direction::extract, amount, {}, simulate != 0},
                    resource, moved);
  });
}

// Questions about a world, its blocks and its networks.

#include "sdk/c/src/world.hpp"

namespace busbar::library {
namespace {

static_assert(BUSBAR_CAUSE_RUNNING == std::to_underlying(Cause::running) &&
              BUSBAR_CAUSE_NO_SURPLUS == std::to_underlying(Cause::no_surplus));

// Any loaded block has this property.
Result<> check_loaded(const Simulation& simulation, Position position) {
  TRY(simulation.property(position, "block"));
  return {};
}

Result<MachineStatus> machine_status(const Simulation& simulation, Position position) {
  TRY(check_loaded(simulation, position));
  const BlockType& type = simulation.content().types[TRY(simulation.block(position)).type];
  if (!is_machine(type.kind)) return invalid(type.name + " is not a machine");
  MachineStatus status = simulation.machine(position);
  if (!status.ports.empty()) return status;
  return fail(ErrorCode::not_loaded,
              fmt::format("a part of the {} at {} is not loaded", type.name, to_string(position)));
}

busbar_machine describe(const MachineStatus& status, const BlockType& type, ResourceId resource,
                        Tick now) {
  Wide flow = 0;
  Wide level = 0;
  Wide capacity = 0;
  for (size_t i = 0; i < type.ports.size(); ++i) {
    if (type.ports[i].resource != resource) continue;
    flow += status.ports[i].flow;
    level += status.ports[i].level.at(now);
    capacity += status.ports[i].capacity;
  }
  const MachineSettings& own = status.settings;
  const PortType& port = *std::ranges::find(type.ports, resource, &PortType::resource);
  const auto only_if = [](bool applies, Wide amount) -> int64_t {
    return applies ? saturated(amount) : int64_t{BUSBAR_NONE};
  };
  const bool stores = type.kind == Kind::storage;
  return {.struct_size = sizeof(busbar_machine),
          .type = status.type,
          .resource = resource,
          .priority = own.priority,
          .box = {to_c(status.body.low), to_c(status.body.high)},
          .flow = saturated(flow),
          .efficiency = status.efficiency,
          .pace = own.pace.value_or(BUSBAR_NONE),
          .budget = own.budget.value_or(BUSBAR_NONE),
          .total = only_if(counts_amounts(type.kind), level),
          .stored = only_if(holds_amounts(type.kind), level),
          .capacity = only_if(holds_amounts(type.kind), capacity),
          .charge_rate = only_if(stores, own.charge_rate.value_or(port.rate)),
          .discharge_rate = only_if(
              stores, own.discharge_rate.value_or(port.discharge_rate.value_or(port.rate)))};
}

}  // namespace
}  // namespace busbar::library

using namespace busbar;
using namespace busbar::library;

busbar_result busbar_get_tick(busbar_world* world, int64_t* tick) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"tick", tick}}));
    *tick = world->simulation.tick();
    return {};
  });
}

busbar_result busbar_get_hash(busbar_world* world, uint64_t* hash) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"hash", hash}}));
    *hash = world->simulation.hash();
    return {};
  });
}

busbar_result busbar_get_block(busbar_world* world, int32_t x, int32_t y, int32_t z,
                               busbar_block* block) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"block", block}}));
    *block = to_c(TRY(world->simulation.block({x, y, z})));
    return {};
  });
}

busbar_result busbar_get_links(busbar_world* world, int32_t x, int32_t y, int32_t z,
                               const busbar_position** ends, size_t* count) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"ends", ends}, {"count", count}}));
    TRY(check_loaded(world->simulation, {x, y, z}));
    std::vector<busbar_position>& output = world->outputs.links;
    output.clear();
    for (const Position end : world->simulation.links_at({x, y, z})) output.push_back(to_c(end));
    *ends = output.data();
    *count = output.size();
    return {};
  });
}

busbar_result busbar_get_machine(busbar_world* world, int32_t x, int32_t y, int32_t z,
                                 int32_t resource, busbar_machine* machine) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"machine", machine}}));
    TRY(check_struct_size(machine->struct_size, sizeof *machine));
    const Content& content = *world->content;
    const std::string_view name = TRY(optional_resource_name(content, resource));
    const MachineStatus status = TRY(machine_status(world->simulation, {x, y, z}));
    const BlockType& type = content.types[status.type];
    *machine =
        describe(status, type, TRY(choose_resource(content, type, name)), world->simulation.tick());
    return {};
  });
}

busbar_result busbar_get_network(busbar_world* world, int32_t x, int32_t y, int32_t z,
                                 busbar_network* network) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"network", network}}));
    TRY(check_struct_size(network->struct_size, sizeof *network));
    TRY(check_inside_world({x, y, z}));
    const Simulation& simulation = world->simulation;
    const NetworkStatus status = simulation.network(TRY(simulation.network_at({x, y, z})));
    *network = {.struct_size = sizeof *network,
                .type = status.type,
                .resource = world->content->types[status.type].ports[0].resource,
                .root = to_c(status.root),
                .size = static_cast<int64_t>(status.size),
                .stored = saturated(status.pool.at(simulation.tick())),
                .capacity = saturated(status.capacity),
                .supply = saturated(status.activity.supply),
                .demand = saturated(status.activity.demand),
                .flow = saturated(status.activity.flow),
                .satisfaction = saturated(satisfaction_of(status.activity, status.unmet))};
    return {};
  });
}

busbar_result busbar_why(busbar_world* world, int32_t x, int32_t y, int32_t z,
                         busbar_explanation* explanation, const char** text) {
  return guarded(world, [&]() -> Result<> {
    TRY(check_not_null({{"explanation", explanation}}));
    TRY(check_struct_size(explanation->struct_size, sizeof *explanation));
    TRY(check_inside_world({x, y, z}));
    Explanation found = TRY(world->simulation.why({x, y, z}));
    world->outputs.why = std::move(found.message);
    *explanation = {.struct_size = sizeof *explanation,
                    .cause = std::to_underlying(found.cause),
                    .resource = found.resource ? int32_t{*found.resource} : int32_t{BUSBAR_NONE},
                    .place = to_c(found.place),
                    .amount = saturated(found.amount)};
    if (text != nullptr) *text = world->outputs.why.c_str();
    return {};
  });
}

#include "server/simulation/tick/converter_loops.hpp"

#include "server/simulation/grid/machines.hpp"

namespace busbar {
namespace {

using Machines = std::vector<const Machine*>;

// The producers and converters that could supply a machine, directly or through converters. It goes
// upstream by the inputs for which `follows(machine, port)` holds.
Machines suppliers_of(const SolvedIsland& solved, const Machine& machine, const auto& follows) {
  const auto& [world, island, listing, flow] = solved;
  std::vector<bool> marked(flow.problem.nodes.size());
  std::vector<flow::NodeIndex> upstream;
  const auto follow_inputs = [&](const Machine& taker) {
    for (size_t port = 0; port < taker.ports.size(); ++port) {
      const flow::Party& party =
          solved.flow.problem.parties[solved.listing.first_party_of(taker) + port];
      if (!gives(party.role) && party.weight > 0 && follows(taker, port))
        collect_upstream(solved.flow, party.node, marked, upstream);
    }
  };
  follow_inputs(machine);
  Machines suppliers;
  for (size_t next = 0; next < upstream.size();) {
    for (const uint32_t party : flow.parties_at[upstream[next++]]) {
      if (flow.problem.parties[party].role != flow::PartyRole::producer) continue;
      follow_inputs(*suppliers.emplace_back(&world.machines[listing.owners[party].machine]));
    }
  }
  return suppliers;
}

// How the room in a converter's outputs stands.
struct OutputRoom {
  bool lacks_now = false;
  bool lacks_next = false;  // Once the coming tick is over.
};

OutputRoom output_room(const SolvedIsland& solved, const Machine& machine) {
  const World& world = solved.world;
  const BlockType& type = world.type(machine.type);
  if (type.kind != Kind::converter) return {};
  const Amount scale = world.scales[machine.type];
  const Conversion conversion = convert(machine, type, scale, world.tick);
  OutputRoom room;
  for (size_t port = 0; port < type.ports.size(); ++port) {
    if (type.ports[port].use != Use::produces) continue;
    const Wide given = solved.flow.solution.parties[solved.listing.first_party_of(machine) + port];
    const Amount pace = pace_of(type.ports[port], machine.settings.load, scale);
    const Wide free = capacity_of(world, machine, port) - machine.ports[port].level.at(world.tick);
    room.lacks_now |= free < pace;
    room.lacks_next |= free - conversion.worked[port] + given < pace;
  }
  return room;
}

}  // namespace

std::optional<size_t> slowest_port(const World& world, const Machine& machine) {
  const BlockType& type = world.type(machine.type);
  if (type.kind != Kind::converter) return std::nullopt;
  return convert(machine, type, world.scales[machine.type], world.tick).slowed_by;
}

bool depends_on_own_output(const SolvedIsland& solved, const Machine& machine, size_t input) {
  const Machines suppliers = suppliers_of(solved, machine, [&](const Machine& taker, size_t port) {
    return port == (&taker == &machine ? input : slowest_port(solved.world, taker));
  });
  return std::ranges::count(suppliers, &machine) > 0;
}

const Machine* find_waiting_turn(const SolvedIsland& solved, const Machine& machine) {
  const auto any_input = [](const Machine& /*taker*/, size_t /*port*/) { return true; };
  const Machine* waiting = nullptr;
  bool any_backs_up = false;
  for (const Machine* supplier : suppliers_of(solved, machine, any_input)) {
    const auto [lacks_now, lacks_next] = output_room(solved, *supplier);
    any_backs_up |= !lacks_now && lacks_next;
    if (lacks_now && !lacks_next && (waiting == nullptr || supplier == &machine))
      waiting = supplier;
  }
  const bool is_loop = waiting != nullptr && any_backs_up &&
                       std::ranges::count(suppliers_of(solved, *waiting, any_input), &machine) > 0;
  return is_loop ? waiting : nullptr;
}

}  // namespace busbar

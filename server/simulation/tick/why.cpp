// Finds out what keeps a machine below its pace.

#include <fmt/core.h>

#include <algorithm>

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/island_builder.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/tick/bottleneck.hpp"
#include "server/simulation/tick/listing.hpp"

namespace busbar {
namespace {

// A machine in its solved island.
struct Case {
  const World& world;
  const Machine& machine;
  const BlockType& type;
  const Island& island;
  const Listing& listing;
  const SolvedFlow& flow;
};

std::optional<size_t> slowest_port(const World& world, const Machine& machine) {
  const BlockType& type = world.type(machine.type);
  if (type.kind != Kind::converter) return std::nullopt;
  return convert(machine, type, world.scales[machine.type], world.tick).slowed_by;
}

// The first conduit through which the port exchanges.
Position own_contact(const Case& c, const PortType& port) {
  const Block block = block_at(c.world, c.machine.position);
  std::optional<Position> first;
  for_each_side(body_of(c.machine), [&](Position there, Face face) {
    const Block other = block_at(c.world, there);
    const BlockType& type = c.world.type(other.type);
    if (!first && type.kind == Kind::conduit && type.ports[0].resource == port.resource &&
        (port.use == Use::produces ? passes(block, face, other)
                                   : passes(other, opposite(face), block))) {
      first = there;
    }
  });
  return first.value_or(c.machine.position);
}

// Why the port moves less than its pace.
Explanation explain_port(const Case& c, size_t port_index) {
  const PortType& port = c.type.ports[port_index];
  const std::string& name = c.world.content->resources[port.resource].name;
  const auto index = static_cast<uint32_t>(c.listing.first_party_of(c.machine) + port_index);
  const Wide moved = c.flow.solution.parties[index];
  const Amount reach = c.listing.owners[index].reach;
  const bool giving = port.use == Use::produces;
  const auto answer = [&](Cause cause, std::string message, Position place, Wide amount) {
    return Explanation{cause, std::move(message), place, port.resource, amount};
  };
  const auto full = [&](Position place, Wide rate) {
    return answer(Cause::contact_full,
                  fmt::format("the contact at {} is full, at {} {} a tick", to_string(place),
                              format_amount(rate), name),
                  place, rate);
  };

  if (reach == 0) {
    return answer(Cause::no_contact,
                  fmt::format("it has no contact that {} {}", giving ? "takes" : "brings", name),
                  c.machine.position, 0);
  }
  if (moved == reach) return full(own_contact(c, port), reach);
  if (moved == c.flow.problem.parties[index].limit) {
    if (c.machine.settings.budget)
      return answer(Cause::budget_spent, "its budget is running out", c.machine.position, 0);
    return answer(giving ? Cause::output_blocked : Cause::lacks_input,
                  giving ? "its tank is only now draining" : "its tank is only now filling",
                  c.machine.position, 0);
  }

  const Bottleneck found = find_bottleneck(c.flow, index);
  if (const auto contact = found.full_contact) {
    return full(c.island.places[*contact], c.flow.problem.contacts[*contact].rate);
  }
  if (found.outranked_by) {
    const Machine& rival = c.world.machines[c.listing.owners[*found.outranked_by].machine];
    return answer(Cause::outranked,
                  fmt::format("higher priorities {} the {} first, such as the {} at {}",
                              giving ? "give" : "take", name, c.world.type(rival.type).name,
                              to_string(rival.position)),
                  rival.position, found.unmet);
  }
  const std::string unmet = fmt::format("{} {} a tick", format_amount(found.unmet), name);
  return giving ? answer(Cause::output_blocked,
                         fmt::format("nothing takes more: its island has {} to spare", unmet),
                         c.machine.position, found.unmet)
                : answer(Cause::shortage, fmt::format("its island lacks {}", unmet),
                         c.machine.position, found.unmet);
}

// Follows a missing input upstream, through converters that lack an input themselves.
bool depends_on_own_output(const Case& c, size_t input) {
  std::vector<bool> marked(c.flow.problem.nodes.size());
  std::vector<flow::NodeIndex> upstream;
  const auto follow = [&](const Machine& machine, size_t port) {
    const flow::Party& party = c.flow.problem.parties[c.listing.first_party_of(machine) + port];
    if (party.weight > 0) collect_upstream(c.flow, party.node, marked, upstream);
  };
  follow(c.machine, input);
  for (size_t next = 0; next < upstream.size();) {
    for (const uint32_t party : c.flow.parties_at[upstream[next++]]) {
      if (c.flow.problem.parties[party].role != flow::PartyRole::producer) continue;
      const Machine& supplier = c.world.machines[c.listing.owners[party].machine];
      if (&supplier == &c.machine) return true;
      const std::optional<size_t> port = slowest_port(c.world, supplier);
      if (port && c.world.type(supplier.type).ports[*port].use == Use::consumes)
        follow(supplier, *port);
    }
  }
  return false;
}

Explanation explain_converter(const Case& c, size_t port) {
  Explanation found = explain_port(c, port);
  const std::string& name = c.world.content->resources[c.type.ports[port].resource].name;
  if (c.type.ports[port].use == Use::produces) {
    found.message = fmt::format("its output of {} is blocked: {}", name, found.message);
  } else if (found.cause == Cause::shortage && depends_on_own_output(c, port)) {
    found.cause = Cause::needs_own_output;
    found.message =
        fmt::format("it lacks {}, which depends on its own output: {}", name, found.message);
  } else {
    if (found.cause == Cause::shortage) found.cause = Cause::lacks_input;
    found.message = fmt::format("it lacks {}: {}", name, found.message);
  }
  return found;
}

// The port that keeps it below 100%, if one does.
std::optional<size_t> lagging_port(const Case& c) {
  if (c.type.kind == Kind::storage) return std::nullopt;
  if (c.type.kind == Kind::converter) return slowest_port(c.world, c.machine);
  const Amount pace =
      pace_of(c.type.ports[0], c.machine.settings.load, c.world.scales[c.machine.type]);
  if (c.flow.solution.parties[c.listing.first_party_of(c.machine)] == pace) return std::nullopt;
  return 0;
}

}  // namespace

Result<Explanation> Simulation::why(Position position) {
  World& world = *world_;
  TRY(check_loaded(world, position));
  const Block block = block_at(world, position);
  const BlockType& type = world.type(block.type);
  if (!is_machine(type.kind)) {
    return fail(ErrorCode::invalid, fmt::format("{} is not a machine", type.name), position);
  }
  if (!is_whole(world, body_at(world, position))) {
    return Explanation{Cause::off, "it is off while a part of it is not loaded", position};
  }
  const Machine& machine = world.machines[machine_at(world, position)];
  const Amount scale = world.scales[block.type];
  if (!block.enabled) return Explanation{Cause::off, "it is off", position};
  if (std::ranges::all_of(type.ports, [&](const PortType& port) {
        return pace_of(port, machine.settings.load, scale) == 0;
      })) {
    return Explanation{Cause::off,
                       fmt::format("it is off: its pace is 0, at a load of {} and a scale of {}",
                                   format_amount(machine.settings.load), format_amount(scale)),
                       position};
  }
  if (budget_of(machine, world.tick) == 0) {
    return Explanation{Cause::budget_spent, "its budget is spent", position};
  }

  update_islands(world);
  const IslandId id = island_of(world, machine_at(world, position));
  if (id == no_island) return Explanation{Cause::no_contact, "it has no contact", position};
  Island& island = world.islands.all[id];
  const Listing listing = solve_listed(world, island);
  const SolvedFlow flow(listing.problem, listing.solution);
  const Case c{world, machine, type, island, listing, flow};
  const std::optional<size_t> port = lagging_port(c);
  Explanation found{Cause::running, "it runs at 100%", position};
  if (port)
    found = type.kind == Kind::converter ? explain_converter(c, *port) : explain_port(c, *port);
  found.island_size = listing.owners.size() + island.networks.size();
  return found;
}

}  // namespace busbar

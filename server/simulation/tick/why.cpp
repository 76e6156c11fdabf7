// Finds out what keeps a machine below its pace.

#include <fmt/core.h>

#include <algorithm>

#include "server/simulation/grid/contacts.hpp"
#include "server/simulation/grid/feedback.hpp"
#include "server/simulation/grid/island_builder.hpp"
#include "server/simulation/grid/machines.hpp"
#include "server/simulation/simulation.hpp"
#include "server/simulation/tick/converter_loops.hpp"

namespace busbar {
namespace {

// A machine in its solved island.
struct Case : SolvedIsland {
  const Machine& machine;
  const BlockType& type;
};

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
  if (moved == reach) return full(own_contact(c.world, c.machine, port.resource, giving), reach);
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
  if (c.type.surplus) {
    return answer(Cause::no_surplus,
                  fmt::format("it takes only what is left over, which is {} {} a tick",
                              format_amount(moved), name),
                  c.machine.position, moved);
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

Explanation explain_converter(const Case& c, size_t port) {
  Explanation found = explain_port(c, port);
  const std::string& name = c.world.content->resources[c.type.ports[port].resource].name;
  if (c.type.ports[port].use == Use::produces) {
    found.message = fmt::format("its output of {} is blocked: {}", name, found.message);
  } else if (found.cause == Cause::shortage && depends_on_own_output(c, c.machine, port)) {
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
  const Amount pace = pace_of(c.type.ports[0], c.machine.settings, c.world.scales[c.machine.type]);
  if (c.flow.solution.parties[c.listing.first_party_of(c.machine)] == pace) return std::nullopt;
  return 0;
}

Explanation explain(const Case& c, Position position) {
  const std::optional<size_t> port = lagging_port(c);
  if (c.type.kind != Kind::converter)
    return port ? explain_port(c, *port) : Explanation{Cause::running, "it runs at 100%", position};

  const Feedback feedback = feedback_of(c.world, c.world.islands.individuals[c.machine.slot]);
  const auto neighbour_at = [&](Position place) {
    return fmt::format("the {} at {}", c.world.type(block_at(c.world, place).type).name,
                       to_string(place));
  };
  if (feedback.is_all) {
    return {Cause::feeds_itself,
            fmt::format("it stands still, as {} both feeds it and takes all that it gives: set one "
                        "face to in, and another to out",
                        neighbour_at(*feedback.place)),
            *feedback.place, c.type.ports.back().resource};
  }
  Explanation found{Cause::running, "it runs at 100%", position};
  if (const Machine* waiting = find_waiting_turn(c, c.machine)) {
    found = {Cause::takes_turns,
             fmt::format("the converters of its loop take turns for want of room, and now {} "
                         "waits: give their types a larger 'tank' in the content pack",
                         neighbour_at(waiting->position)),
             waiting->position};
  } else if (port) {
    found = explain_converter(c, *port);
  }
  if (feedback.place) {
    found.message +=
        fmt::format("; but {} both feeds it and takes from it", neighbour_at(*feedback.place));
  }
  return found;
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
        return pace_of(port, machine.settings, scale, false) == 0 &&
               pace_of(port, machine.settings, scale, true) == 0;
      })) {
    if (machine.settings.pace == 0)
      return Explanation{Cause::off, "it is off: its pace is 0", position};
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
  Explanation found = explain({{world, island, listing, flow}, machine, type}, position);
  found.island_size = listing.owners.size() + island.networks.size();
  return found;
}

}  // namespace busbar

// Commands that show how resources flow.

#include <algorithm>

#include "common/text.hpp"
#include "server/console/world/command.hpp"

namespace busbar::console {
namespace {

void add_activity(Json& row, const Activity& activity, Wide pool) {
  row["supply"] = format_amount(activity.supply);
  row["demand"] = format_amount(activity.demand);
  row["flow"] = format_amount(activity.flow);
  row["pool"] = format_amount(pool);
}

Json describe(const Simulation& world, NetworkId id) {
  const NetworkStatus network = world.network(id);
  Json row{{"root", to_json(network.root)},
           {"type", world.content().types[network.type].name},
           {"size", network.size}};
  add_activity(row, network.activity, network.pool.at(world.tick()));
  row["capacity"] = format_amount(network.capacity);
  row["satisfaction"] = format_amount(satisfaction_of(network.activity, network.unmet));
  return row;
}

template <typename Measure>
Json top(const Simulation& world, std::vector<NetworkId>& ids, size_t count, Measure measure) {
  const auto end = ids.begin() + static_cast<ptrdiff_t>(std::min(count, ids.size()));
  std::partial_sort(ids.begin(), end, ids.end(), [&](NetworkId a, NetworkId b) {
    if (measure(a) != measure(b)) return measure(a) > measure(b);
    return world.network(a).root < world.network(b).root;
  });
  Json rows = Json::array();
  for (auto id = ids.begin(); id != end && measure(*id) > 0; ++id)
    rows.push_back(describe(world, *id));
  return rows;
}

Result<Answer> networks_command(WorldAccess& access, Arguments& arguments) {
  const size_t count = arguments.empty() ? 5 : TRY(arguments.integer("COUNT", 1, 1000));
  return access.look([&](Simulation& world) {
    std::vector<NetworkId> ids = world.networks();
    Json value{{"count", ids.size()}};
    value["largest"] = top(world, ids, count, [&](NetworkId id) { return world.network(id).size; });
    value["busiest"] =
        top(world, ids, count, [&](NetworkId id) { return world.network(id).activity.flow; });
    return Answer{std::move(value)};
  });
}

Result<Answer> network_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  std::optional<Tick> step;
  if (!arguments.empty())
    step = history_steps[TRY(find_name("step", arguments.word(), history_step_names))];
  return access.look([&](Simulation& world) -> Result<Answer> {
    const NetworkId id = TRY(world.network_at(position));
    Json value = describe(world, id);
    if (!step) return Answer{std::move(value)};
    Json& history = value["history"] = Json::array();
    for (const Sample& sample : world.samples(id, *step)) {
      Json& row = history.emplace_back(Json{{"tick", sample.tick}});
      add_activity(row, sample.mean, sample.pool);
      row["stored"] = format_amount(sample.stored);
    }
    return Answer{std::move(value)};
  });
}

Result<Answer> why_command(WorldAccess& access, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return access.look([&](Simulation& world) -> Result<Answer> {
    const Explanation found = TRY(world.why(position));
    Json value{{"cause", name_of(found.cause)},
               {"message", found.message},
               {"position", to_json(found.place)}};
    if (found.resource) {
      value["resource"] = world.content().resources[*found.resource].name;
      value["amount"] = format_amount(found.amount);
    }
    return Answer{std::move(value), found.message};
  });
}

}  // namespace

WorldCommands network_commands() {
  return {
      {"why", "X Y Z", "tells why a machine is not at 100%", why_command},
      {"network", "X Y Z [second|minute|hour]", "shows a conduit's network, and its history",
       network_command},
      {"networks", "[COUNT]", "lists the largest and the busiest networks", networks_command},
  };
}

}  // namespace busbar::console

// Commands that show how resources flow.

#include <algorithm>

#include "common/text.hpp"
#include "server/console/commands.hpp"
#include "server/simulation/grid/networks.hpp"
#include "server/simulation/tick/why.hpp"

namespace busbar::console {
namespace {

void add_activity(Json& row, const Activity& activity, Wide pool) {
  row["supply"] = format_amount(activity.supply);
  row["demand"] = format_amount(activity.demand);
  row["flow"] = format_amount(activity.flow);
  row["pool"] = format_amount(pool);
}

Json describe(const World& world, NetworkId id) {
  const Network& network = world.networks[id];
  Json row{{"root", to_json(world.topology.root(id))},
           {"type", world.type(network.type).name},
           {"size", world.topology.size(id)}};
  add_activity(row, network.activity, network.pool.at(world.tick));
  row["capacity"] = format_amount(pool_capacity(world, id));
  return row;
}

template <typename Measure>
Json top(const World& world, std::vector<NetworkId>& ids, size_t count, Measure measure) {
  const auto end = ids.begin() + static_cast<ptrdiff_t>(std::min(count, ids.size()));
  std::partial_sort(ids.begin(), end, ids.end(), [&](NetworkId a, NetworkId b) {
    if (measure(a) != measure(b)) return measure(a) > measure(b);
    return world.topology.root(a) < world.topology.root(b);
  });
  Json rows = Json::array();
  for (auto id = ids.begin(); id != end && measure(*id) > 0; ++id)
    rows.push_back(describe(world, *id));
  return rows;
}

Result<Answer> networks_command(Session& session, Arguments& arguments) {
  const size_t count = arguments.empty() ? 5 : TRY(arguments.integer("COUNT", 1, 1000));
  return look(session, [&](World& world) {
    std::vector<NetworkId> ids;
    for (NetworkId id = 0; id < world.networks.size(); ++id) {
      if (world.networks[id].serial != 0) ids.push_back(id);
    }
    Json value{{"count", ids.size()}};
    value["largest"] =
        top(world, ids, count, [&](NetworkId id) { return world.topology.size(id); });
    value["busiest"] =
        top(world, ids, count, [&](NetworkId id) { return world.networks[id].activity.flow; });
    return Answer{std::move(value)};
  });
}

Result<Answer> network_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  std::optional<Tick> step;
  if (!arguments.empty())
    step = history_steps[TRY(find_name("step", arguments.word(), history_step_names))];
  return look(session, [&](World& world) -> Result<Answer> {
    const NetworkId id = TRY(find_network(world, position));
    Json value = describe(world, id);
    if (!step) return Answer{std::move(value)};
    Json& history = value["history"] = Json::array();
    for (const Sample& sample : world.networks[id].history.samples(world.tick, *step)) {
      add_activity(history.emplace_back(Json{{"tick", sample.tick}}), sample.mean, sample.pool);
    }
    return Answer{std::move(value)};
  });
}

Result<Answer> why_command(Session& session, Arguments& arguments) {
  const Position position = TRY(arguments.position());
  return look(session, [&](World& world) -> Result<Answer> {
    const Explanation found = TRY(why(world, position));
    Json value{{"cause", name_of(found.cause)},
               {"message", found.message},
               {"position", to_json(found.place)}};
    if (found.resource) {
      value["resource"] = world.content->resources[*found.resource].name;
      value["amount"] = format_amount(found.amount);
    }
    return Answer{std::move(value), found.message};
  });
}

}  // namespace

void add_network_commands(Registry& registry) {
  registry.add({"why", "X Y Z", "tells why a machine is not at 100%", why_command});
  registry.add({"network", "X Y Z [second|minute|hour]",
                "shows a conduit's network, and its history", network_command});
  registry.add(
      {"networks", "[COUNT]", "lists the largest and the busiest networks", networks_command});
}

}  // namespace busbar::console

#include <fmt/core.h>

#include "server/cluster/node.hpp"
#include "server/cluster/operations.hpp"

namespace busbar::cluster {
namespace {

using console::Answer;
using console::Json;

Result<Answer> world_move(const Member& member, Arguments& arguments) {
  const std::string_view world = arguments.word();
  return ask_owner(member, peer::Operation::KIND_MOVE, world, arguments.word());
}

// Those that are up, and those that are down with worlds.
Json node_rows(const ClusterView& view) {
  std::map<std::pair<std::string, std::string>, Json> rows;
  const auto add = [&](const NodeRecord& node, std::string_view state, NodeLoad load) {
    const bool up = view.nodes.contains(node.volume);
    rows[{node.address.name, node.volume}] = {
        {"name", node.address.name},
        {"state", state},
        {"address", up ? to_string(Endpoint{node.address.host, node.address.port}) : ""},
        {"worlds", load.worlds},
        {"players", load.players},
        {"volume", node.volume}};
  };
  for (const auto& [volume, load] : loads(view)) {
    const NodeRecord& node = view.nodes.at(volume);
    add(node, node.draining ? "draining" : "up", load);
  }
  std::map<std::string, std::pair<std::string, NodeLoad>> down;
  for (const auto& [key, record] : view.worlds) {
    if (!record.exists() || view.nodes.contains(record.volume)) continue;
    ++down.try_emplace(record.volume, record.node, NodeLoad{}).first->second.second.worlds;
  }
  for (const auto& [volume, node] : down)
    add({.volume = volume, .address = {node.first}}, "down", node.second);

  Json nodes = Json::array();
  for (const auto& [key, row] : rows) nodes.push_back(row);
  return nodes;
}

Result<Answer> cluster_status(const Member& member, Arguments& /*none*/) {
  const std::shared_ptr<const ClusterView> view = member.cluster.view();
  Json moves = Json::array();
  Json unavailable = Json::array();
  for (const auto& [key, record] : view->worlds) {
    if (record.is_moving())
      moves.push_back({{"world", record.name}, {"from", record.node}, {"to", record.next_node}});
    if (record.exists() && !is_available(*view, record)) unavailable.push_back(record.name);
  }
  const Result<> fresh = member.cluster.check_fresh();
  std::vector<std::string> alarms;
  if (fresh) alarms = member.cluster.alarms().value_or(alarms);
  std::string note = fresh ? "" : "this is as it was last heard; " + fresh.error().message;
  if (std::ranges::count(alarms, "NOSPACE") > 0)
    note = "etcd's quota is full: compact and defragment it, and then disarm its alarm";
  return Answer{.value = {{"node", member.settings.node},
                          {"etcd_reachable", fresh.has_value()},
                          {"etcd_alarms", alarms},
                          {"unavailable", std::move(unavailable)},
                          {"moves", std::move(moves)},
                          {"nodes", node_rows(*view)}},
                .note = std::move(note)};
}

template <peer::Operation::Kind kind>
Result<Answer> ask_named_node(const Member& member, Arguments& arguments) {
  if (arguments.empty()) return ask_node(member, {member.volume}, kind);
  return ask_node(member, TRY(find_node(*member.cluster.view(), arguments.word())), kind);
}

Result<Answer> cluster_forget(const Member& member, Arguments& arguments) {
  TRY(member.cluster.check_fresh());
  const std::shared_ptr<const ClusterView> view = member.cluster.view();
  const Ownership record = TRY(find_world(*view, arguments.word()));
  if (is_available(*view, record)) {
    return invalid(
        fmt::format("{} is available, on {}; 'world delete' deletes it", record.name, record.node));
  }
  TRY(member.cluster.replace(deleted(record)));
  std::string note =
      fmt::format("first make sure that {} is stopped, and not just cut off", record.node);
  if (record.is_moving())
    note += fmt::format("; {} may have a whole copy from a move", record.next_node);
  return Answer{record.name,
                fmt::format("{0} has no owner; 'world load {0}' on a node with a copy serves that",
                            record.name),
                note};
}

}  // namespace

void add_commands(console::Registry& registry, const Member* member) {
  const auto add = [&](std::string_view name, std::string_view usage, std::string_view help,
                       Result<Answer> (*run)(const Member&, Arguments&)) {
    registry.add({name, usage, help,
                  [member, run](console::Session& /*any*/, Arguments& arguments) -> Result<Answer> {
                    if (member == nullptr) return host::no_cluster();
                    return run(*member, arguments);
                  }});
  };
  add("world move", "WORLD NODE", "moves a live world to another node", world_move);
  add("cluster status", "", "lists the nodes, and what is amiss", cluster_status);
  add("cluster drain", "[NODE]", "moves all worlds off a node",
      ask_named_node<peer::Operation::KIND_DRAIN>);
  add("cluster resume", "[NODE]", "lets a drained node take worlds",
      ask_named_node<peer::Operation::KIND_RESUME>);
  add("cluster forget", "WORLD", "frees the name of a world whose volume is lost", cluster_forget);
  if (member == nullptr) return;
  registry.set_forward([member](const host::WorldLocation& place, std::string_view line) {
    return forward_command(*member, place, line);
  });
}

}  // namespace busbar::cluster

#include "server/cluster/membership/view.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "common/text.hpp"

namespace busbar::cluster {
namespace {

// What cannot be read is left as it was.
template <typename Record>
void update(std::map<std::string, Record>& records, std::string_view folder, const Entry& entry,
            Result<Record> (*parse)(const Entry&)) {
  if (!entry.key.starts_with(folder)) return;
  const std::string name = entry.key.substr(folder.size());
  if (!entry.value) {
    records.erase(name);
  } else if (Result<Record> record = parse(entry)) {
    records[name] = *std::move(record);
  } else {
    spdlog::error("{}", record.error().message);
  }
}

}  // namespace

void apply(const Entries& changes, ClusterView& view) {
  std::shared_ptr<host::Roster> roster;
  for (const Entry& entry : changes.entries) {
    update(view.nodes, volumes_folder, entry, parse_node_record);
    update(view.worlds, worlds_folder, entry, parse_ownership);
    if (!is_roster_key(entry.key)) continue;
    if (!roster) view.roster = roster = std::make_shared<host::Roster>(*view.roster);
    apply(entry, *roster);
    if (entry.key == roster_guard_key) view.roster_revision = entry.value ? entry.revision : 0;
  }
  view.revision = changes.revision;
}

Ownership record_of(const ClusterView& view, std::string_view name) {
  const auto found = view.worlds.find(lower_case(name));
  return found != view.worlds.end() ? found->second : Ownership{std::string(name)};
}

Result<Ownership> find_world(const ClusterView& view, std::string_view name) {
  if (Ownership record = record_of(view, name.empty() ? host::default_world_name : name);
      record.exists()) {
    return record;
  }
  std::vector<std::string_view> known;
  for (const auto& [key, record] : view.worlds) {
    if (!record.exists()) continue;
    if (name.empty()) return record;
    known.emplace_back(key);
  }
  return fail(ErrorCode::not_found, unknown("world", name, known).error().message);
}

Result<NodeRecord> find_node(const ClusterView& view, std::string_view name) {
  std::vector<std::string_view> known;
  for (const auto& [volume, node] : view.nodes) {
    if (same_word(node.address.name, name)) return node;
    known.emplace_back(node.address.name);
  }
  return fail(ErrorCode::not_found, fmt::format("no node named {} is up; these are: {}",
                                                quote(name), fmt::join(known, ", ")));
}

Result<NodeRecord> owner_of(const ClusterView& view, const Ownership& record) {
  if (const auto owner = view.nodes.find(record.volume); owner != view.nodes.end())
    return owner->second;
  return fail(
      ErrorCode::unavailable,
      fmt::format("the world {} is unavailable, as its node {} is down", record.name, record.node));
}

bool is_available(const ClusterView& view, const Ownership& record) {
  const auto owner = view.nodes.find(record.volume);
  return owner != view.nodes.end() && owner->second.worlds.contains(record.name);
}

bool is_loaded(const ClusterView& view, const Ownership& record) {
  return is_available(view, record) && view.nodes.at(record.volume).worlds.at(record.name);
}

std::map<std::string, NodeLoad> loads(const ClusterView& view) {
  std::map<std::string, NodeLoad> all;
  for (const auto& [volume, node] : view.nodes) all[volume].players = node.players;
  for (const auto& [key, record] : view.worlds) {
    if (const auto load = all.find(record.volume); load != all.end()) ++load->second.worlds;
  }
  return all;
}

Result<std::vector<NodeRecord>> takers(const ClusterView& view, std::string_view except) {
  std::map<std::pair<size_t, std::string>, const NodeRecord*> ranking;
  for (const auto& [volume, load] : loads(view)) {
    const NodeRecord& node = view.nodes.at(volume);
    if (!node.draining && volume != except) ranking[{load.score(), node.address.name}] = &node;
  }
  if (ranking.empty()) return fail(ErrorCode::unavailable, "no node is up that takes worlds");
  std::vector<NodeRecord> nodes;
  nodes.reserve(ranking.size());
  for (const auto& [rank, node] : ranking) nodes.push_back(*node);
  return nodes;
}

}  // namespace busbar::cluster

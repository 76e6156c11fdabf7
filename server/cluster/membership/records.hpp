#pragma once

// What a cluster keeps in etcd. docs/cluster.md has the keys.

#include <map>
#include <string>

#include "server/cluster/etcd/etcd.hpp"
#include "server/host/accounts.hpp"
#include "server/host/directory.hpp"

namespace busbar::cluster {

inline constexpr std::string_view volumes_folder = "volumes/";
inline constexpr std::string_view names_folder = "nodes/";
inline constexpr std::string_view worlds_folder = "worlds/";

// What a node says of itself, for as long as its lease lives.
struct NodeRecord {
  std::string volume;
  std::string lock;  // Names the lock file that the process holds.
  host::NodeAddress address;
  Endpoint peer_address;
  std::string secret;  // Other nodes connect with it. Each process has its own.
  size_t players = 0;
  bool draining = false;
  std::map<std::string, bool> worlds;  // Those that it answers for, and whether each is loaded.
};

// Which copy of a world may be served. Only a transaction on `revision` changes it.
struct Ownership {
  std::string name;
  std::string volume;  // Empty once it is deleted. The record stays, to outrank the old copies.
  std::string node;    // What that volume's node was called then.
  int64_t epoch = 0;
  // Each try at a move takes an epoch of its own, so what a failed one leaves is never mistaken.
  int64_t last_epoch = 0;
  std::string next_volume;  // The target of a move under way. Its copy has `last_epoch`.
  std::string next_node;
  // Where this world begins. A copy from before is of one that was forgotten or deleted.
  int64_t first_epoch = 0;
  Revision revision = 0;

  [[nodiscard]] bool exists() const { return !volume.empty(); }
  [[nodiscard]] bool is_moving() const { return !next_volume.empty(); }
};

Ownership owned_by(Ownership record, std::string volume, std::string node, int64_t epoch);
Ownership handed_over(const Ownership& record);
Ownership without_move(Ownership record);
Ownership deleted(const Ownership& record);

std::string to_value(const NodeRecord& node_record);
std::string to_value(const Ownership& record);
Result<NodeRecord> parse_node_record(const Entry& entry);
Result<Ownership> parse_ownership(const Entry& entry);

// A roster has one key for each row.

// Each change to the roster rewrites this key, and is made only if no other has come between.
inline constexpr std::string_view roster_guard_key = "roster";

bool is_roster_key(std::string_view key);
void apply(const Entry& entry, host::Roster& roster);

// Applying these to `before` gives `after`.
std::vector<Entry> changes_between(const host::Roster& before, const host::Roster& after);

}  // namespace busbar::cluster

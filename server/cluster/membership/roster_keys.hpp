#pragma once

// A roster as keys of etcd, one for each row.

#include <vector>

#include "server/cluster/etcd/etcd.hpp"
#include "server/host/accounts.hpp"

namespace busbar::cluster {

// Each change to the roster rewrites this key, and is made only if no other has come between.
inline constexpr std::string_view roster_guard_key = "roster";

bool is_roster_key(std::string_view key);
void apply(const Entry& entry, host::Roster& roster);

// Applying these to `before` gives `after`.
std::vector<Entry> changes_between(const host::Roster& before, const host::Roster& after);

}  // namespace busbar::cluster

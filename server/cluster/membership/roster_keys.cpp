// A roster as keys of etcd.

#include "server/cluster/membership/records.hpp"

namespace busbar::cluster {
namespace {

using host::Role;
using host::Roster;

constexpr std::string_view accounts_folder = "roster/accounts/";
constexpr std::string_view tokens_folder = "roster/tokens/";
constexpr std::string_view bans_folder = "roster/bans/";
constexpr std::string_view whitelist_folder = "roster/whitelist/";
constexpr std::string_view whitelist_switch_key = "roster/whitelist_on";

Entry row_of(const std::string& name) { return {name, ""}; }
Entry row_of(const std::pair<const std::string, std::string>& row) {
  return {row.first, row.second};
}
Entry row_of(const std::pair<const std::string, Role>& row) {
  return {row.first, std::string(name_of(row.second))};
}

template <typename Rows>
void add_changes(std::string_view folder, const Rows& before, const Rows& after,
                 std::vector<Entry>& changes) {
  for (const auto& row : storage::rows_only_in(before, after)) {
    const std::string name = row_of(row).key;
    if (!after.contains(name)) changes.push_back({std::string(folder) + name});
  }
  for (const auto& row : storage::rows_only_in(after, before))
    changes.emplace_back(row_of(row)).key.insert(0, folder);
}

}  // namespace

bool is_roster_key(std::string_view key) { return key.starts_with(roster_guard_key); }

void apply(const Entry& entry, Roster& roster) {
  const std::string name = entry.key.substr(entry.key.rfind('/') + 1);
  const auto update = [&](auto& rows, auto row) {
    rows.erase(name);
    if (entry.value) rows.insert(std::move(row));
  };
  const std::string value = entry.value.value_or("");
  if (entry.key.starts_with(accounts_folder)) {
    // A role of a later release gives the least.
    update(roster.accounts, std::pair(name, storage::parse_role(value).value_or(Role::spectator)));
  }
  if (entry.key.starts_with(tokens_folder)) update(roster.tokens, std::pair(name, value));
  if (entry.key.starts_with(bans_folder)) update(roster.bans, std::pair(name, value));
  if (entry.key.starts_with(whitelist_folder)) update(roster.whitelist, name);
  if (entry.key == whitelist_switch_key) roster.whitelist_on = entry.value.has_value();
}

std::vector<Entry> changes_between(const Roster& before, const Roster& after) {
  std::vector<Entry> changes;
  add_changes(accounts_folder, before.accounts, after.accounts, changes);
  add_changes(tokens_folder, before.tokens, after.tokens, changes);
  add_changes(bans_folder, before.bans, after.bans, changes);
  add_changes(whitelist_folder, before.whitelist, after.whitelist, changes);
  if (before.whitelist_on != after.whitelist_on) {
    changes.push_back({std::string(whitelist_switch_key)});
    if (after.whitelist_on) changes.back().value = "";
  }
  return changes;
}

}  // namespace busbar::cluster

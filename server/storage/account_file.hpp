#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/storage/database.hpp"

namespace busbar::storage {

inline constexpr std::string_view account_file_name = "accounts.db";

// Each may do all that those before it may. The numbers are those of the protocol.
enum class Role : uint8_t { spectator, builder, backend, admin };
inline constexpr std::array<std::string_view, 4> role_names{"spectator", "builder", "backend",
                                                            "admin"};

constexpr std::string_view name_of(Role role) { return role_names[static_cast<size_t>(role)]; }
Result<Role> parse_role(std::string_view word);

// Who may come in. Names are in lower case.
struct Roster {
  std::map<std::string, Role> accounts;
  std::map<std::string, std::string> tokens;  // From a token's SHA-256, in hex, to its account.
  std::map<std::string, std::string> bans;    // From a name to the reason.
  std::set<std::string> whitelist;
  bool whitelist_on = false;

  bool operator==(const Roster&) const = default;
};

// For one table of two rosters.
template <typename Rows>
std::vector<typename Rows::value_type> rows_only_in(const Rows& rows, const Rows& others) {
  std::vector<typename Rows::value_type> only;
  std::set_difference(rows.begin(), rows.end(), others.begin(), others.end(),
                      std::back_inserter(only));
  return only;
}

Result<Database> open_account_file(const std::string& path, Access access);
Result<Roster> read_roster(Database& file);
// Takes the file from `before` to `after` in one transaction.
Result<> write_roster(Database& file, const Roster& before, const Roster& after);

}  // namespace busbar::storage

#include "server/storage/account_file.hpp"

#include "common/text.hpp"

namespace busbar::storage {
namespace {

constexpr std::string_view account_migrations[] = {
#include "account_migrations.inc"
};

void bind_row(SQLite::Statement& statement, const std::string& name) { statement.bind(1, name); }

void bind_row(SQLite::Statement& statement, const std::pair<std::string, std::string>& row) {
  statement.bind(1, row.first);
  statement.bind(2, row.second);
}

void bind_row(SQLite::Statement& statement, const std::pair<std::string, Role>& row) {
  bind_row(statement, {row.first, std::string(name_of(row.second))});
}

// Runs the statement for each row of `rows` that `others` lacks.
template <typename Rows>
void for_difference(SQLite::Database& connection, const char* sql, const Rows& rows,
                    const Rows& others) {
  SQLite::Statement statement(connection, sql);
  for (const auto& row : rows_only_in(rows, others)) {
    bind_row(statement, row);
    run(statement);
  }
}

std::map<std::string, std::string> read_pairs(SQLite::Database& connection, const char* sql) {
  std::map<std::string, std::string> pairs;
  for (SQLite::Statement row(connection, sql); row.executeStep();) {
    pairs.emplace(row.getColumn(0).getString(), row.getColumn(1).getString());
  }
  return pairs;
}

}  // namespace

Result<Role> parse_role(std::string_view word) {
  return static_cast<Role>(TRY(find_name("role", word, role_names)));
}

Result<Database> open_account_file(const std::string& path, Access access) {
  Database file = TRY(Database::open(path, access, account_migrations));
  if (access != Access::read) TRY(file.migrate());
  return file;
}

Result<Roster> read_roster(Database& file) {
  return file.use([](SQLite::Database& connection) -> Result<Roster> {
    Roster roster{.tokens = read_pairs(connection, "SELECT sha256, name FROM tokens"),
                  .bans = read_pairs(connection, "SELECT name, reason FROM bans")};
    for (const auto& [name, role] : read_pairs(connection, "SELECT name, role FROM accounts")) {
      roster.accounts[name] = TRY(parse_role(role));
    }
    for (const auto& row : read_pairs(connection, "SELECT name, '' FROM whitelist")) {
      roster.whitelist.insert(row.first);
    }
    roster.whitelist_on =
        read_pairs(connection, "SELECT name, value FROM settings")["whitelist"] == "on";
    return roster;
  });
}

Result<> write_roster(Database& file, const Roster& before, const Roster& after) {
  return file.commit([&](SQLite::Database& connection) {
    const auto update = [&](auto rows, const char* remove, const char* add) {
      for_difference(connection, remove, before.*rows, after.*rows);
      for_difference(connection, add, after.*rows, before.*rows);
    };
    update(&Roster::accounts, "DELETE FROM accounts WHERE name = ? AND role = ?",
           "INSERT INTO accounts VALUES (?, ?)");
    update(&Roster::tokens, "DELETE FROM tokens WHERE sha256 = ? AND name = ?",
           "INSERT INTO tokens VALUES (?, ?)");
    update(&Roster::bans, "DELETE FROM bans WHERE name = ? AND reason = ?",
           "INSERT INTO bans VALUES (?, ?)");
    update(&Roster::whitelist, "DELETE FROM whitelist WHERE name = ?",
           "INSERT INTO whitelist VALUES (?)");
    connection.exec(after.whitelist_on ? "REPLACE INTO settings VALUES ('whitelist', 'on')"
                                       : "REPLACE INTO settings VALUES ('whitelist', 'off')");
  });
}

}  // namespace busbar::storage

#include "server/storage/database.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>

namespace busbar::storage {
namespace {

// Long enough for another program's checkpoint or recovery, too short to stall a commit for good.
constexpr int busy_timeout_ms = 250;

int flags_for(Access access) {
  if (access == Access::read) return SQLite::OPEN_READONLY;
  return SQLite::OPEN_READWRITE | (access == Access::create ? SQLite::OPEN_CREATE : 0);
}

// Closing a connection checkpoints, which would change a file that is refused. So a log that was
// found stays until the first checkpoint that is asked for.
void set_keep_log(SQLite::Database& connection, bool keep) {
  sqlite3_db_config(connection.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep ? 1 : 0,
                    nullptr);
}

// A file that no server has open is read without the files that SQLite would make beside it, and
// so on a read-only disk too. The index of its log, if it has one, is then kept in memory.
std::string uri_without_locks(const std::string& path, bool has_log) {
  const std::string escaped = absl::StrReplaceAll(std::filesystem::absolute(path).string(),
                                                  {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}});
  return fmt::format("file://{}?{}", escaped, has_log ? "vfs=unix-none" : "immutable=1");
}

// A killed server can leave commits that can be read, but that a loss of power would undo.
void sync_log(SQLite::Database& connection) {
  sqlite3_file* log = nullptr;
  connection.check(sqlite3_file_control(connection.getHandle(), "main",
                                        SQLITE_FCNTL_JOURNAL_POINTER, static_cast<void*>(&log)));
  if (log->pMethods == nullptr) return;
  const int status = log->pMethods->xSync(log, SQLITE_SYNC_NORMAL);
  if (status != SQLITE_OK) throw SQLite::Exception(sqlite3_errstr(status), status);
}

}  // namespace

Result<Database> Database::open(const std::string& path, Access access, Migrations migrations) {
  Database database;
  database.path_ = path;
  database.migrations_ = migrations;
  try {
    std::error_code absent;
    const bool has_log = std::filesystem::exists(path + "-wal", absent);
    const bool is_unused =
        access == Access::read && !std::filesystem::exists(path + "-shm", absent);
    database.connection_ = std::make_unique<SQLite::Database>(
        is_unused ? uri_without_locks(path, has_log) : path,
        flags_for(access) | (is_unused ? SQLite::OPEN_URI : 0), busy_timeout_ms);
    set_keep_log(*database.connection_, has_log);
    if (is_unused) database.connection_->exec("PRAGMA locking_mode = EXCLUSIVE");
    if (access == Access::read) database.connection_->exec("BEGIN");
    database.version_ = database.connection_->execAndGet("PRAGMA user_version").getUInt();
  } catch (const SQLite::Exception& error) {
    return failure(path, error);
  }
  if (database.version_ > migrations.size()) {
    return fail(ErrorCode::unsupported,
                fmt::format("{} was written by a newer version of Busbar: its format is {}, and "
                            "this version reads up to {}",
                            path, database.version_, migrations.size()));
  }
  if (database.version_ == 0 && access != Access::create) {
    return fail(ErrorCode::malformed, fmt::format("{} is empty, or not a file of Busbar", path));
  }
  return database;
}

Result<> Database::migrate() {
  TRY(use([](SQLite::Database& connection) -> Result<> {
    connection.exec("PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL");
    sync_log(connection);
    return {};
  }));
  for (; version_ < migrations_.size(); ++version_) {
    TRY(commit([&](SQLite::Database& connection) {
      connection.exec(std::string(migrations_[version_]));
      connection.exec(fmt::format("PRAGMA user_version = {}", version_ + 1));
    }));
  }
  return {};
}

Result<> Database::checkpoint() {
  return use([](SQLite::Database& connection) -> Result<> {
    set_keep_log(connection, false);
    // Waiting for a reader to go would hold up the commits behind this.
    connection.setBusyTimeout(0);
    const int status = connection.tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
    connection.setBusyTimeout(busy_timeout_ms);
    connection.check(status);
    return {};
  });
}

Result<> Database::set_automatic_checkpoints(bool automatic) {
  return use([&](SQLite::Database& connection) -> Result<> {
    connection.exec(automatic ? "PRAGMA wal_autocheckpoint = 1000"
                              : "PRAGMA wal_autocheckpoint = 0");
    return {};
  });
}

void Database::keep_log_on_close() { set_keep_log(*connection_, true); }

Result<> Database::copy_to(const std::string& path) {
  try {
    SQLite::Statement copy(*connection_, "VACUUM INTO ?");
    copy.bind(1, path);
    copy.exec();
    return {};
  } catch (const SQLite::Exception& error) {
    return failure(error.getErrorCode() == SQLITE_CORRUPT ? path_ : path, error);
  }
}

Result<> Database::check_integrity() {
  return use([&](SQLite::Database& connection) -> Result<> {
    const std::string verdict = connection.execAndGet("PRAGMA integrity_check(1)").getString();
    if (verdict == "ok") return {};
    return fail(ErrorCode::malformed, fmt::format("{}: {}", path(), verdict));
  });
}

std::unexpected<Error> Database::failure(const std::string& path, const SQLite::Exception& error) {
  const bool damaged =
      error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB;
  return fail(damaged ? ErrorCode::malformed : ErrorCode::unavailable,
              fmt::format("{}: {}", path, error.what()));
}

std::string_view bytes_of(const SQLite::Column& column) {
  const auto* bytes = static_cast<const char*>(column.getBlob());
  return {bytes, static_cast<size_t>(column.getBytes())};
}

void bind_bytes(SQLite::Statement& statement, int index, const std::string& bytes) {
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

void run(SQLite::Statement& statement) {
  statement.exec();
  statement.reset();
}

}  // namespace busbar::storage

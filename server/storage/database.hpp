#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "common/error.hpp"

namespace busbar::storage {

enum class Access : uint8_t { read, write, create };

inline constexpr std::string_view in_memory = ":memory:";

// The SQL of one folder of migrations/, in order. A file's `user_version` counts those it has had.
using Migrations = std::span<const std::string_view>;

// One connection to one file, for one thread at a time. Each error names the file.
class Database {
 public:
  // Changes nothing, and refuses a file of a newer version. One that is opened to read shows the
  // moment of its opening for as long as it is open.
  static Result<Database> open(const std::string& path, Access access, Migrations migrations);

  // Makes a file ready for writing.
  Result<> migrate();

  // Runs `work`, which gives a Result, on the connection.
  template <typename Work>
  auto use(Work&& work) -> decltype(work(std::declval<SQLite::Database&>())) {
    try {
      return work(*connection_);
    } catch (const SQLite::Exception& error) {
      return failure(path_, error);
    }
  }

  // Runs `work` as one transaction: when this succeeds it is on the disk, and otherwise undone.
  template <typename Work>
  Result<> commit(Work&& work) {
    return use([&](SQLite::Database& connection) -> Result<> {
      SQLite::Transaction transaction(connection, SQLite::TransactionBehavior::IMMEDIATE);
      work(connection);
      transaction.commit();
      return {};
    });
  }

  // Moves the write-ahead log into the file, as far as readers allow.
  Result<> checkpoint();
  // Whether commits checkpoint by themselves when the log grows. While not, the file stays as is.
  Result<> set_automatic_checkpoints(bool automatic);

  // Closing it then leaves the files as they are.
  void keep_log_on_close();
  // Writes a compact copy, which must not exist yet.
  Result<> copy_to(const std::string& path);
  Result<> check_integrity();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  static std::unexpected<Error> failure(const std::string& path, const SQLite::Exception& error);

  std::unique_ptr<SQLite::Database> connection_;
  std::string path_;
  Migrations migrations_;
  size_t version_ = 0;
};

// It lasts until the statement moves on.
std::string_view bytes_of(const SQLite::Column& column);
void bind_bytes(SQLite::Statement& statement, int index, const std::string& bytes);

// Runs a statement that gives no rows, and makes it ready to run again.
void run(SQLite::Statement& statement);

}  // namespace busbar::storage

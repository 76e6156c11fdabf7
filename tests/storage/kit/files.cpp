#include "tests/storage/kit/files.hpp"

#include <SQLiteCpp/Database.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sqlite3.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace busbar::test {

namespace fs = std::filesystem;

Scratch::Scratch()
    : path(fs::path(testing::TempDir()) /
           fmt::format("busbar-{}-{}", getpid(),
                       fs::path(testing::UnitTest::GetInstance()->current_test_info()->name())
                           .begin()
                           ->string())) {
  fs::remove_all(path);
  fs::create_directories(path);
}

Scratch::~Scratch() {
  if (std::error_code error; fs::remove_all(path, error) == 0 || error) ADD_FAILURE() << path;
}

std::string read_bytes(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void write_bytes(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::map<std::string, size_t> hash_files(const fs::path& folder) {
  std::map<std::string, size_t> hashes;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    if (entry.is_regular_file() && !name.ends_with("-shm")) {
      hashes[name] = std::hash<std::string>()(read_bytes(entry));
    }
  }
  return hashes;
}

std::string run_sql(const fs::path& path, const std::string& sql) {
  const int has_log = fs::exists(path.string() + "-wal") ? 1 : 0;
  const SQLite::Database file(path.string(), SQLite::OPEN_READWRITE);
  sqlite3_db_config(file.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, nullptr);
  std::string last;
  const auto keep = [](void* out, int /*columns*/, char** values, char** /*names*/) {
    *static_cast<std::string*>(out) = values[0] != nullptr ? values[0] : "";
    return 0;
  };
  file.check(sqlite3_exec(file.getHandle(), sql.c_str(), keep, &last, nullptr));
  return last;
}

}  // namespace busbar::test

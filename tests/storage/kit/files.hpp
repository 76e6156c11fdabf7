#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace busbar::test {

// An empty folder that is named after the running test, and is removed with this.
struct Scratch {
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path path;
};

// Empty if there is no such file.
std::string read_bytes(const std::filesystem::path& path);
void write_bytes(const std::filesystem::path& path, const std::string& bytes);

// A hash of each file below a folder, but for SQLite's -shm files, which hold no data.
std::map<std::string, size_t> hash_files(const std::filesystem::path& folder);

// Runs statements on a file, and gives the last value that they yield. It leaves a write-ahead log
// that it finds unmerged, as a crash did.
std::string run_sql(const std::filesystem::path& path, const std::string& sql);

}  // namespace busbar::test

#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace busbar::test {

// SQLite's default VFS for as long as it lives, which must be longer than any connection. It works
// on real files, and remembers what of them has been synced, which is all that is sure to outlast a
// loss of power. Any thread may call it.
class FaultyDisk {
 public:
  explicit FaultyDisk(uint64_t seed = 0);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  // No file with that in its path can be written.
  void fill(std::string part_of_path = "");
  // That share of writes, truncations, syncs and deletions fails. A write that fails may be torn.
  void set_failure_rate(double rate);
  // The process ends after that many of those: none that follows has any effect.
  void die_after(int operations);
  [[nodiscard]] bool dead() const;
  // Ends all of the above.
  void heal();

  // Each write since its file's last sync is dropped, kept or torn. No file may be open.
  void lose_power();

 private:
  // Without bytes, a truncation.
  struct Write {
    size_t offset = 0;
    std::optional<std::string> bytes;

    void apply_to(std::string& contents) const;
  };
  struct File {
    std::string synced;
    std::vector<Write> unsynced;
  };
  using Files = std::map<std::string, File>;
  struct Vfs : sqlite3_vfs {
    sqlite3_vfs* real = nullptr;
    FaultyDisk* disk = nullptr;
  };
  struct Handle;

  static int open(sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags, int* granted);
  static int remove(sqlite3_vfs* vfs, const char* path, int sync_folder);
  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset);
  static int truncate(sqlite3_file* file, sqlite3_int64 size);
  static int sync(sqlite3_file* file, int flags);

  bool next_fails();

  Vfs vfs_;
  mutable std::mutex mutex_;
  std::mt19937_64 random_;
  Files files_;
  std::optional<std::string> full_;
  double failure_rate_ = 0;
  std::optional<int> operations_left_;
};

}  // namespace busbar::test

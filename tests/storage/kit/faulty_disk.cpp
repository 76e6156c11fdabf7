#include "tests/storage/kit/faulty_disk.hpp"

#include <filesystem>
#include <utility>

#include "tests/storage/kit/files.hpp"

namespace busbar::test {

// It lies behind the real VFS's file, and stands in for that file's methods.
struct FaultyDisk::Handle : sqlite3_io_methods {
  const sqlite3_io_methods* real;
  FaultyDisk& disk;
  Files::value_type& file;

  static const Handle& of(sqlite3_file* file) {
    return *static_cast<const Handle*>(file->pMethods);
  }
};

FaultyDisk::FaultyDisk(uint64_t seed)
    : vfs_{*sqlite3_vfs_find(nullptr), sqlite3_vfs_find(nullptr), this}, random_(seed) {
  vfs_.zName = "faulty";
  vfs_.szOsFile += sizeof(Handle);
  vfs_.xOpen = open;
  vfs_.xDelete = remove;
  sqlite3_vfs_register(&vfs_, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(vfs_.real, 1);
}

void FaultyDisk::fill(std::string part_of_path) {
  const std::scoped_lock lock(mutex_);
  full_ = std::move(part_of_path);
}

void FaultyDisk::set_failure_rate(double rate) {
  const std::scoped_lock lock(mutex_);
  failure_rate_ = rate;
}

void FaultyDisk::die_after(int operations) {
  const std::scoped_lock lock(mutex_);
  operations_left_ = operations;
}

bool FaultyDisk::dead() const {
  const std::scoped_lock lock(mutex_);
  return operations_left_ == 0;
}

void FaultyDisk::heal() {
  const std::scoped_lock lock(mutex_);
  full_.reset();
  failure_rate_ = 0;
  operations_left_.reset();
}

void FaultyDisk::lose_power() {
  const std::scoped_lock lock(mutex_);
  for (auto& [path, file] : files_) {
    if (!std::filesystem::exists(path)) continue;
    // By file, or a long run of writes would hardly ever be kept or dropped as a whole.
    const uint64_t kept_quarters = random_() % 5;
    for (Write& each : std::exchange(file.unsynced, {})) {
      if (random_() % 4 >= kept_quarters) continue;
      if (each.bytes && random_() % 16 == 0) each.bytes->resize(random_() % each.bytes->size());
      each.apply_to(file.synced);
    }
    write_bytes(path, file.synced);
    std::filesystem::remove(path + "-shm");
  }
}

void FaultyDisk::Write::apply_to(std::string& contents) const {
  if (!bytes || contents.size() < offset) contents.resize(offset);
  if (bytes) contents.replace(offset, bytes->size(), *bytes);
}

bool FaultyDisk::next_fails() {
  if (operations_left_ == 0) return true;
  if (operations_left_) --*operations_left_;
  return std::bernoulli_distribution(failure_rate_)(random_);
}

int FaultyDisk::open(sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags,
                     int* granted) {
  sqlite3_vfs* real = static_cast<Vfs*>(vfs)->real;
  if (path == nullptr) return real->xOpen(real, path, file, flags, granted);

  FaultyDisk& disk = *static_cast<Vfs*>(vfs)->disk;
  const std::scoped_lock lock(disk.mutex_);
  const auto [entry, is_new] = disk.files_.try_emplace(path);
  if (is_new) entry->second.synced = read_bytes(path);
  if (const int status = real->xOpen(real, path, file, flags, granted)) return status;

  auto* handle = new (reinterpret_cast<char*>(file) + real->szOsFile)
      Handle{*file->pMethods, file->pMethods, disk, *entry};
  handle->xWrite = write;
  handle->xTruncate = truncate;
  handle->xSync = sync;
  file->pMethods = handle;
  return SQLITE_OK;
}

int FaultyDisk::remove(sqlite3_vfs* vfs, const char* path, int /*sync_folder*/) {
  const Vfs& self = *static_cast<Vfs*>(vfs);
  const std::scoped_lock lock(self.disk->mutex_);
  if (self.disk->next_fails()) return SQLITE_IOERR_DELETE;
  self.disk->files_[path] = {};
  return self.real->xDelete(self.real, path, 0);
}

int FaultyDisk::write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const Handle& handle = Handle::of(file);
  FaultyDisk& disk = handle.disk;
  const std::scoped_lock lock(disk.mutex_);
  if (disk.operations_left_ == 0) return SQLITE_IOERR_WRITE;
  if (disk.full_ && handle.file.first.contains(*disk.full_)) return SQLITE_FULL;

  const bool fails = disk.next_fails();
  if (fails) size = static_cast<int>(disk.random_() % size);
  if (size > 0) {
    handle.file.second.unsynced.emplace_back(offset,
                                             std::string(static_cast<const char*>(data), size));
    if (const int status = handle.real->xWrite(file, data, size, offset)) return status;
  }
  return fails ? SQLITE_IOERR_WRITE : SQLITE_OK;
}

int FaultyDisk::truncate(sqlite3_file* file, sqlite3_int64 size) {
  const Handle& handle = Handle::of(file);
  const std::scoped_lock lock(handle.disk.mutex_);
  if (handle.disk.next_fails()) return SQLITE_IOERR_TRUNCATE;
  handle.file.second.unsynced.emplace_back(size);
  return handle.real->xTruncate(file, size);
}

int FaultyDisk::sync(sqlite3_file* file, int /*flags*/) {
  const Handle& handle = Handle::of(file);
  const std::scoped_lock lock(handle.disk.mutex_);
  if (handle.disk.next_fails()) return SQLITE_IOERR_FSYNC;
  File& state = handle.file.second;
  for (const Write& each : std::exchange(state.unsynced, {})) each.apply_to(state.synced);
  return SQLITE_OK;
}

}  // namespace busbar::test

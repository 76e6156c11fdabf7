#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/accounts.hpp"
#include "server/host/directory.hpp"
#include "server/storage/data_folder.hpp"

namespace busbar::host {

struct WorldEntry {
  std::string name;
  std::shared_ptr<HostedWorld> hosted;  // Null while it is not loaded.
  std::string failure;                  // Why it could not be loaded, if so.
};

// A world that a move has brought up to date, under the pack that it came with.
struct Arrived {
  std::shared_ptr<storage::WorldFiles> files;
  storage::Recovered recovered;
  bool frozen = false;
};

// Owns the worlds of one data folder. Any thread may call it, but none of a world's own: all but
// the const methods wait for the worlds and the disk. Names match in any letter case.
class Host {
 public:
  // Outside a cluster it loads every world, and fails only if none loads. A folder with none gets
  // an empty one.
  static Result<std::unique_ptr<Host>> open(HostConfig settings);
  ~Host();

  [[nodiscard]] bool is_new() const { return is_new_; }
  [[nodiscard]] const Content& content() const { return settings_.content; }
  [[nodiscard]] const HostConfig& settings() const { return settings_; }
  Accounts& accounts() { return *accounts_; }

  // Commands and clients go by this. Another can be set before any of them has come.
  [[nodiscard]] Directory& directory() const { return *directory_; }
  void set_directory(Directory& directory) { directory_ = &directory; }

  [[nodiscard]] std::vector<WorldEntry> list() const;
  // An empty name is "world", or if there is none of that name, the first.
  [[nodiscard]] Result<WorldEntry> entry(std::string_view name) const;
  // One that is loaded.
  [[nodiscard]] Result<std::shared_ptr<HostedWorld>> find(std::string_view name) const;

  [[nodiscard]] Simulation empty_world() const;
  // The world of a snapshot file, if it has all its blocks and is within this server's limits.
  [[nodiscard]] Result<Simulation> read_snapshot(const std::filesystem::path& path) const;
  // The world need not be loaded, but must be on this server.
  Result<> write_snapshot(std::string_view name, const std::filesystem::path& path);

  Result<> create(const std::string& name) { return create(name, empty_world()); }
  // It is saved under its own content, and then opened under the server's pack like any other.
  Result<> create(const std::string& name, Simulation world);
  Result<> load(std::string_view name);
  Result<> unload(std::string_view name);
  Result<> remove(std::string_view name);

  // Lists and loads a world of the folder. If it cannot be loaded it is still listed.
  Result<> take_on(const std::string& name);
  Result<> take_on(const std::string& name, Arrived arrived);
  // Closes a world without a save, and lists it no more. Its files stay.
  void let_go(std::string_view name, const Error& farewell);
  // Fails under `save-off` and during a backup, when no folder may come or go.
  [[nodiscard]] Result<> check_saving() const;

  Result<> save_all(bool flush);
  Result<> set_saving(bool saving);
  // Writes a new data folder with all worlds and accounts.
  Result<> back_up(const std::filesystem::path& path);

  // Saves and closes every world, for good.
  Result<> close();

 private:
  explicit Host(HostConfig settings);

  Result<> open_folder();
  void set_entry(const WorldEntry& entry);
  Result<> create_files(const std::string& name, Simulation world);
  Result<> start(const std::string& name);
  Result<> recover_and_run(const std::string& name);
  Result<> copy_world(const WorldEntry& world, const std::filesystem::path& folder);
  Result<> run(const std::string& name, std::shared_ptr<storage::WorldFiles> files,
               storage::Recovered recovered, std::optional<bool> frozen_at_source);
  Result<> for_all_loaded(const std::function<void(HostedWorld&, Done<>)>& operation) const;
  Result<std::unique_lock<std::mutex>> begin_operation();

  HostConfig settings_;
  storage::OpenFile lock_{nullptr, nullptr};
  Executor ticking_;
  Executor committing_;
  Executor saving_threads_;
  std::optional<Accounts> accounts_;
  std::unique_ptr<Directory> local_directory_ = local_directory(*this);
  Directory* directory_ = local_directory_.get();
  bool is_new_ = false;

  std::mutex operation_mutex_;  // Guards the four below.
  bool closed_ = false;
  std::atomic<bool> saving_ = true;
  std::atomic<bool> backing_up_ = false;
  std::map<std::string, std::shared_ptr<storage::WorldFiles>> files_in_memory_;

  mutable std::mutex worlds_mutex_;
  std::map<std::string, WorldEntry> worlds_;  // By name in lower case.
};

}  // namespace busbar::host

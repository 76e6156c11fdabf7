#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/accounts.hpp"
#include "server/host/hosted_world.hpp"
#include "server/storage/data_folder.hpp"

namespace busbar::host {

inline constexpr std::string_view default_world_name = "world";

struct WorldEntry {
  std::string name;
  std::shared_ptr<HostedWorld> hosted;  // Null while it is not loaded.
};

// Owns the worlds of one data folder. Any thread may call it, but none of a world's own: all but
// `list` and `find` wait for the worlds and the disk. Names match in any letter case.
class Host {
 public:
  // Loads every world. A folder with none gets an empty one.
  static Result<std::unique_ptr<Host>> open(Settings settings);
  ~Host();

  [[nodiscard]] bool is_new() const { return is_new_; }
  [[nodiscard]] const world::Content& content() const { return settings_.content; }
  Accounts& accounts() { return *accounts_; }

  [[nodiscard]] std::vector<WorldEntry> list() const;
  // "world", or if there is none of that name, the first.
  [[nodiscard]] std::string default_world() const;
  // One that is loaded. An empty name is the default.
  [[nodiscard]] Result<std::shared_ptr<HostedWorld>> find(std::string_view name) const;

  Result<> create(const std::string& name);
  Result<> load(std::string_view name);
  Result<> unload(std::string_view name);
  Result<> remove(std::string_view name);

  Result<> save_all(bool flush);
  Result<> set_saving(bool saving);
  // Writes a new data folder with all worlds and accounts.
  Result<> back_up(const std::filesystem::path& path);

  // Saves and closes every world, for good.
  Result<> close();

 private:
  explicit Host(Settings settings);

  Result<> open_folder();
  [[nodiscard]] Result<WorldEntry> entry(std::string_view name) const;
  void set_entry(const WorldEntry& entry);
  Result<> create_files(const std::string& name);
  Result<> start(const std::string& name);
  Result<> for_all_loaded(const std::function<void(HostedWorld&, Done<>)>& operation) const;
  Result<std::unique_lock<std::mutex>> begin_operation();

  Settings settings_;
  storage::OpenFile lock_{nullptr, nullptr};
  Executor ticking_;
  Executor committing_;
  Executor saving_threads_;
  std::optional<Accounts> accounts_;
  bool is_new_ = false;

  std::mutex operation_mutex_;  // Guards the three below.
  bool closed_ = false;
  bool saving_ = true;
  std::map<std::string, std::shared_ptr<storage::WorldFiles>> files_in_memory_;

  mutable std::mutex worlds_mutex_;
  std::map<std::string, WorldEntry> worlds_;  // By name in lower case.
};

}  // namespace busbar::host

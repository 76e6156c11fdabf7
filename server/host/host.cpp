#include "server/host/host.hpp"

#include <spdlog/spdlog.h>

#include <thread>

#include "common/text.hpp"
#include "server/storage/copy_status.hpp"
#include "server/storage/snapshot_file.hpp"

namespace busbar::host {
namespace {

namespace fs = std::filesystem;

// More threads than cores, so that a few overloaded worlds cannot hold them all.
unsigned tick_threads() { return std::thread::hardware_concurrency() + 2; }
// They mostly wait for the disk.
constexpr unsigned disk_threads = 4;

Result<> abandon(HostedWorld& hosted, const Error& farewell) {
  return await_on_strand(hosted, [&](HostedWorld& self, Done<> done) {
    self.abandon(farewell, [done = std::move(done)]() mutable { done({}); });
  });
}

Result<> check_lasting(const fs::path& path, const std::vector<fs::path>& volatile_folders) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  for (const fs::path& folder : volatile_folders) {
    if (std::ranges::mismatch(folder, real).in1 != folder.end()) continue;
    return invalid(fmt::format("{} is emptied when this server stops; choose a folder that lasts",
                               printable(folder.string())));
  }
  return {};
}

// A line each second, so that a small world needs none.
storage::Progress log_progress(const std::string& name) {
  static constexpr std::chrono::seconds interval(1);
  return [name, next = Clock::now() + interval](size_t done, size_t total) mutable {
    if (Clock::now() < next) return;
    next = Clock::now() + interval;
    spdlog::info("{}: opening, {}%", name, 100 * done / total);
  };
}

}  // namespace

Host::Host(HostConfig settings)
    : settings_(std::move(settings)),
      ticking_(tick_threads()),
      committing_(disk_threads),
      saving_threads_(disk_threads, Executor::Priority::low) {}

Host::~Host() {
  for (const WorldEntry& each : list()) {
    if (each.hosted)
      std::ignore = abandon(*each.hosted, {ErrorCode::unavailable, "the server is stopping"});
  }
  saving_threads_.finish();
  committing_.finish();
  ticking_.finish();
}

Result<std::unique_ptr<Host>> Host::open(HostConfig settings) {
  std::unique_ptr<Host> host(new Host(std::move(settings)));
  TRY(host->open_folder());
  return host;
}

Result<> Host::open_folder() {
  std::vector<std::string> names;
  std::string account_path(storage::in_memory);
  if (!settings_.data.empty()) {
    lock_ = TRY(storage::lock_data_folder(settings_.data));
    if (!settings_.clustered && TRY(storage::read_volume_id(settings_.data))) {
      return invalid(fmt::format(
          "{} belongs to a cluster, which may have moved its worlds; serve it with --etcd, or "
          "delete {} to take it out for good",
          settings_.data.string(), (settings_.data / storage::volume_file_name).string()));
    }
    if (!settings_.clustered) names = TRY(storage::list_worlds(settings_.data));
    account_path = settings_.data / storage::account_file_name;
  }
  storage::Database file = TRY(storage::open_account_file(account_path, storage::Access::create));
  Roster roster = TRY(read_roster(file));
  accounts_.emplace(std::move(file), std::move(roster));  // A world's triggers need it at once.

  is_new_ = names.empty() && !settings_.clustered;
  if (is_new_) TRY(create_files(names.emplace_back(default_world_name), empty_world()));
  std::vector<Error> failures;
  for (const std::string& name : names) {
    if (entry(name))
      return invalid(fmt::format("two worlds are named {}, in different letter case", name));
    if (Result<> started = start(name); !started) failures.push_back(std::move(started).error());
  }
  if (!names.empty() && failures.size() == names.size()) return std::unexpected(failures[0]);
  for (const WorldEntry& each : list()) {
    if (!each.hosted) spdlog::error("{}: unavailable: {}", each.name, each.failure);
  }

  // Only now, since a folder that is refused stays untouched. A full disk must not stop the start.
  std::ignore = accounts_->checkpoint();
  return {};
}

std::vector<WorldEntry> Host::list() const {
  const std::scoped_lock lock(worlds_mutex_);
  std::vector<WorldEntry> entries;
  entries.reserve(worlds_.size());
  for (const auto& [key, each] : worlds_) entries.push_back(each);
  return entries;
}

Result<WorldEntry> Host::entry(std::string_view name) const {
  const std::scoped_lock lock(worlds_mutex_);
  auto found = worlds_.find(lower_case(name.empty() ? default_world_name : name));
  if (found == worlds_.end() && name.empty()) found = worlds_.begin();
  if (found != worlds_.end()) return found->second;
  std::vector<std::string_view> known;
  known.reserve(worlds_.size());
  for (const auto& [key, each] : worlds_) known.emplace_back(key);
  return fail(ErrorCode::not_found, unknown("world", name, known).error().message);
}

void Host::set_entry(const WorldEntry& entry) {
  const std::scoped_lock lock(worlds_mutex_);
  worlds_[lower_case(entry.name)] = entry;
}

Result<std::shared_ptr<HostedWorld>> Host::find(std::string_view name) const {
  const WorldEntry found = TRY(entry(name));
  if (!found.failure.empty()) {
    return fail(ErrorCode::unavailable,
                fmt::format("the world {} is unavailable: {}", found.name, found.failure));
  }
  if (!found.hosted)
    return fail(ErrorCode::unavailable, fmt::format("the world {} is not loaded", found.name));
  return found.hosted;
}

Result<std::unique_lock<std::mutex>> Host::begin_operation() {
  std::unique_lock lock(operation_mutex_);
  if (closed_) return fail(ErrorCode::unavailable, "the server is stopping");
  return lock;
}

Result<> Host::create_files(const std::string& name, Simulation world) {
  if (settings_.data.empty()) {
    files_in_memory_[name] =
        std::make_shared<storage::WorldFiles>(TRY(storage::create_world_files({}, world)));
    return {};
  }
  return storage::create_world(settings_.data, name, world);
}

Result<> Host::start(const std::string& name) {
  set_entry({name});
  Result<> started = recover_and_run(name);
  if (!started && !find(name)) set_entry({name, nullptr, started.error().message});
  return started;
}

Result<> Host::recover_and_run(const std::string& name) {
  const auto files = settings_.data.empty()
                         ? files_in_memory_.at(name)
                         : std::make_shared<storage::WorldFiles>(TRY(storage::open_world_files(
                               storage::world_folder(settings_.data, name), storage::Access::write,
                               settings_.max_unpacked_bytes)));
  TRY(storage::check_held(files->save));
  return run(name, files, TRY(recover(*files, settings_.content, log_progress(name))), {});
}

Result<> Host::run(const std::string& name, std::shared_ptr<storage::WorldFiles> files,
                   storage::Recovered recovered, std::optional<bool> frozen_at_source) {
  for (const std::string& warning : recovered.warnings) spdlog::warn("{}: {}", name, warning);
  for (const BlockType& type : recovered.world->content().types) {
    if (type.missing)
      spdlog::warn("{}: the pack has no type {}; any such blocks are kept, inert", name, type.name);
  }
  spdlog::info("{}: at tick {}, with {} chunks loaded and {} batches replayed", name,
               recovered.world->tick(), recovered.world->counts().loaded_chunks,
               recovered.batches_replayed);

  const size_t batches_replayed = recovered.batches_replayed;
  const auto hosted = std::make_shared<HostedWorld>(name, settings_, *accounts_,
                                                    std::move(recovered), std::move(files),
                                                    ticking_, Disks{committing_, saving_threads_});
  if (frozen_at_source) hosted->continue_from_move(*frozen_at_source);
  set_entry({name, hosted});
  return await_on_strand(*hosted, [&](HostedWorld& self, Done<> done) {
    self.start(batches_replayed);
    self.set_saving(saving_, std::move(done));
  });
}

Simulation Host::empty_world() const {
  return Simulation(std::make_shared<const Content>(settings_.content));
}

Result<> Host::create(const std::string& name, Simulation world) {
  TRY(check_name(name, "a world's name"));
  const auto lock = TRY(begin_operation());
  if (const auto existing = entry(name))
    return invalid(fmt::format("the world {} exists already", existing->name));
  TRY(create_files(name, std::move(world)));
  return start(name);
}

Result<> Host::load(std::string_view name) {
  const auto lock = TRY(begin_operation());
  if (!entry(name) && !settings_.data.empty() && !settings_.clustered) {
    // It may have been copied into the folder since the start.
    for (const std::string& each : TRY(storage::list_worlds(settings_.data))) {
      if (!entry(each)) set_entry({each});
    }
  }
  const WorldEntry found = TRY(entry(name));
  return found.hosted ? Result<>() : start(found.name);
}

Result<> Host::unload(std::string_view name) {
  const auto lock = TRY(begin_operation());
  const WorldEntry found = TRY(entry(name));
  if (!found.hosted) return {};
  TRY(await_on_strand(*found.hosted, [](HostedWorld& self, Done<> done) {
    self.close({ErrorCode::unavailable, "the world was unloaded"}, false, std::move(done));
  }));
  set_entry({found.name});
  spdlog::info("{}: saved and unloaded", found.name);
  return {};
}

Result<> Host::remove(std::string_view name) {
  const auto lock = TRY(begin_operation());
  const WorldEntry found = TRY(entry(name));
  set_entry({found.name});
  if (found.hosted) TRY(abandon(*found.hosted, {ErrorCode::unavailable, "the world was deleted"}));
  files_in_memory_.erase(found.name);
  if (!settings_.data.empty()) TRY(storage::delete_world(settings_.data, found.name));
  spdlog::info("{}: deleted", found.name);
  const std::scoped_lock worlds_lock(worlds_mutex_);
  worlds_.erase(lower_case(found.name));
  return {};
}

Result<> Host::take_on(const std::string& name) {
  const auto lock = TRY(begin_operation());
  return find(name) ? Result<>() : start(name);
}

Result<> Host::take_on(const std::string& name, Arrived arrived) {
  const auto lock = TRY(begin_operation());
  set_entry({name});
  if (!is_up_to_date(TRY(arrived.files->save.read_header()), settings_.content)) {
    arrived.recovered = {};
    arrived.recovered = TRY(recover(*arrived.files, settings_.content, log_progress(name)));
  }
  return run(name, std::move(arrived.files), std::move(arrived.recovered), arrived.frozen);
}

void Host::let_go(std::string_view name, const Error& farewell) {
  const std::scoped_lock lock(operation_mutex_);
  const Result<WorldEntry> found = entry(name);
  if (!found) return;
  {
    const std::scoped_lock worlds_lock(worlds_mutex_);
    worlds_.erase(lower_case(name));
  }
  if (found->hosted) std::ignore = abandon(*found->hosted, farewell);
}

Result<> Host::check_saving() const {
  if (backing_up_) return fail(ErrorCode::busy, "a backup is under way");
  if (saving_) return {};
  return fail(ErrorCode::busy, "the files are held still for a copy; 'save-on' ends that");
}

// One world's failure does not keep the others from it.
Result<> Host::for_all_loaded(const std::function<void(HostedWorld&, Done<>)>& operation) const {
  Result<> outcome;
  for (const WorldEntry& each : list()) {
    if (!each.hosted) continue;
    if (Result<> result = await_on_strand(*each.hosted, operation); !result)
      outcome = std::move(result);
  }
  return outcome;
}

Result<> Host::save_all(bool flush) {
  const auto lock = TRY(begin_operation());
  return for_all_loaded([&](HostedWorld& self, Done<> done) { self.save(flush, std::move(done)); });
}

Result<> Host::set_saving(bool saving) {
  const auto lock = TRY(begin_operation());
  saving_ = saving;
  TRY(accounts_->hold_file(!saving));
  return for_all_loaded(
      [&](HostedWorld& self, Done<> done) { self.set_saving(saving, std::move(done)); });
}

Result<> Host::copy_world(const WorldEntry& world, const fs::path& folder) {
  const fs::path copy = folder / storage::save_file_name;
  TRY(storage::make_folder(folder));
  if (world.hosted) {
    TRY(await_on_strand(*world.hosted, [&](HostedWorld& self, Done<> done) {
      self.back_up(copy, std::move(done));
    }));
    if (!settings_.clustered) return {};
    // At the end of a move it is given up. A backup needs no such fence, for its epoch is old.
    const storage::CopyStatus status = TRY(storage::read_copy_status(folder));
    return storage::write_copy_status(folder, {status.epoch});
  }
  // A world that cannot be opened must not keep the others from their backup.
  if (!world.failure.empty() && !settings_.data.empty())
    return storage::copy_folder(storage::world_folder(settings_.data, world.name), folder);
  if (settings_.data.empty()) return files_in_memory_.at(world.name)->save.database().copy_to(copy);
  storage::WorldFiles files = TRY(storage::open_world_files(
      storage::world_folder(settings_.data, world.name), storage::Access::write));
  TRY(files.save.database().copy_to(copy));
  return files.journal.database().copy_to(folder / storage::journal_file_name);
}

Result<> Host::back_up(const fs::path& path) {
  TRY(check_lasting(path, settings_.volatile_folders));
  const auto lock = TRY(begin_operation());
  backing_up_ = true;
  Result<> outcome = storage::build_folder(path, [&](const fs::path& draft) -> Result<> {
    for (const WorldEntry& each : list())
      TRY(copy_world(each, storage::world_folder(draft, each.name)));
    return accounts_->copy_to(draft / storage::account_file_name);
  });
  backing_up_ = false;
  return outcome;
}

Result<Simulation> Host::read_snapshot(const fs::path& path) const {
  Simulation world = TRY(storage::read_snapshot_file(path, settings_.max_unpacked_bytes));
  for (const ChunkPos chunk : world.unloaded_chunks()) {
    if (!world.chunk(chunk).on_disk) continue;
    return invalid(
        fmt::format("the snapshot lacks the blocks of chunk {}; the game must restore "
                    "every chunk that it has evicted before it saves for a server",
                    to_string(chunk)));
  }
  const Counts counts = world.counts();
  if (counts.loaded_chunks > settings_.max_loaded_chunks) {
    return fail(ErrorCode::too_large,
                fmt::format("that world has {} loaded chunks, over the limit loaded_chunks, {}",
                            counts.loaded_chunks, settings_.max_loaded_chunks));
  }
  if (counts.estimated_bytes > settings_.world_bytes) {
    return fail(ErrorCode::too_large,
                fmt::format("that world takes about {} bytes, over the limit world_bytes, {}",
                            counts.estimated_bytes, settings_.world_bytes));
  }
  return world;
}

// It is made from a copy of the world's files, so that no tick waits for it.
Result<> Host::write_snapshot(std::string_view name, const fs::path& path) {
  if (const auto location = directory_->locate(name); location && !location->hosted)
    return std::unexpected(absence(*location));
  TRY(check_lasting(path, settings_.volatile_folders));
  const auto lock = TRY(begin_operation());
  const WorldEntry found = TRY(entry(name));
  backing_up_ = true;
  Result<> outcome = storage::write_snapshot_file(path, settings_.max_unpacked_bytes,
                                                  std::bind_front(&Host::copy_world, this, found));
  backing_up_ = false;
  return outcome;
}

Result<> Host::close() {
  const auto lock = TRY(begin_operation());
  closed_ = true;
  return for_all_loaded([](HostedWorld& self, Done<> done) {
    self.close({ErrorCode::unavailable, "the server is stopping"}, true, std::move(done));
  });
}

}  // namespace busbar::host

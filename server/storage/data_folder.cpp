#include "server/storage/data_folder.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>

#include "common/text.hpp"
#include "server/storage/world_files.hpp"

namespace busbar::storage {
namespace {

namespace fs = std::filesystem;

std::unexpected<Error> failure(const fs::path& path, std::error_code error) {
  return fail(ErrorCode::unavailable,
              fmt::format("{}: {}", printable(path.string()), error.message()));
}

std::unexpected<Error> last_failure(const fs::path& path) {
  return failure(path, {errno, std::generic_category()});
}

template <typename Work>
auto on_disk(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const fs::filesystem_error& error) {
    return failure(error.path1(), error.code());
  }
}

Result<> sync(const fs::path& path) {
  const OpenFile file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file || fsync(fileno(file.get())) != 0) return last_failure(path);
  return {};
}

// Where a folder is while it is half there. No world can have such a name.
fs::path partial(const fs::path& folder) {
  return folder.parent_path() / fmt::format(".{}.partial", folder.filename().string());
}

constexpr std::string_view draft_name = ".partial";

// A new file system has a lost+found.
bool is_unused_folder(const fs::path& path) {
  const auto is_leftover = [](const fs::directory_entry& entry) {
    return entry.path().filename() == "lost+found" || entry.path().filename() == draft_name;
  };
  return fs::is_directory(path) &&
         std::all_of(fs::directory_iterator(path), fs::directory_iterator(), is_leftover);
}

// In order of name, so a data folder gets its worlds last.
Result<> move_up(const fs::path& draft) {
  const std::set<fs::path> entries(fs::directory_iterator(draft), fs::directory_iterator{});
  for (const fs::path& entry : entries) fs::rename(entry, draft.parent_path() / entry.filename());
  fs::remove(draft);
  return sync(draft.parent_path());
}

}  // namespace

Result<OpenFile> lock_data_folder(const fs::path& data) {
  TRY(make_folder(data / "worlds"));
  OpenFile lock(std::fopen((data / "lock").c_str(), "ae"), std::fclose);
  if (!lock) return last_failure(data / "lock");
  if (flock(fileno(lock.get()), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno != EWOULDBLOCK) return last_failure(data / "lock");
  return fail(ErrorCode::busy,
              fmt::format("{} is in use by another Busbar process", data.string()));
}

Result<std::optional<std::string>> read_volume_id(const fs::path& data) {
  const fs::path path = data / volume_file_name;
  if (std::error_code absent; !fs::exists(path, absent)) return std::nullopt;
  std::string id = lower_case(TRY(read_file(path, 1024)));
  absl::StripAsciiWhitespace(&id);
  TRY(check_name(id, path.string() + ": a volume's id"));
  return id;
}

Result<> write_volume_id(const fs::path& data, const std::string& id) {
  const fs::path path = data / volume_file_name;
  if (!(std::ofstream(partial(path)) << id << '\n' << std::flush)) return last_failure(path);
  TRY(sync(partial(path)));
  if (std::rename(partial(path).c_str(), path.c_str()) != 0) return last_failure(path);
  return sync(data);
}

fs::path world_folder(const fs::path& data, const std::string& name) {
  return data / "worlds" / name;
}

Result<std::vector<std::string>> list_worlds(const fs::path& data) {
  return on_disk([&]() -> Result<std::vector<std::string>> {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(data / "worlds")) {
      std::string name = entry.path().filename();
      if (entry.is_directory() && check_name(name, "")) names.push_back(std::move(name));
    }
    std::ranges::sort(names);
    return names;
  });
}

Result<> create_world(const fs::path& data, const std::string& name, Simulation& world) {
  return build_folder(world_folder(data, name), [&](const fs::path& folder) -> Result<> {
    TRY(create_world_files(folder, world));
    return {};
  });
}

Result<> delete_world(const fs::path& data, const std::string& name) {
  return on_disk([&]() -> Result<> {
    const fs::path folder = world_folder(data, name);
    fs::remove_all(partial(folder));
    fs::rename(folder, partial(folder));
    TRY(sync(folder.parent_path()));
    fs::remove_all(partial(folder));
    return {};
  });
}

Result<fs::path> set_world_aside(const fs::path& data, const std::string& name) {
  return on_disk([&]() -> Result<fs::path> {
    const fs::path aside = data / aside_folder_name;
    const auto numbered = [&](int n) { return aside / fmt::format("{}.{}", name, n); };
    int number = 1;
    while (fs::exists(numbered(number))) ++number;
    fs::create_directory(aside);
    fs::rename(world_folder(data, name), numbered(number));
    for (const fs::path& folder : {aside, data / "worlds", data}) TRY(sync(folder));
    return numbered(number);
  });
}

Result<> build_folder(const fs::path& folder,
                      const std::function<Result<>(const fs::path&)>& fill) {
  fs::path draft;
  Result<> result = on_disk([&]() -> Result<> {
    const fs::path target = (fs::absolute(folder) / "").lexically_normal().parent_path();
    const bool exists = fs::exists(target);
    if (exists && !is_unused_folder(target)) {
      return invalid(fmt::format("{} exists already", printable(folder.string())));
    }
    // A mount point cannot be replaced, and its parent may be small or read-only.
    draft = exists ? target / draft_name : partial(target);
    fs::remove_all(draft);
    fs::create_directories(draft);
    TRY(fill(draft));
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(draft))
      TRY(sync(entry));
    TRY(sync(draft));
    if (exists) return move_up(draft);
    fs::rename(draft, target);
    return sync(target.parent_path());
  });
  std::error_code ignored;
  if (!result) fs::remove_all(draft, ignored);
  return result;
}

Result<> build_file(const fs::path& path,
                    const std::function<Result<std::string>(const fs::path&)>& make) {
  return on_disk([&]() -> Result<> {
    const fs::path target = fs::absolute(path).lexically_normal();
    if (fs::exists(fs::symlink_status(target)))
      return invalid(fmt::format("{} exists already", printable(path.string())));
    if (!target.has_filename())
      return invalid(fmt::format("{} is not the name of a file", printable(path.string())));
    fs::create_directories(target.parent_path());
    return with_scratch_folder(target, [&](const fs::path& scratch) -> Result<> {
      const std::string bytes = TRY(make(scratch));
      const fs::path draft = scratch / draft_name;
      if (!(std::ofstream(draft, std::ios::binary) << bytes << std::flush))
        return last_failure(path);
      TRY(sync(draft));
      fs::rename(draft, target);
      return sync(target.parent_path());
    });
  });
}

Result<> with_scratch_folder(const fs::path& folder,
                             const std::function<Result<>(const fs::path&)>& work) {
  return on_disk([&] {
    fs::remove_all(partial(folder));
    fs::create_directory(partial(folder));
    Result<> result = work(partial(folder));
    fs::remove_all(partial(folder));
    return result;
  });
}

Result<> clear_partial_worlds(const fs::path& data) {
  return on_disk([&]() -> Result<> {
    for (const fs::directory_entry& entry : fs::directory_iterator(data / "worlds")) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') && name.ends_with(".partial")) fs::remove_all(entry);
    }
    return {};
  });
}

Result<> copy_folder(const fs::path& from, const fs::path& to) {
  return on_disk([&]() -> Result<> {
    fs::copy(from, to, fs::copy_options::recursive);
    return {};
  });
}

Result<> make_folder(const fs::path& folder) {
  return on_disk([&]() -> Result<> {
    fs::create_directories(folder);
    return {};
  });
}

}  // namespace busbar::storage

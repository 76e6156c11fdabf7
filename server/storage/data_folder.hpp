#pragma once

// The folder of a server: its lock, its accounts, and a folder for each world under worlds/.

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/error.hpp"
#include "server/simulation/simulation.hpp"

namespace busbar::storage {

// Closes its descriptor when it goes.
using OpenFile = std::unique_ptr<FILE, int (*)(FILE*)>;

// Makes the folder if need be, and keeps other servers out of it for as long as the lock lives.
Result<OpenFile> lock_data_folder(const std::filesystem::path& data);

// A folder that has been in a cluster has an id, which goes wherever the folder goes.
inline constexpr std::string_view volume_file_name = "volume";
Result<std::optional<std::string>> read_volume_id(const std::filesystem::path& data);
Result<> write_volume_id(const std::filesystem::path& data, const std::string& id);

// For what is in the way of a cluster. Nothing reads it or deletes it.
inline constexpr std::string_view aside_folder_name = "aside";

std::filesystem::path world_folder(const std::filesystem::path& data, const std::string& name);

// Sorted.
Result<std::vector<std::string>> list_worlds(const std::filesystem::path& data);

// A crash leaves either a whole world or none.
Result<> create_world(const std::filesystem::path& data, const std::string& name,
                      Simulation& world);
Result<> delete_world(const std::filesystem::path& data, const std::string& name);
// Moves a world's folder there, and tells where it is now.
Result<std::filesystem::path> set_world_aside(const std::filesystem::path& data,
                                              const std::string& name);

// Fills a folder under another name and then renames it, so that it appears whole or not at all.
// It must not exist yet, or be empty.
Result<> build_folder(const std::filesystem::path& folder,
                      const std::function<Result<>(const std::filesystem::path&)>& fill);

// Writes a file under another name and then renames it, likewise. It must not exist yet.
// `make(folder)` gives its bytes, and may use that empty folder meanwhile.
Result<> build_file(const std::filesystem::path& path,
                    const std::function<Result<std::string>(const std::filesystem::path&)>& make);

// Lends an empty folder beside this one, for as long as `work` takes.
Result<> with_scratch_folder(const std::filesystem::path& folder,
                             const std::function<Result<>(const std::filesystem::path&)>& work);
// Deletes what a crash has left of such folders among the worlds.
Result<> clear_partial_worlds(const std::filesystem::path& data);

Result<> make_folder(const std::filesystem::path& folder);
Result<> copy_folder(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace busbar::storage

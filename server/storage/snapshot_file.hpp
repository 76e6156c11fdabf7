#pragma once

// A world's snapshot as a file, by which it goes between a game and a server.

#include <filesystem>
#include <functional>

#include "server/simulation/simulation.hpp"

namespace busbar::storage {

// The world has the content that it was written with. Errors name the file.
Result<Simulation> read_snapshot_file(const std::filesystem::path& path, size_t max_bytes);

// `copy_world(folder)` must put the world's files in an empty folder. The snapshot appears whole or
// not at all, and the path must be free.
Result<> write_snapshot_file(
    const std::filesystem::path& path, size_t max_unpacked_bytes,
    const std::function<Result<>(const std::filesystem::path&)>& copy_world);

}  // namespace busbar::storage

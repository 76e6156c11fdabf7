#include "server/storage/snapshot_file.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/format/snapshot.hpp"
#include "server/storage/data_folder.hpp"
#include "server/storage/world_files.hpp"

namespace busbar::storage {
namespace {

namespace fs = std::filesystem;

std::unexpected<Error> fault_of(const fs::path& path, ErrorCode code, std::string_view why) {
  return fail(code, fmt::format("{}: {}", printable(path.string()), why));
}

Result<std::string> snapshot_of(const fs::path& folder, size_t max_unpacked_bytes) {
  WorldFiles files = TRY(open_world_files(folder, Access::read, max_unpacked_bytes));
  Recovered recovered = TRY(recover(files));
  Simulation& world = *recovered.world;
  const std::vector<ChunkPos> unloaded = world.unloaded_chunks();
  TRY(fetch(files.save, recovered, unloaded));
  for (const ChunkPos chunk : unloaded) {
    if (!world.chunk(chunk).damaged) continue;
    return fail(ErrorCode::malformed,
                fmt::format("chunk {0} is damaged; restore a backup, or give it up with "
                            "'chunk reset {0}'",
                            to_string(chunk)));
  }
  return format::write_world(world);
}

}  // namespace

Result<Simulation> read_snapshot_file(const fs::path& path, size_t max_bytes) {
  // A pipe or a device has no size, and so is refused here rather than read for ever.
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) return fault_of(path, ErrorCode::not_found, error.message());
  if (size > max_bytes) {
    return fault_of(
        path, ErrorCode::too_large,
        fmt::format("it has {} bytes, over the limit unpacked_bytes, {}", size, max_bytes));
  }
  const Result<std::string> snapshot = read_file(path, size);
  if (!snapshot) return fail(snapshot.error().code, printable(snapshot.error().message));
  Result<Simulation> world = format::read_world(*snapshot, Content());
  if (!world) return fault_of(path, world.error().code, world.error().message);
  return world;
}

Result<> write_snapshot_file(const fs::path& path, size_t max_unpacked_bytes,
                             const std::function<Result<>(const fs::path&)>& copy_world) {
  return build_file(path, [&](const fs::path& scratch) -> Result<std::string> {
    TRY(copy_world(scratch));
    return snapshot_of(scratch, max_unpacked_bytes);
  });
}

}  // namespace busbar::storage

#include "server/storage/copy_status.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "server/storage/world_files.hpp"

namespace busbar::storage {
namespace {

Result<SaveFile> open_save_in(const std::filesystem::path& folder) {
  return SaveFile::open(folder / save_file_name, Access::write, default_max_unpacked_bytes);
}

}  // namespace

Result<CopyStatus> read_copy_status(SaveFile& save) {
  return save.database().use([&](SQLite::Database& connection) -> Result<CopyStatus> {
    if (!connection.tableExists("custody")) return CopyStatus{};  // It has not been migrated.
    SQLite::Statement row(connection, "SELECT epoch, state FROM custody");
    if (!row.executeStep()) return CopyStatus{};
    const auto state = find_name("custody", row.getColumn(1).getString(), copy_state_names);
    if (!state) {
      return fail(ErrorCode::malformed,
                  fmt::format("{}: {}", save.database().path(), state.error().message));
    }
    return CopyStatus{row.getColumn(0).getInt64(), static_cast<CopyStatus::State>(*state)};
  });
}

Result<> write_copy_status(SaveFile& save, CopyStatus status) {
  return save.database().commit([&](SQLite::Database& connection) {
    SQLite::Statement put(connection, "REPLACE INTO custody VALUES (1, ?, ?)");
    put.bind(1, status.epoch);
    put.bind(2, std::string(copy_state_names[static_cast<size_t>(status.state)]));
    put.exec();
  });
}

Result<CopyStatus> read_copy_status(const std::filesystem::path& folder) {
  SaveFile save = TRY(open_save_in(folder));
  return read_copy_status(save);
}

Result<> write_copy_status(const std::filesystem::path& folder, CopyStatus status) {
  SaveFile save = TRY(open_save_in(folder));
  TRY(save.database().migrate());
  return write_copy_status(save, status);
}

Result<> check_held(SaveFile& save) {
  const CopyStatus status = TRY(read_copy_status(save));
  if (status.state == CopyStatus::State::held) return {};
  return fail(ErrorCode::not_allowed,
              fmt::format("{} {}, and cannot be served", save.database().path(),
                          status.state == CopyStatus::State::given_up
                              ? "was given up to another node"
                              : "is from a move that has not ended"));
}

}  // namespace busbar::storage

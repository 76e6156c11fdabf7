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

Result<Custody> read_custody(SaveFile& save) {
  return save.database().use([&](SQLite::Database& connection) -> Result<Custody> {
    if (!connection.tableExists("custody")) return Custody{};  // It has not been migrated.
    SQLite::Statement row(connection, "SELECT epoch, state FROM custody");
    if (!row.executeStep()) return Custody{};
    const auto state = find_name("custody", row.getColumn(1).getString(), custody_names);
    if (!state) {
      return fail(ErrorCode::malformed,
                  fmt::format("{}: {}", save.database().path(), state.error().message));
    }
    return Custody{row.getColumn(0).getInt64(), static_cast<Custody::State>(*state)};
  });
}

Result<> write_custody(SaveFile& save, Custody custody) {
  return save.database().commit([&](SQLite::Database& connection) {
    SQLite::Statement put(connection, "REPLACE INTO custody VALUES (1, ?, ?)");
    put.bind(1, custody.epoch);
    put.bind(2, std::string(custody_names[static_cast<size_t>(custody.state)]));
    put.exec();
  });
}

Result<Custody> read_custody(const std::filesystem::path& folder) {
  SaveFile save = TRY(open_save_in(folder));
  return read_custody(save);
}

Result<> write_custody(const std::filesystem::path& folder, Custody custody) {
  SaveFile save = TRY(open_save_in(folder));
  TRY(save.database().migrate());
  return write_custody(save, custody);
}

Result<> check_held(SaveFile& save) {
  const Custody custody = TRY(read_custody(save));
  if (custody.state == Custody::State::held) return {};
  return fail(
      ErrorCode::not_allowed,
      fmt::format("{} {}, and cannot be served", save.database().path(),
                  custody.state == Custody::State::given_up ? "was given up to another node"
                                                            : "is from a move that has not ended"));
}

}  // namespace busbar::storage

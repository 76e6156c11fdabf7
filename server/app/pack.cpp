#include "server/codec/pack.hpp"

#include <cerrno>
#include <cstdio>

#include "server/app/engine.hpp"
#include "server/storage/snapshot_file.hpp"

namespace busbar::app {

Result<int> print_pack(const std::filesystem::path& snapshot) {
  const Simulation world = TRY(storage::read_snapshot_file(snapshot, SIZE_MAX));
  const std::string pack = codec::write_pack(world.content());
  if (std::fputs(pack.c_str(), stdout) != EOF && std::fflush(stdout) == 0) return 0;
  return fail(ErrorCode::unavailable,
              "the pack cannot be written: " + std::generic_category().message(errno));
}

}  // namespace busbar::app

#include "server/storage/check.hpp"

#include <algorithm>

#include "server/storage/copy_status.hpp"
#include "server/storage/world_files.hpp"

namespace busbar::storage {
namespace {

Result<> check_into(const std::filesystem::path& folder, WorldReport& report) {
  const auto note = [&](const Result<>& result) {
    if (!result) report.problems.push_back(result.error().message);
  };
  WorldFiles files = TRY(open_world_files(folder, Access::read));
  note(files.save.database().check_integrity());
  note(files.journal.database().check_integrity());
  note(check_held(files.save));

  const Recovered recovered = TRY(recover(files));
  const Simulation& world = *recovered.world;
  std::ranges::copy(recovered.warnings, std::back_inserter(report.problems));
  for (const ChunkPos chunk : world.unloaded_chunks()) {
    if (!world.chunk(chunk).on_disk) continue;
    if (const auto image = files.save.read_chunk(world.content(), chunk); !image) {
      report.problems.push_back(damage_report(chunk, image.error().message));
    }
  }
  report.tick = world.tick();
  report.batches = recovered.batches_replayed;
  report.chunks = world.unloaded_chunks().size() +
                  std::ranges::count_if(world.loaded_chunks(), [&](ChunkPos chunk) {
                    return !world.chunk(chunk).sections.empty();
                  });
  return check_balances(world.content(), world.audit());
}

}  // namespace

WorldReport check_world(const std::filesystem::path& folder) {
  WorldReport report;
  if (const Result<> result = check_into(folder, report); !result) {
    report.problems.push_back(result.error().message);
  }
  return report;
}

}  // namespace busbar::storage
